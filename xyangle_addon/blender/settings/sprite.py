# mypy: disable-error-code="valid-type"
"""The settings of one sprite."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)

from ...effect.model import Blend
from ..shading import show_blend
from .scene import FIXED

NO_ANIM = -1


def _blend_changed(settings: "SpriteSettings", _context: bpy.types.Context) -> None:
    if isinstance(settings.id_data, bpy.types.Material):
        show_blend(settings.id_data, Blend.__members__.get(settings.blend, Blend.NORMAL))


class SpriteSettings(bpy.types.PropertyGroup):
    """Of a material, an object or a pose bone. An object's come before its materials'."""

    anim: IntProperty(
        name="Anim",
        description="The character's action that this sprite shows. With -1 the export picks a "
        "number, and Export to Character adds the image",
        default=NO_ANIM,
        min=NO_ANIM,
        options=FIXED,
    )
    blend: EnumProperty(
        name="Blend",
        description="The Explod's trans",
        items=[
            ("AUTO", "Automatic", "As the material's nodes do", 0),
            ("NORMAL", "Normal", "Covers what is behind it", 1),
            ("ADD", "Add", "Brightens what is behind it: trans = add", 2),
            ("SUBTRACT", "Subtract", "Darkens what is behind it: trans = sub", 3),
        ],
        update=_blend_changed,
    )
    use_size: BoolProperty(
        name="Fixed Sprite",
        description="The sprite is in an SFF already, with this size and axis. Otherwise they "
        "come from the image and the object's origin",
        options=FIXED,
    )
    size: IntVectorProperty(
        name="Size",
        description="The sprite's width and height in the SFF",
        size=2,
        default=(100, 100),
        min=1,
        max=65_535,
        options=FIXED,
    )
    axis: IntVectorProperty(
        name="Axis",
        description="The sprite's axis in the SFF, from its top left corner",
        size=2,
        default=(50, 50),
        min=-32_768,
        max=32_767,
        options=FIXED,
    )
    offset: IntVectorProperty(
        name="AIR Offset",
        description="The x and y in the action's first line, which the engine adds to pos",
        size=2,
        min=-32_768,
        max=32_767,
        options=FIXED,
    )
    use_priority: BoolProperty(
        name="Own Priority",
        description="Write this sprpriority. Otherwise depth decides what is drawn on top",
        options=FIXED,
    )
    priority: IntProperty(
        name="Priority",
        description="The Explod's sprpriority. Higher is on top, and players are usually 0 to 2",
        min=-1_000_000,
        max=1_000_000,
        soft_min=-10,
        soft_max=10,
    )
    twist: StringProperty(
        name="Twist",
        description="A CNS expression, such as Time*20: degrees to add to y3 in the game, which "
        "turns the sprite about its own vertical axis",
        options=FIXED,
    )
