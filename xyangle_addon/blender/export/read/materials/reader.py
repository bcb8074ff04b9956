"""The one reader of materials. It finds what a picture depends on, and never what it looks like."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from .....geometry.arrays import Floats
from .....messages import Message
from ....common.animation import Watches, animated_paths
from ...mode import Mode
from .known_nodes import UNLIT_SHADERS, ignores_location, is_even, stays_on_surface
from .nodes import Wire, follow, is_clear, material_output, upstream
from .opacity import Opacity

Colour = tuple[float, ...]

_PLACING_NODES = {"MAPPING", "UVMAP", "ATTRIBUTE", "GROUP"}
_COLOUR_SHADERS = {"BSDF_PRINCIPLED", "EMISSION", "BSDF_DIFFUSE"}


@dataclass(eq=False)
class MaterialInfo:
    """The defaults are those of a face without a material."""

    opacity: Opacity
    material: bpy.types.Material | None = None
    image: bpy.types.Image | None = None
    image_user: Any = None
    frame_offset: Floats | None = None
    """Of an image sequence, on each tick."""
    extension: str = "EXTEND"
    uv_name: str = ""
    uv_transform: Floats | None = None
    """(3, 2), for rows of u, v, 1."""
    colour: Colour | None = None
    """Linear, of a material with no image."""
    side: int = 0
    """1 if only the front of a face is drawn, -1 if only its back."""
    notes: list[Message] = field(default_factory=list)
    """What code without pictures misses of the material."""
    is_plain: bool = True
    """Whether the fields above say all there is to it. Those below matter only to renders."""

    lit: bool = True
    emits: bool = False
    opaque: bool = True
    refracts: bool = False
    holdout: bool = False
    is_even: bool = True
    """It has one colour all over."""
    stays_on_surface: bool = True
    """It looks the same wherever the face is, and wherever it is seen from."""
    ignores_location: bool = True
    reads_object_colour: bool = False
    reads_window: bool = False
    particle_inputs: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    """Those that it reads from its object or its instancer."""
    plays_images: bool = False
    keyed: list[Floats] = field(default_factory=list)
    """Each animated value of the material, on each tick."""

    @property
    def is_plain_image(self) -> bool:
        return self.is_plain and self.image is not None


class MaterialReader:
    def __init__(self, watches: Watches, mode: Mode, engine: str, true_colours: bool) -> None:
        self._watches, self.mode = watches, mode
        self._engine, self._true_colours = engine, true_colours
        self.blank = MaterialInfo(Opacity(None, None, watches))
        self._known: dict[Any, MaterialInfo] = {None: self.blank}

    def of_slots(self, owner: bpy.types.Object) -> tuple[MaterialInfo, ...]:
        materials = [slot.material and slot.material.original for slot in owner.material_slots]
        for material in materials:
            if material not in self._known:
                self._known[material] = self._read(material)
        return tuple(self._known[material] for material in materials) or (self.blank,)

    def of_image_empty(self, empty: bpy.types.Object) -> MaterialInfo:
        if empty not in self._known:
            side = {"FRONT": 1, "BACK": -1}.get(empty.empty_image_side, 0)
            self._known[empty] = info = MaterialInfo(self.blank.opacity, side=side)
            self._take_image(info, empty.data, empty.image_user)
        return self._known[empty]

    def _read(self, material: Any) -> MaterialInfo:
        if self.mode is Mode.ANGLES:  # A material matters only if it may turn or choose the UVs.
            nodes = material.node_tree.nodes if material.node_tree else ()
            if _PLACING_NODES.isdisjoint(node.type for node in nodes):
                return self.blank
        output = material_output(material, self._engine)
        shader = follow(output.inputs["Surface"]) if output else None
        wires = list(upstream(shader)) if shader else []
        texture = next((w for w in wires if w.kind == "TEX_IMAGE" and w.node.image), None)
        opacity = Opacity(shader, texture and texture.node.image, self._watches)
        info = MaterialInfo(opacity, material, side=int(material.use_backface_culling))
        if shader is None:
            opacity.follow(self._watches.add(lambda: material.diffuse_color[3], material))
        if texture:
            self._take_image(info, texture.node.image, texture.node.image_user)
            info.extension = texture.node.extension
            _read_coordinates(info, texture.input("Vector"), material.name)
        else:
            info.colour = _first_colour(wires) or tuple(material.diffuse_color[:3])
        if opacity.unknown_node:
            info.notes.append(
                Message(
                    'The export ignores how the node "{node}" changes the opacity of "{material}". '
                    "Put the shape in the image's alpha, and key the object's opacity.",
                    node=opacity.unknown_node,
                    material=material.name,
                )
            )
        if self.mode is Mode.PICTURES:
            info.keyed = self._watches.add_all(material, but=("xyangle",))
            if output:
                self._read_dependencies(info, wires, output)
        return info

    def _read_dependencies(self, info: MaterialInfo, surface: list[Wire], output: Any) -> None:
        volume, displacement = (
            list(upstream(follow(output.inputs[name]))) for name in ("Volume", "Displacement")
        )
        wires = [*surface, *volume, *displacement]
        shaders = [wire for wire in wires if wire.socket.type == "SHADER"]
        outputs = [(wire.kind, wire.socket.identifier) for wire in wires]
        info.lit = any(wire.kind not in UNLIT_SHADERS for wire in shaders)
        info.emits = any(map(_emits, shaders))
        info.refracts = any(map(_refracts, shaders))
        info.opaque = not (volume or any(map(_lets_through, shaders)))
        info.holdout = {wire.kind for wire in shaders} == {"HOLDOUT"}
        info.is_even = all(map(is_even, wires))
        is_only_surface = bool(surface) and not (volume or displacement or info.refracts)
        info.stays_on_surface = is_only_surface and all(map(stays_on_surface, wires))
        info.ignores_location = all(map(ignores_location, wires))
        info.reads_object_colour = any(kind == "OBJECT_INFO" for kind, _ in outputs)
        info.reads_window = ("TEX_COORD", "Window") in outputs
        info.particle_inputs = tuple(name for kind, name in outputs if kind == "PARTICLE_INFO")
        info.attributes = tuple(
            wire.node.attribute_name for wire in wires if wire.kind == "ATTRIBUTE" and is_even(wire)
        )
        info.plays_images = any(plays_images(wire.node) for wire in wires)
        for tree in dict.fromkeys(wire.node.id_data for wire in wires):
            info.keyed += self._watches.add_all(tree)

        source = _only_source(surface) if is_only_surface and not info.notes else None
        if info.image:
            info.is_plain = source == info.image and info.opacity.only_fades_image()
        else:  # Blender has to say how a colour is toned, and how it mixes with the stage.
            info.is_plain = bool(source) and info.opaque and (self._true_colours or not info.emits)

    def _take_image(self, info: MaterialInfo, image: Any, user: Any) -> None:
        info.image, info.image_user = image, user
        if image.source == "SEQUENCE":
            info.frame_offset = self._watches.add(lambda: user.frame_offset, user)


def plays_images(node: Any) -> bool:
    return getattr(getattr(node, "image", None), "source", "") in {"SEQUENCE", "MOVIE"}


def _first_colour(wires: list[Wire]) -> Colour | None:
    for wire in wires:
        if wire.kind == "RGB":
            return tuple(wire.socket.default_value[:3])
        if wire.kind in _COLOUR_SHADERS and not (held := wire.input(0)).kind:
            value = held.socket.default_value
            return tuple(value[:3]) if hasattr(value, "__len__") else (value,) * 3
    return None


def _read_coordinates(info: MaterialInfo, wire: Wire, material: str) -> None:
    understood = True
    if wire.kind == "MAPPING":
        parts = [wire.input(name) for name in ("Location", "Rotation", "Scale")]
        understood = wire.node.vector_type == "POINT" and not any(part.kind for part in parts)
        if understood:
            (x, y, _), (_, _, turn), scale = (part.socket.default_value for part in parts)
            cos, sin = np.cos(turn), np.sin(turn)
            info.uv_transform = np.array(
                [[cos * scale[0], sin * scale[0]], [-sin * scale[1], cos * scale[1]], [x, y]]
            )
            understood = not _has_keys(wire.node)
        wire = wire.input("Vector")
    if wire.kind in {"UVMAP", "ATTRIBUTE"}:
        info.uv_name = wire.node.uv_map if wire.kind == "UVMAP" else wire.node.attribute_name
    elif wire.kind and (wire.kind, wire.socket.identifier) != ("TEX_COORD", "UV"):
        understood = False
    if not understood:
        info.notes.append(
            Message(
                'A sprite cannot follow how "{material}" places its image, so it is placed by the '
                "UVs and holds still. For a moving picture use an image sequence.",
                material=material,
            )
        )


def _has_keys(node: Any) -> bool:
    return any(path.startswith(node.path_from_id()) for path in animated_paths(node.id_data))


def _only_source(wires: Sequence[Wire]) -> bpy.types.Image | Colour | None:
    """Returns the one image or still colour that all of its shaders show as it is, or None."""
    sources = set()
    for wire in wires:
        if wire.kind == "ADD_SHADER" and sum(bool(w.kind) - is_clear(w) for w in wire.inputs()) > 1:
            return None
        if wire.socket.type != "SHADER" or wire.kind in {"MIX_SHADER", "ADD_SHADER"}:
            continue
        if is_clear(wire):
            if _constant(wire.input("Color")) != (1, 1, 1):
                return None
        elif wire.kind == "BSDF_TRANSPARENT" and wire.input("Color").kind == "INVERT":
            sources.add(_source(wire.input("Color").input("Color")))  # A subtracting sprite.
        else:
            sources.add(_shown_by(wire) if wire.kind in _COLOUR_SHADERS else None)
    return sources.pop() if len(sources) == 1 else None


def _shown_by(shader: Wire) -> Any:
    if not _emits(shader):
        return _source(shader.input(0))
    colour, strength = _emission(shader)
    light = _source(colour) if _constant(strength) == (1,) else None
    if shader.kind == "EMISSION":
        return light
    base = _source(shader.input(0))
    if isinstance(light, bpy.types.Image) and (base == light or isinstance(base, tuple)):
        return light
    return None


def _source(wire: Wire) -> Any:
    if (wire.kind, wire.socket.identifier) == ("TEX_IMAGE", "Color") and wire.node.image:
        plain = wire.node.projection == "FLAT" and wire.node.image.source not in {"MOVIE", "TILED"}
        return wire.node.image if plain else None
    value = _constant(wire)
    return value and (value * 3)[:3]


def _constant(wire: Wire) -> Colour | None:
    socket = wire.socket
    if wire.kind not in {"", "RGB", "VALUE"} or not hasattr(socket, "default_value"):
        return None
    tree = socket.id_data
    if tree.animation_data and socket.path_from_id("default_value") in animated_paths(tree):
        return None
    value = socket.default_value
    return tuple(value[:3]) if hasattr(value, "__len__") else (value,)


def _emission(shader: Wire) -> tuple[Wire, Wire]:
    names = {"EMISSION": ("Color", "Strength")}.get(
        shader.kind, ("Emission Color", "Emission Strength")
    )
    return shader.input(names[0]), shader.input(names[1])


def _emits(shader: Wire) -> bool:
    if shader.kind == "PRINCIPLED_VOLUME" and _may_differ(shader, "Blackbody Intensity", 0):
        return True
    if shader.kind not in {"EMISSION", "BSDF_PRINCIPLED", "PRINCIPLED_VOLUME"}:
        return False
    values = map(_constant, _emission(shader))
    return shader.kind == "EMISSION" or all(value is None or any(value) for value in values)


def _lets_through(shader: Wire) -> bool:
    if shader.kind == "BSDF_PRINCIPLED":
        return _may_differ(shader, "Alpha", 1)
    return shader.kind == "BSDF_TRANSPARENT"


def _may_differ(shader: Wire, name: str, usual: float) -> bool:
    return _constant(shader.input(name)) != (usual,)


def _refracts(shader: Wire) -> bool:
    if shader.kind == "BSDF_PRINCIPLED":
        return _may_differ(shader, "Transmission Weight", 0)
    return shader.kind in {"BSDF_GLASS", "BSDF_REFRACTION"}
