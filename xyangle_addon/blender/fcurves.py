"""An object's animation curves, which 4.4 moved from the action into its slots."""

from typing import Any

import bpy


def fcurves_of(owner: bpy.types.Object) -> list[bpy.types.FCurve]:
    data: Any = owner.animation_data
    if data is None or data.action is None:
        return []
    if bpy.app.version < (4, 4):
        return list(data.action.fcurves)
    strips = [strip for layer in data.action.layers for strip in layer.strips]
    bags = [strip.channelbag(data.action_slot) for strip in strips if data.action_slot]
    return [curve for bag in bags if bag for curve in bag.fcurves]
