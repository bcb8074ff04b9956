"""What a material or an image empty shows: its picture, opacity, blend and sides."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from .....geometry.arrays import Floats
from .....messages import Message
from ....common.animation import Watches, animated_paths
from ...mode import Mode
from .nodes import Wire, follow, material_output, upstream
from .opacity import Opacity
from .tones import shows_true_colours
from .traits import Traits, only_source, read_traits

_PLACING_NODES = {"MAPPING", "UVMAP", "ATTRIBUTE", "GROUP"}
_COLOUR_INPUTS = {"BSDF_PRINCIPLED", "EMISSION", "BSDF_DIFFUSE"}


@dataclass(eq=False)
class MaterialInfo:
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
    colour: tuple[float, ...] | None = None
    """Linear, of a material with no image."""
    side: int = 0
    """1 if only the front of a face is drawn, -1 if only its back."""
    notes: list[Message] = field(default_factory=list)
    """What the above miss. A rendered picture misses none of it."""
    is_plain: bool = True
    """Whether the above say all there is to it, so that it needs no render."""
    traits: Traits = field(default_factory=Traits)
    keyed: list[Floats] = field(default_factory=list)
    """Each animated value of a material that is not plain, on each tick."""


class MaterialReader:
    """Reads each material once."""

    def __init__(self, watches: Watches, mode: Mode, scene: bpy.types.Scene) -> None:
        self._watches, self.mode = watches, mode
        self._engine, self._true_colours = scene.render.engine, shows_true_colours(scene)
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
            self._known[empty] = look = MaterialInfo(self.blank.opacity, side=side)
            self._take_image(look, empty.data, empty.image_user)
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
        look = MaterialInfo(opacity, material, side=int(material.use_backface_culling))
        if shader is None:
            opacity.follow(self._watches.add(lambda: material.diffuse_color[3], material))
        if texture:
            self._take_image(look, texture.node.image, texture.node.image_user)
            look.extension = texture.node.extension
            _read_coordinates(look, texture.input("Vector"), material.name)
        else:
            look.colour = _colour(wires) or tuple(material.diffuse_color[:3])
        if opacity.unknown_node:
            look.notes.append(
                Message(
                    'The export ignores how the node "{node}" changes the opacity of "{material}". '
                    "Put the shape in the image's alpha, and key the object's opacity.",
                    node=opacity.unknown_node,
                    material=material.name,
                )
            )
        if output and self.mode is Mode.PICTURES:
            self._read_traits(look, output, wires)
        return look

    def _read_traits(self, look: MaterialInfo, output: Any, wires: list[Wire]) -> None:
        volume = list(upstream(follow(output.inputs["Volume"])))
        displaced = output.inputs["Displacement"].is_linked
        look.traits = traits = read_traits(wires, volume, displaced)
        source = None if look.notes or volume or displaced else only_source(wires)
        if look.image:
            look.is_plain = source == look.image and look.opacity.only_fades_image()
        else:
            toned = traits.emits and (traits.glows or not self._true_colours)
            look.is_plain = source is not None and not (toned or traits.obstacle)
        if not look.is_plain:
            look.keyed = [row for tree in traits.trees for row in self._watches.add_all(tree)]

    def _take_image(self, look: MaterialInfo, image: Any, user: Any) -> None:
        look.image, look.image_user = image, user
        if image.source == "SEQUENCE":
            look.frame_offset = self._watches.add(lambda: user.frame_offset, user)


def _colour(wires: list[Wire]) -> tuple[float, ...] | None:
    for wire in wires:
        if wire.kind == "RGB":
            return tuple(wire.socket.default_value[:3])
        if wire.kind in _COLOUR_INPUTS and not (held := wire.input(0)).kind:
            value = held.socket.default_value
            return tuple(value[:3]) if hasattr(value, "__len__") else (value,) * 3
    return None


def _read_coordinates(look: MaterialInfo, wire: Wire, material: str) -> None:
    understood = True
    if wire.kind == "MAPPING":
        parts = [wire.input(name) for name in ("Location", "Rotation", "Scale")]
        understood = wire.node.vector_type == "POINT" and not any(part.kind for part in parts)
        if understood:
            (x, y, _), (_, _, turn), scale = (part.socket.default_value for part in parts)
            cos, sin = np.cos(turn), np.sin(turn)
            look.uv_transform = np.array(
                [[cos * scale[0], sin * scale[0]], [-sin * scale[1], cos * scale[1]], [x, y]]
            )
            understood = not _has_keys(wire.node)
        wire = wire.input("Vector")
    if wire.kind in {"UVMAP", "ATTRIBUTE"}:
        look.uv_name = wire.node.uv_map if wire.kind == "UVMAP" else wire.node.attribute_name
    elif wire.kind and (wire.kind, wire.socket.identifier) != ("TEX_COORD", "UV"):
        understood = False
    if not understood:
        look.notes.append(
            Message(
                'A sprite cannot follow how "{material}" places its image, so it is placed by the '
                "UVs and holds still. For a moving picture use an image sequence.",
                material=material,
            )
        )


def _has_keys(node: Any) -> bool:
    return any(path.startswith(node.path_from_id()) for path in animated_paths(node.id_data))
