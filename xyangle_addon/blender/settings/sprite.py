"""The settings of one sprite."""

from collections.abc import Sequence

import bpy

from ...effect.model import Blend
from ..common.properties import (
    NOT_KEYED,
    BoolProperty,
    EnumProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)
from ..common.shading import show_blend

NO_ANIM = -1


def _blend_changed(settings: "SpriteSettings", _context: bpy.types.Context) -> None:
    if isinstance(settings.id_data, bpy.types.Material):
        show_blend(settings.id_data, Blend.__members__.get(settings.blend, Blend.NORMAL))


def _box_changed(settings: "SpriteSettings", _context: bpy.types.Context) -> None:
    obj = settings.id_data
    if isinstance(obj, bpy.types.Object):
        if not settings.drawn or obj.display_type == "WIRE":
            is_only_box = settings.box != "NONE" and not settings.drawn
            obj.display_type = "WIRE" if is_only_box else "TEXTURED"
        obj.update_tag(refresh={"OBJECT"})  # So the engine view knows that it is out of date.


class SpriteSettings(bpy.types.PropertyGroup):
    """Of a material, an object or a pose bone. An object's come before its materials'."""

    anim: int = IntProperty(
        name="Anim",
        description="The character's action that this sprite shows. With -1 the export picks a "
        "number, and Export to Character adds the image",
        default=NO_ANIM,
        min=NO_ANIM,
        options=NOT_KEYED,
    )
    blend: str = EnumProperty(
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
    form: str = EnumProperty(
        name="Form",
        description="How the game draws this object",
        items=[
            ("AUTO", "Automatic", "Live if that looks as Blender renders it, or else Frames", 0),
            ("LIVE", "Live", "The engine turns its flat faces, with an Explod for each", 1),
            ("FRAMES", "Frames", "Blender renders it on each frame, and one Explod plays that", 2),
        ],
        options=NOT_KEYED,
    )
    box: str = EnumProperty(
        name="Clsn Box",
        description="Makes this object's outline a collision box, while no key hides it",
        items=[
            ("NONE", "None", "It touches nothing", 0),
            ("ATTACK", "Attack", "It hits the opponent: Clsn1", 1),
            ("HURT", "Hurt", "The opponent's attacks hit it: Clsn2", 2),
            ("BOTH", "Both", "It hits, and can be hit, so that two fireballs cancel out", 3),
        ],
        update=_box_changed,
        options=NOT_KEYED,
    )
    drawn: bool = BoolProperty(
        name="Drawn",
        description="The game also draws this object. Otherwise it is only a box",
        default=True,
        update=_box_changed,
        options=NOT_KEYED,
    )
    use_size: bool = BoolProperty(
        name="Fixed Sprite",
        description="The sprite is in an SFF already, with this size and axis. Otherwise they "
        "come from the image and the object's origin",
        options=NOT_KEYED,
    )
    size: Sequence[int] = IntVectorProperty(
        name="Size",
        description="The sprite's width and height in the SFF",
        size=2,
        default=(100, 100),
        min=1,
        max=65_535,
        options=NOT_KEYED,
    )
    axis: Sequence[int] = IntVectorProperty(
        name="Axis",
        description="The sprite's axis in the SFF, from its top left corner",
        size=2,
        default=(50, 50),
        min=-32_768,
        max=32_767,
        options=NOT_KEYED,
    )
    offset: Sequence[int] = IntVectorProperty(
        name="AIR Offset",
        description="The x and y in the action's first line, which the engine adds to pos",
        size=2,
        min=-32_768,
        max=32_767,
        options=NOT_KEYED,
    )
    use_priority: bool = BoolProperty(
        name="Own Priority",
        description="Write this sprpriority. Otherwise depth decides what is drawn on top",
        options=NOT_KEYED,
    )
    priority: int = IntProperty(
        name="Priority",
        description="The Explod's sprpriority. Higher is on top, and players are usually 0 to 2",
        min=-1_000_000,
        max=1_000_000,
        soft_min=-10,
        soft_max=10,
    )
    twist: str = StringProperty(
        name="Twist",
        description="A CNS expression, such as Time*20: degrees to add to y3 in the game, which "
        "turns the sprite about its own vertical axis",
        options=NOT_KEYED,
    )
