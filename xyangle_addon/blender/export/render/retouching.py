"""Changes to the author's materials that last for one render."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import bpy

from ...common.temporary import set_for_now

_OTHER_ENGINE = {"EEVEE": "CYCLES", "CYCLES": "EEVEE"}


def remove_shine(afterwards: ExitStack) -> None:
    """It would turn pure red pink. Cycles lets it in even from a world that glossy rays miss."""
    for node in _nodes("BSDF_PRINCIPLED"):
        set_for_now(node.inputs["Specular IOR Level"], "default_value", 0, afterwards)


def use_eevees_outputs(afterwards: ExitStack) -> None:
    """For Cycles in the place of EEVEE, where a material has an output for only one of them."""
    for node in _nodes("OUTPUT_MATERIAL"):
        if node.target in _OTHER_ENGINE:
            set_for_now(node, "target", _OTHER_ENGINE[node.target], afterwards)


def _nodes(kind: str) -> Iterator[Any]:
    trees: Any = [*bpy.data.node_groups, *(material.node_tree for material in bpy.data.materials)]
    return (node for tree in trees if tree for node in tree.nodes if node.type == kind)
