"""What a material's picture depends on, and whether it is simple enough to need no render."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy

from ....common.animation import animated_paths
from ...obstacles import Obstacle
from .nodes import Wire, is_clear

Colour = tuple[float, ...]

PARTICLE_INPUTS = ("Age", "Lifetime", "Index", "Size")
"""The outputs of Particle Info that a stand-in can be given."""

_UNLIT = {"EMISSION", "BSDF_TRANSPARENT", "MIX_SHADER", "ADD_SHADER", "HOLDOUT"}
_VIEW_NODES = {
    *("AMBIENT_OCCLUSION", "BEVEL", "BSDF_GLASS", "BSDF_REFRACTION", "CAMERA", "FRESNEL"),
    *("HOLDOUT", "LAYER_WEIGHT", "NEW_GEOMETRY", "SCRIPT", "SHADERTORGB", "VECT_TRANSFORM"),
    "WIREFRAME",
}
_PLACE_NODES = {"ATTRIBUTE", "NORMAL_MAP", "TANGENT", "UVMAP", "VERTEX_COLOR"}
_COLOUR_SHADERS = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION"}


@dataclass(frozen=True)
class Traits:
    """The defaults are those of a face without a material."""

    lit: bool = True
    emits: bool = False
    glows: bool = False
    """It adds light to what is behind it."""
    opaque: bool = True
    holdout: bool = False
    """Its only shader is Holdout."""
    uniform: bool = True
    """One colour all over."""
    obstacle: Obstacle | None = None
    reads_object: bool = False
    """Its object's Color."""
    reads_window: bool = False
    particle_inputs: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    """Of its object or instancer."""
    plays_images: bool = False
    trees: tuple[Any, ...] = ()


def read_traits(wires: Sequence[Wire], volume: Sequence[Wire], displaced: bool) -> Traits:
    """`wires` feed the surface, and `volume` the volume."""
    everything = [*wires, *volume]
    shaders = [wire for wire in everything if wire.socket.type == "SHADER"]
    clear = any(map(_lets_through, shaders))
    emits = any(map(_emits, shaders))
    own = [w for w in wires if w.kind == "ATTRIBUTE" and w.node.attribute_type != "GEOMETRY"]
    obstacle = Obstacle.VIEW if displaced or any(map(_depends_on_view, wires)) else None
    return Traits(
        lit=any(wire.kind not in _UNLIT for wire in shaders),
        emits=emits,
        glows=emits and (bool(volume) or (clear and any(w.kind == "ADD_SHADER" for w in shaders))),
        opaque=not clear and not volume,
        holdout={wire.kind for wire in shaders} == {"HOLDOUT"},
        uniform=not any(
            (wire.kind.startswith("TEX_") or wire.kind in _PLACE_NODES) and wire not in own
            for wire in wires
        ),
        obstacle=Obstacle.NO_FACES if volume else obstacle,
        reads_object=any(wire.kind == "OBJECT_INFO" for wire in wires),
        reads_window=any((w.kind, w.socket.identifier) == ("TEX_COORD", "Window") for w in wires),
        particle_inputs=tuple(w.socket.identifier for w in wires if w.kind == "PARTICLE_INFO"),
        attributes=tuple(wire.node.attribute_name for wire in own),
        plays_images=any(
            getattr(getattr(wire.node, "image", None), "source", "") in {"SEQUENCE", "MOVIE"}
            for wire in everything
        ),
        trees=tuple(dict.fromkeys(wire.node.id_data for wire in everything)),
    )


def only_source(wires: Sequence[Wire]) -> bpy.types.Image | Colour | None:
    """The one image or still colour that all of its shaders show as it is, if there is one."""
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


def _depends_on_view(wire: Wire) -> bool:
    output = wire.socket.identifier
    match wire.kind:
        case "TEX_COORD":
            return output not in {"UV", "Generated", "Object"} or (
                output == "Object" and wire.node.object is not None
            )
        case "OBJECT_INFO":
            return output not in {"Color", "Alpha"}
        case "PARTICLE_INFO":
            return output not in PARTICLE_INPUTS or bool(wire.groups)
        case "ATTRIBUTE":
            return bool(wire.node.attribute_type == "VIEW_LAYER")
        case "BSDF_PRINCIPLED":
            return _may_differ(wire, "Transmission Weight", 0)
    return wire.kind in _VIEW_NODES
