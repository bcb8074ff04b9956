"""Following a material's node links, through reroutes, muted nodes and groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....common.compat import nodes_in_use


@dataclass(frozen=True)
class Wire:
    """A socket, and the group nodes that were entered to reach it."""

    socket: Any
    groups: tuple[Any, ...] = ()

    @cached_property
    def node(self) -> Any:
        return self.socket.node

    @cached_property
    def kind(self) -> str:
        """The type of the node that feeds it, or "" for an input that just holds a value."""
        return str(self.node.type) if self.socket.is_output else ""

    def input(self, key: int | str) -> "Wire":
        """Returns what feeds one input of this wire's node."""
        return follow(self.node.inputs[key], self.groups)

    def inputs(self) -> list["Wire"]:
        return [follow(socket, self.groups) for socket in self.node.inputs if socket.enabled]


def follow(socket: Any, groups: tuple[Any, ...] = ()) -> Wire:
    while socket.is_linked and (link := _link_to(socket)).is_valid and not link.is_muted:
        node, output = link.from_node, link.from_socket
        onward = None
        if node.type == "REROUTE":
            onward = node.inputs[0]
        elif node.mute:
            onward = next(
                (k.from_socket for k in node.internal_links if k.to_socket == output), None
            )
        elif node.type == "GROUP":
            inside = _active(node.node_tree, "GROUP_OUTPUT")
            onward = _twin(inside.inputs, output) if inside else None
            groups = (*groups, node)
        elif node.type == "GROUP_INPUT" and groups:
            onward, groups = _twin(groups[-1].inputs, output), groups[:-1]
        else:
            return Wire(output, groups)
        if onward is None:
            break
        socket = onward
    return Wire(socket, groups)


def material_output(material: Any, engine: str) -> Any:
    """Returns None for a material that does not use nodes."""
    tree = nodes_in_use(material)
    return tree and tree.get_output_node("CYCLES" if engine == "CYCLES" else "EEVEE")


def all_nodes(*trees: Any) -> Iterator[Any]:
    """Yields the nodes of these trees and of the groups in them, each once."""
    waiting = list(dict.fromkeys(filter(None, trees)))
    for tree in waiting:
        for node in tree.nodes:
            yield node
            if (group := getattr(node, "node_tree", None)) and group not in waiting:
                waiting.append(group)


def is_clear(wire: Wire) -> bool:
    """Says whether it is a plain Transparent node. One that an image colours is a sprite."""
    return wire.kind == "BSDF_TRANSPARENT" and not wire.input("Color").kind


def upstream(wire: Wire) -> Iterator[Wire]:
    """Yields every node that feeds the wire, those on the way to its colour first."""
    seen, waiting = set(), [wire]
    while waiting:
        wire = waiting.pop()
        if wire.kind and wire not in seen:
            seen.add(wire)
            yield wire
            linked = [s for s in wire.node.inputs if s.is_linked and s.enabled]
            linked.sort(key=lambda socket: socket.type not in {"SHADER", "RGBA"})
            waiting += [follow(socket, wire.groups) for socket in reversed(linked)]


def _link_to(socket: Any) -> Any:
    """Returns the socket's link. `socket.links` is slower, as it sorts all links in Python."""
    return next(link for link in socket.id_data.links if link.to_socket == socket)


def _active(tree: Any, kind: str) -> Any:
    nodes = tree.nodes if tree else ()
    return next((node for node in nodes if node.type == kind and node.is_active_output), None)


def _twin(sockets: Any, socket: Any) -> Any:
    return next((other for other in sockets if other.identifier == socket.identifier), None)
