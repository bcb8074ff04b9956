# mypy: disable-error-code="valid-type"
"""The settings of a whole effect."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from ...export.options import Options
from ...mugen.engine import FVAR_COUNT, IKEMEN_FOCAL_LENGTH, MAX_NUMBER
from ..operator import RELATIVE_PATH

PIXELS_PER_UNIT = 50.0
LAST_FRAME = 1_048_574

_DEFAULT = Options()
FIXED: set[Any] = set()
"""Without ANIMATABLE, since a key on such a setting would mean nothing."""

screen_listeners: list[Callable[[Any], None]] = []
"""Each is called with the scene when a setting that shapes the game's screen changes."""


def _screen_changed(settings: "SceneSettings", _context: bpy.types.Context) -> None:
    for listener in screen_listeners:
        listener(settings.id_data)


class SceneSettings(bpy.types.PropertyGroup):
    effect_name: StringProperty(
        name="Name",
        description="Names the effect in its code and in the character. Exporting to a character "
        "again replaces the effect of this name. Empty uses the .blend file's name",
        options=FIXED,
    )
    path: StringProperty(
        name="File",
        description="The file that Export writes",
        subtype="FILE_PATH",
        options=RELATIVE_PATH,
    )
    character: StringProperty(
        name="Character",
        description="The DEF file of the character that the effect is for",
        subtype="FILE_PATH",
        options=RELATIVE_PATH,
    )

    source: EnumProperty(
        name="Export",
        description="Which objects become Explods",
        items=[
            ("SELECTED", "Selected", "The selected objects, or in Pose Mode the selected bones", 0),
            ("COLLECTION", "Collection", "Every object in one collection", 1),
        ],
        options=FIXED,
    )
    collection: PointerProperty(
        name="Collection",
        description="The collection whose objects become Explods",
        type=bpy.types.Collection,
    )
    use_scene_range: BoolProperty(
        name="Scene Range",
        description="Export the frames from the timeline's Start to its End",
        default=True,
        options=FIXED,
    )
    frame_start: IntProperty(
        name="First Frame",
        description="The frame that becomes tick 0. It may be negative",
        default=1,
        min=-LAST_FRAME,
        max=LAST_FRAME,
        options=FIXED,
    )
    frame_end: IntProperty(
        name="Last Frame",
        description="The last frame to export",
        default=60,
        min=-LAST_FRAME,
        max=LAST_FRAME,
        options=FIXED,
    )
    frame_is_tick: BoolProperty(
        name="Frame = Tick",
        description="Make each frame one tick, whatever the frame rate. Otherwise the animation "
        "keeps its speed at 60 ticks a second",
        options=FIXED,
    )
    pixels_per_unit: FloatProperty(
        name="Pixels/Unit",
        description="How many localcoord pixels one Blender unit is",
        default=PIXELS_PER_UNIT,
        min=0.001,
        max=100_000,
        soft_min=1,
        soft_max=1000,
        step=100,
        update=_screen_changed,
        options=FIXED,
    )

    format: EnumProperty(
        name="Format",
        description="The kind of text to write",
        items=[
            ("CNS", "CNS", "State controllers for MUGEN 1.1 and Ikemen GO", 0),
            ("ZSS", "ZSS", "Ikemen GO's own state language", 1),
            ("CSV", "CSV", "A table of the XYZ and YXY angles on each tick", 2),
        ],
        update=_screen_changed,
        options=FIXED,
    )
    engine: EnumProperty(
        name="Engine",
        description="The engine that the code is for",
        items=[
            ("MUGEN", "MUGEN 1.1", "The same file also looks the same in Ikemen GO", 0),
            ("IKEMEN", "Ikemen GO", "Adds a choice of projection", 1),
        ],
        update=_screen_changed,
        options=FIXED,
    )
    game_size: IntVectorProperty(
        name="Game Size",
        description="GameWidth and GameHeight in mugen.cfg. MUGEN's perspective depends on them",
        size=2,
        default=_DEFAULT.screen.size,
        min=1,
        max=32_768,
        update=_screen_changed,
        options=FIXED,
    )
    localcoord: IntProperty(
        name="Localcoord",
        description="The first number of localcoord in the character's DEF, or 320 if it has none",
        default=int(_DEFAULT.screen.local_width),
        min=1,
        max=32_768,
        update=_screen_changed,
        options=FIXED,
    )
    projection: EnumProperty(
        name="Projection",
        description="How Ikemen GO draws depth",
        items=[
            ("MUGEN", "As MUGEN", "The perspective that MUGEN 1.1 has at this game size", 0),
            ("PERSPECTIVE", "Perspective", "Perspective with your own focallength", 1),
            ("ORTHOGRAPHIC", "Orthographic", "No perspective: far things are no smaller", 2),
        ],
        update=_screen_changed,
        options=FIXED,
    )
    focal_length: FloatProperty(
        name="Focal Length",
        description="Ikemen GO's focallength, in localcoord pixels. Shorter looks deeper",
        default=IKEMEN_FOCAL_LENGTH,
        min=1,
        max=100_000,
        step=1000,
        precision=0,
        update=_screen_changed,
        options=FIXED,
    )

    rotation_only: BoolProperty(
        name="Rotation Only",
        description="Write only xangle, yangle and angle, with one Explod for each object or bone",
        options=FIXED,
    )
    offset: FloatVectorProperty(
        name="Pos",
        description="The pos of a rotation-only Explod, from the player's axis. Up is negative",
        size=2,
        min=-100_000,
        max=100_000,
        step=100,
        options=FIXED,
    )
    first_anim: IntProperty(
        name="First Anim",
        description="Sprites without an anim of their own get action numbers from this one up",
        default=_DEFAULT.first_anim,
        min=0,
        max=MAX_NUMBER,
        options=FIXED,
    )
    first_id: IntProperty(
        name="First ID",
        description="The Explods get IDs from this one up",
        default=_DEFAULT.first_id,
        min=0,
        max=MAX_NUMBER,
        options=FIXED,
    )
    start_time: IntProperty(
        name="Start Time",
        description="The state's Time at which the effect starts",
        min=0,
        max=1_000_000,
        options=FIXED,
    )
    loop: BoolProperty(
        name="Loop",
        description="Repeat the range. Key the first pose again one frame after the last frame",
        options=FIXED,
    )

    keyframes: BoolProperty(
        name="Keyframes",
        description="Write a value for each tick in place of fitted curves. Easier to edit by "
        "hand, and much longer",
        options=FIXED,
    )
    decimals: IntProperty(
        name="Decimals",
        description="Digits after the point, in keyframes and CSV",
        default=_DEFAULT.decimals,
        min=0,
        max=6,
        options=FIXED,
    )
    tolerance: FloatProperty(
        name="Tolerance",
        description="How far a sprite's corner may be from where Blender has it, in localcoord "
        "pixels. More gives shorter code",
        default=_DEFAULT.tolerance,
        min=0.01,
        max=100,
        soft_max=4,
        options=FIXED,
    )
    use_yxy: BoolProperty(
        name="YXY in fvars",
        description="Write y1, x2 and y3 to fvars and convert them in the game, so that your own "
        "code can add to them",
        options=FIXED,
    )
    yxy_fvar: IntProperty(
        name="First fvar",
        description="y1, x2 and y3 go in three fvars from this one, and xangle, yangle and angle "
        "in the next three",
        min=0,
        max=FVAR_COUNT - 6,
        options=FIXED,
    )

    self_contained: BoolProperty(
        name="Own Helper",
        description="Write a Statedef that one Helper controller starts. Otherwise write "
        "controllers to paste into a state of yours",
        options=FIXED,
    )
    state: IntProperty(
        name="State",
        description="The helper's Statedef number. A long effect also takes the next ones",
        default=7000,
        min=0,
        max=MAX_NUMBER,
        options=FIXED,
    )
    find_free_state: BoolProperty(
        name="Find Free State",
        description="Export to Character picks a state number that the character does not use",
        default=True,
        options=FIXED,
    )
    follow: BoolProperty(
        name="Follow Player",
        description="Move with the player. Otherwise the effect stays where it started",
        default=_DEFAULT.follow,
        options=FIXED,
    )
    ending: EnumProperty(
        name="Stop Early",
        description="What removes the effect before its last tick",
        items=[
            ("AUTO", "Automatic", "A loop stops on a state change, and any other on a hit", 0),
            ("STATE", "State Change", "When the player leaves the state that started it", 1),
            ("HIT", "When Hit", "When the player is hit", 2),
            ("NEVER", "Never", "Only the end of the round stops it", 3),
        ],
        options=FIXED,
    )
    freeze_in_hit_pause: BoolProperty(
        name="Hit Pause",
        description="Hold still while the player is in hit pause",
        default=_DEFAULT.freeze_in_hit_pause,
        options=FIXED,
    )
    freeze_in_pause: BoolProperty(
        name="Pause",
        description="Hold still during a Pause",
        default=_DEFAULT.freeze_in_pause,
        options=FIXED,
    )
    freeze_in_super_pause: BoolProperty(
        name="SuperPause",
        description="Hold still during a SuperPause",
        default=_DEFAULT.freeze_in_super_pause,
        options=FIXED,
    )
    explod_budget: IntProperty(
        name="Explod Budget",
        description="Refuse an effect with more Explods than this. MUGEN's ExplodMax is 256 for "
        "both players and all hit sparks together",
        default=_DEFAULT.explod_budget,
        min=1,
        max=4096,
        options=FIXED,
    )

    steer_yaw: StringProperty(
        name="Yaw",
        description="A CNS expression, such as Time*3 or parent,fvar(0): degrees to turn the whole "
        "effect about the screen's vertical axis",
        options=FIXED,
    )
    steer_pitch: StringProperty(
        name="Pitch",
        description="A CNS expression: degrees to tip the whole effect, as xangle does",
        options=FIXED,
    )
    steer_roll: StringProperty(
        name="Roll",
        description="A CNS expression: degrees to turn the whole effect, as angle does",
        options=FIXED,
    )
    steer_scale: StringProperty(
        name="Scale",
        description="A CNS expression: a factor for the size of the whole effect",
        options=FIXED,
    )
    steer_pivot: FloatVectorProperty(
        name="Pivot",
        description="The point that steering turns the effect about, in localcoord pixels from the "
        "player's axis. Up is negative",
        size=2,
        min=-100_000,
        max=100_000,
        step=100,
        options=FIXED,
    )
