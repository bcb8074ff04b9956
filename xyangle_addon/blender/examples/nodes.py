"""Node trees written as nested calls."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy

from ..common.compat import turn_nodes_on

_COLUMN, _ROW = 280, 300


class Nodes:
    """`node("Math", a, b, operation="ADD")` adds a node. Its inputs go by place or by their
    capitalised names, and each is a value, a node, a socket, or a dict of keys by frame."""

    def __init__(self, tree: Any, prefix: str) -> None:
        self.tree, self._prefix = tree, prefix

    def node(self, kind: str, *inputs: object, **named: object) -> Any:
        node = self.tree.nodes.new(kind if "Node" in kind else self._prefix + kind)
        for name in [name for name in named if name.islower()]:
            setattr(node, name, named.pop(name))
        return self.feed(node, *inputs, **named)

    def feed(self, node: Any, *inputs: object, **named: object) -> Any:
        usable = [socket for socket in node.inputs if socket.enabled]
        given = [(node.inputs[name.replace("_", " ")], value) for name, value in named.items()]
        for socket, value in [*zip(usable, inputs, strict=False), *given]:
            if isinstance(value, bpy.types.Node):
                value = next(output for output in value.outputs if output.enabled)
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            elif isinstance(value, dict):
                for frame, socket.default_value in value.items():
                    socket.keyframe_insert("default_value", frame=frame)
            elif value is not None:
                socket.default_value = value
        return node

    def lay_out(self, node: Any, column: int = 0, row: int = 0) -> int:
        """Puts what feeds the node to its left, and gives the next free row."""
        node.location, free = (-column * _COLUMN, -row * _ROW), row
        links = (link for socket in node.inputs for link in socket.links)
        for source in dict.fromkeys(link.from_node for link in links):
            free = self.lay_out(source, column + 1, free)
        return max(free, row + 1)


class Material(Nodes):
    """It starts as a Principled BSDF with these inputs."""

    def __init__(self, name: str = "Material", **principled: object) -> None:
        self.material: Any = bpy.data.materials.new(name)
        super().__init__(turn_nodes_on(self.material), "ShaderNode")
        by_type = {node.type: node for node in self.tree.nodes}  # Their names are translated.
        self.output = by_type["OUTPUT_MATERIAL"]
        self.principled = self.feed(by_type["BSDF_PRINCIPLED"], **principled)

    def show(self, shader: object) -> "Material":
        self.tree.nodes.remove(self.principled)
        self.lay_out(self.feed(self.output, shader))
        return self

    def emit(self, colour: object, strength: object = 1, opacity: object = None) -> "Material":
        shader = self.node("Emission", colour, strength)
        if opacity is not None:
            shader = self.node("MixShader", opacity, self.node("BsdfTransparent"), shader)
            self.material.surface_render_method = "BLENDED"
        return self.show(shader)

    def glow(self, colour: object, strength: object = 1) -> "Material":
        self.material.surface_render_method = "BLENDED"
        light = self.node("Emission", colour, strength)
        return self.show(self.node("AddShader", self.node("BsdfTransparent"), light))

    def ramp(self, value: object, stops: Mapping[float, Sequence[float]]) -> Any:
        node = self.node("ValToRGB", value)
        elements = node.color_ramp.elements
        for number, (position, colour) in enumerate(stops.items()):
            element = elements[number] if number < 2 else elements.new(position)
            element.position, element.color = position, colour
        return node

    def coordinates(self, name: str) -> Any:
        return self.node("TexCoord").outputs[name]

    def times(self, one: object, other: object) -> Any:
        return self.node("Math", one, other, operation="MULTIPLY")
