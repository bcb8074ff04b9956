"""The nodes of a sprite's material: unlit, transparent, and faded by the object's colour alpha."""

from typing import Any

import bpy

from ...effect.model import Blend
from .compat import turn_nodes_on

_FADE = "XYangle Fade"
_SHADERS = {
    Blend.NORMAL: "XYangle Normal",
    Blend.ADD: "XYangle Add",
    Blend.SUBTRACT: "XYangle Subtract",
}


def build_nodes(material: bpy.types.Material, image: bpy.types.Image) -> None:
    tree = turn_nodes_on(material)
    tree.nodes.clear()

    def add(kind: str, column: int, row: float, inputs: dict[int, Any], name: str = "") -> Any:
        node = tree.nodes.new(f"ShaderNode{kind}")
        node.location = (column * 220, row * -160)
        node.name = name or node.name
        for index, output in inputs.items():
            tree.links.new(output, node.inputs[index])
        return node

    texture = add("TexImage", -4, 1, {})
    texture.image, texture.interpolation, texture.extension = image, "Closest", "EXTEND"
    colour, alpha = texture.outputs
    opacity = add("Math", -1, -1, {0: alpha, 1: add("ObjectInfo", -4, -1, {}).outputs["Alpha"]})
    opacity.operation = "MULTIPLY"
    clear = add("BsdfTransparent", -2, 0.3, {}).outputs[0]
    unlit = add("Emission", -2, 1, {0: colour}, _SHADERS[Blend.NORMAL]).outputs[0]
    add("AddShader", -1, 1.5, {0: clear, 1: unlit}, _SHADERS[Blend.ADD])
    # Blender cannot take light away. A filter of the opposite colour is the nearest thing.
    inverse = add("Invert", -2, 2.5, {1: colour}).outputs[0]
    add("BsdfTransparent", -1, 2.5, {0: inverse}, _SHADERS[Blend.SUBTRACT])
    fade = add("MixShader", 0, 0, {0: opacity.outputs[0], 1: clear, 2: unlit}, _FADE)
    add("OutputMaterial", 1, 0, {0: fade.outputs[0]})
    tree.nodes.active = texture  # Solid shading draws the active image.
    material.surface_render_method = "BLENDED"


def show_blend(material: bpy.types.Material, blend: Blend) -> None:
    """Makes the viewport show the blend, if the material still has the nodes above."""
    tree = material.node_tree
    if tree is not None and _FADE in tree.nodes and _SHADERS[blend] in tree.nodes:
        tree.links.new(tree.nodes[_SHADERS[blend]].outputs[0], tree.nodes[_FADE].inputs[2])
