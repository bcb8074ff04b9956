"""How a render is lit and made, and the changes to the author's data that it needs for a while."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ...common.temporary import set_for_now
from ..read.materials.nodes import all_nodes
from ..read.materials.reader import MaterialInfo
from ..read.reading import Reading

UNLIT_SAMPLES, LIT_SAMPLES = 16, 32
"""At most. The scene's own count holds if it is lower."""

_OTHER_ENGINE = {"EEVEE": "CYCLES", "CYCLES": "EEVEE"}


@dataclass(frozen=True)
class RenderStyle:
    own_engine: bool = False
    """Otherwise Cycles stands in for the scene's engine, as it starts much sooner."""
    samples: int = UNLIT_SAMPLES
    ambient: tuple[float, ...] | None = None
    """An even light from all round, in place of the scene's lamps and world."""
    own_colours: bool = False
    """It has no view transform, and no shine on what is not metal."""
    halvings: int | None = None
    """How often the author's resolution is halved for the compositor. None leaves that out."""


def shows_own_colours(reading: Reading, materials: Collection[MaterialInfo]) -> bool:
    """Says whether Blender would show almost nothing, for want of any light."""
    return not (reading.has_light or any(info.emits for info in materials))


def style_for(reading: Reading, materials: Collection[MaterialInfo]) -> RenderStyle:
    if shows_own_colours(reading, materials):
        return RenderStyle(ambient=(1, 1, 1), own_colours=True)
    return RenderStyle()


def remove_shine(afterwards: ExitStack) -> None:
    """Turns specular reflection off, as a white highlight would turn pure red pink."""
    for node in _shader_nodes():
        if node.type == "BSDF_PRINCIPLED":
            set_for_now(node.inputs["Specular IOR Level"], "default_value", 0, afterwards)


def use_eevees_outputs(afterwards: ExitStack) -> None:
    """Lets Cycles stand in for EEVEE where a material has an output for only one of them."""
    for node in _shader_nodes():
        if node.type == "OUTPUT_MATERIAL" and node.target in _OTHER_ENGINE:
            set_for_now(node, "target", _OTHER_ENGINE[node.target], afterwards)


def protect_unsaved_paint(afterwards: ExitStack) -> None:
    """Renders from copies of painted images, since Cycles 4.3 would read their files.

    Without a window it also frees the pixels of every image, so the paint is put back.
    """
    images: Any = bpy.data.images
    for image in [each for each in images if each.is_dirty and each.source == "FILE"]:
        values = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(values)
        afterwards.callback(_paint_again, image, values)
        if nodes := [node for node in _shader_nodes() if getattr(node, "image", None) == image]:
            copy = images.new("XYangle", *image.size, alpha=True, float_buffer=image.is_float)
            afterwards.callback(images.remove, copy)
            copy.colorspace_settings.name = image.colorspace_settings.name
            copy.alpha_mode = image.alpha_mode
            copy.pixels.foreach_set(values)
            copy.pack()
            for node in nodes:
                set_for_now(node, "image", copy, afterwards)


def _paint_again(image: Any, values: Floats) -> None:
    if not image.is_dirty:
        image.pixels.foreach_set(values)


def _shader_nodes() -> Iterator[Any]:
    owners: Any = (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights)
    return all_nodes(*(owner.node_tree for owner in owners))
