"""Lets the stage show where the compositor lays the render over a picture or a colour."""

from typing import Any

from ..read.materials.nodes import follow, upstream

_LIGHTENING = {"ADD", "LIGHTEN", "SCREEN"}


def take_backgrounds_out(tree: Any) -> None:
    """Bypasses each node that puts something behind the render. `tree` is the studio's copy."""
    for node in tree.nodes:
        blend = "MIX" if node.type == "ALPHAOVER" else getattr(node, "blend_type", None)
        layers = [each for each in node.inputs if each.enabled and each.type == "RGBA"]
        rendered = [each for each in layers if _is_rendered(each)]
        if node.mute or len(layers) != 2 or len(rendered) != 1:
            continue
        # A Mix node with a fixed factor tints the render, and hides nothing behind it.
        is_masked = node.type == "ALPHAOVER" or _is_rendered(node.inputs[0])
        if blend in _LIGHTENING or (blend == "MIX" and is_masked and rendered == layers[1:]):
            for link in [link for output in node.outputs for link in output.links]:
                tree.links.new(rendered[0].links[0].from_socket, link.to_socket)


def _is_rendered(socket: Any) -> bool:
    return any(wire.kind == "R_LAYERS" for wire in upstream(follow(socket)))
