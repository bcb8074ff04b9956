"""The shader nodes whose behaviour is known. Any other node is rendered as Frames, and afresh."""

from .nodes import Wire

UNLIT_SHADERS = {"EMISSION", "BSDF_TRANSPARENT", "MIX_SHADER", "ADD_SHADER"}
PARTICLE_INPUTS = ("Age", "Lifetime", "Index", "Size")
"""The outputs of Particle Info that a stand-in can be given."""

_EVEN = UNLIT_SHADERS | {
    *("BSDF_DIFFUSE", "BSDF_GLOSSY", "BSDF_PRINCIPLED", "BLACKBODY", "BRIGHTCONTRAST", "CLAMP"),
    *("COMBINE_COLOR", "COMBXYZ", "CURVE_FLOAT", "CURVE_RGB", "CURVE_VEC", "GAMMA", "HUE_SAT"),
    *("INVERT", "MAP_RANGE", "MAPPING", "MATH", "MIX", "MIX_RGB", "RGB", "RGBTOBW", "SEPXYZ"),
    *("SEPARATE_COLOR", "VALTORGB", "VALUE", "VECT_MATH", "VECTOR_ROTATE", "WAVELENGTH"),
}
_ON_SURFACE = {
    *("TEX_BRICK", "TEX_CHECKER", "TEX_GABOR", "TEX_GRADIENT", "TEX_IMAGE", "TEX_MAGIC"),
    *("TEX_NOISE", "TEX_VORONOI", "TEX_WAVE", "TEX_WHITE_NOISE", "UVMAP", "VERTEX_COLOR"),
}
_BY_DIRECTION = {
    *("AMBIENT_OCCLUSION", "BEVEL", "BSDF_GLASS", "BSDF_METALLIC", "BSDF_REFRACTION", "BSDF_SHEEN"),
    *("BSDF_TOON", "BSDF_TRANSLUCENT", "BUMP", "DISPLACEMENT", "FRESNEL", "HOLDOUT", "NORMAL"),
    *("LAYER_WEIGHT", "LIGHT_PATH", "NORMAL_MAP", "PRINCIPLED_VOLUME", "SHADERTORGB", "WIREFRAME"),
    *("VOLUME_ABSORPTION", "VOLUME_SCATTER"),
}
CACHEABLE = {
    *(_EVEN | _ON_SURFACE | _BY_DIRECTION),
    *("ATTRIBUTE", "BACKGROUND", "CAMERA", "NEW_GEOMETRY", "OBJECT_INFO", "PARTICLE_INFO"),
    *("TEX_COORD", "TEX_ENVIRONMENT", "TEX_SKY", "VECT_TRANSFORM"),
    *("OUTPUT_LIGHT", "OUTPUT_MATERIAL", "OUTPUT_WORLD"),
}
"""Their result follows from their properties, the mesh and the object's matrix."""


def is_even(wire: Wire) -> bool:
    """Says whether an output is the same all over an object if its inputs are."""
    output = wire.socket.identifier
    match wire.kind:
        case "OBJECT_INFO":
            return output in {"Color", "Alpha"}
        case "PARTICLE_INFO":
            return output in PARTICLE_INPUTS and not wire.groups
        case "ATTRIBUTE":
            return wire.node.attribute_type in {"OBJECT", "INSTANCER"}
    return wire.kind in _EVEN


def stays_on_surface(wire: Wire) -> bool:
    """Says whether an output is the same wherever the face is, and wherever it is seen from."""
    output = wire.socket.identifier
    if wire.kind == "TEX_COORD":
        return output in {"UV", "Generated"} or (output == "Object" and wire.node.object is None)
    if wire.kind == "ATTRIBUTE" and wire.node.attribute_type == "GEOMETRY":
        return True
    return wire.kind in _ON_SURFACE or is_even(wire)


def ignores_location(wire: Wire) -> bool:
    """Says whether an output stays the same when its object and the eye move together."""
    output = wire.socket.identifier
    by_direction = {"NEW_GEOMETRY": output != "Position", "TEX_COORD": output == "Normal"}
    return by_direction.get(wire.kind, wire.kind in _BY_DIRECTION) or stays_on_surface(wire)
