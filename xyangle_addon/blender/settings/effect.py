"""The settings of one effect."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ...export import ranges
from ...export.options import Options
from ..common.properties import (
    NOT_KEYED,
    RELATIVE_PATH,
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    IntVectorProperty,
    NotInPresets,
    PointerProperty,
    StringProperty,
)

NO_MOVE = -1
_DEFAULT = Options()

screen_listeners: list[Callable[[Any], None]] = []
"""Each is called with the scene when a setting that shapes the game's screen changes."""


def screen_changed(settings: bpy.types.PropertyGroup, _context: bpy.types.Context) -> None:
    for listener in screen_listeners:
        listener(settings.id_data)


source_listeners: list[Callable[[Any], None]] = []
"""Each is called with the scene when an effect gets another name, or other objects to export."""


def _source_changed(settings: bpy.types.PropertyGroup, _context: bpy.types.Context) -> None:
    for listener in source_listeners:
        listener(settings.id_data)


def name_of(effect: "EffectSettings") -> str:
    return effect.effect_name.strip() or Path(bpy.data.filepath).stem or Options.name


def _other_effects(settings: Any, _context: object, _typed: str) -> list[str]:
    effects = settings.id_data.xyangle_effects
    return [name_of(each) for i, each in enumerate(effects.stored) if i != effects.index]


def _set_follow(settings: "EffectSettings", follows: bool) -> None:
    if follows != settings.follow:
        settings.anchor = "PLAYER" if follows else "STAGE"


def _get_speed(settings: "EffectSettings") -> float:
    with suppress(ValueError):
        return float(settings.speed_forward)
    return 0


class MoveSettings(bpy.types.PropertyGroup):
    """A move that starts an effect."""

    move: int = IntProperty(
        name="Move",
        description="The character's state that starts the effect, or -1 for none",
        default=NO_MOVE,
        min=NO_MOVE,
        max=ranges.NUMBER["max"],
        options=NotInPresets(),
    )
    start_time: int = IntProperty(
        name="Start Time",
        description="The state's Time at which the effect starts",
        **ranges.START_TIME,
        options=NOT_KEYED,
    )
    element: Sequence[int] = IntVectorProperty(size=3, options=NotInPresets({"HIDDEN"}))
    """A move, a time, and the animation element that began then when the AIR was last read."""


class OtherMove(MoveSettings):
    """Blender cannot register a class whose subclasses it has too."""


class EffectSettings(MoveSettings):
    """Each effect of a scene has its own value of every property here."""

    effect_name: str = StringProperty(
        name="Name",
        description="Names the effect in its code and in the character. Exporting to a character "
        "again replaces the effect of this name. Empty uses the .blend file's name",
        update=_source_changed,
        options=NotInPresets(),
    )
    effect_id: str = StringProperty(options=NotInPresets({"HIDDEN"}))
    home: str = StringProperty(options=NotInPresets({"HIDDEN"}))
    """These two are kept by `identity.py`. They are empty until the effect is installed."""
    imported_explods: str = StringProperty(options=NotInPresets({"HIDDEN"}))
    """The fingerprints of the controllers that Import State turned into sprites."""
    path: str = StringProperty(
        name="File",
        description="The file that Export writes",
        subtype="FILE_PATH",
        options=NotInPresets(RELATIVE_PATH),
    )

    source: str = EnumProperty(
        name="Export",
        description="Which objects become Explods",
        items=[
            ("SELECTED", "Selected", "The selected objects, or in Pose Mode the selected bones", 0),
            ("COLLECTION", "Collection", "Every object in one collection", 1),
        ],
        update=_source_changed,
        options=NotInPresets(),
    )
    collection: bpy.types.Collection | None = PointerProperty(
        name="Collection",
        description="The collection whose objects become Explods",
        type=bpy.types.Collection,
        update=_source_changed,
        options=NotInPresets(),
    )
    use_scene_range: bool = BoolProperty(
        name="Scene Range",
        description="Export the frames from the timeline's Start to its End",
        default=True,
        options=NotInPresets(),
    )
    frame_start: int = IntProperty(
        name="First Frame",
        description="The frame that becomes tick 0. It may be negative",
        default=1,
        **ranges.FRAME,
        options=NotInPresets(),
    )
    frame_end: int = IntProperty(
        name="Last Frame",
        description="The last frame to export",
        default=60,
        **ranges.FRAME,
        options=NotInPresets(),
    )

    format: str = EnumProperty(
        name="Format",
        description="The kind of text to write",
        items=[
            ("CNS", "CNS", "State controllers for MUGEN 1.1 and Ikemen GO", 0),
            ("ZSS", "ZSS", "Ikemen GO's own state language", 1),
            ("CSV", "CSV", "A table of the XYZ and YXY angles on each tick", 2),
        ],
        update=screen_changed,
        options=NOT_KEYED,
    )

    rotation_only: bool = BoolProperty(
        name="Rotation Only",
        description="Write only xangle, yangle and angle, with one Explod for each object or bone",
        options=NOT_KEYED,
    )
    offset: Sequence[float] = FloatVectorProperty(
        name="Pos",
        description="The pos of a rotation-only Explod, from the player's axis. Up is negative",
        size=2,
        **ranges.POSITION,
        step=100,
        options=NOT_KEYED,
    )
    first_anim: int = IntProperty(
        name="First Anim",
        description="Sprites without an anim of their own get action numbers from this one up",
        default=_DEFAULT.first_anim,
        **ranges.NUMBER,
        options=NotInPresets(),
    )
    first_id: int = IntProperty(
        name="First ID",
        description="The Explods get IDs from this one up",
        default=_DEFAULT.first_id,
        **ranges.NUMBER,
        options=NotInPresets(),
    )
    loop: bool = BoolProperty(
        name="Loop",
        description="Repeat the range. Key the first pose again one frame after the last frame",
        options=NOT_KEYED,
    )
    loop_start: str = StringProperty(
        name="Loop Start",
        description="The timeline marker on the first frame that repeats",
        options=NotInPresets(),
    )
    loop_end: str = StringProperty(
        name="Loop End",
        description="The timeline marker on the first frame of the end. Key the pose of Loop Start "
        "there again",
        options=NotInPresets(),
    )

    sprite_budget: float = FloatProperty(
        name="Sprite Budget",
        description="The megabytes that the effect's generated sprites may take in the game. To "
        "keep to it, the export gives up what shows least",
        default=_DEFAULT.sprite_budget,
        **ranges.SPRITE_BUDGET,
        step=100,
        precision=1,
        options=NOT_KEYED,
    )
    sharpness: int = IntProperty(
        name="Sharpness",
        description="Of the pictures that the export makes. At 100% they are as sharp as the Game "
        "Size shows them. At 0 each gets as few pixels and colours as look the same",
        default=_DEFAULT.sharpness,
        **ranges.SHARPNESS,
        subtype="PERCENTAGE",
        options=NOT_KEYED,
    )
    frame_step: int = IntProperty(
        name="Frame Step",
        description="Render a new picture every this many ticks, or at 0 on the scene's own "
        "frames. Movement stays smooth",
        default=_DEFAULT.frame_step,
        **ranges.FRAME_STEP,
        options=NOT_KEYED,
    )
    eight_bit: bool = BoolProperty(
        name="8-Bit Sprites",
        description="Store new sprites with 255 colours, as MUGEN 1.0 needs. That suits opaque and "
        "additive pictures. A character with an SFF 1 always gets these",
        default=_DEFAULT.eight_bit,
        options=NOT_KEYED,
    )
    plain_action: bool = BoolProperty(
        name="Plain Action",
        description="Draw the whole effect into one action that needs no code, for projanim, "
        "sparkno or an Explod of your own",
        default=_DEFAULT.plain_action,
        options=NOT_KEYED,
    )

    keyframes: bool = BoolProperty(
        name="Keyframes",
        description="Write a value for each tick in place of fitted curves. Easier to edit by "
        "hand, and much longer",
        options=NOT_KEYED,
    )
    decimals: int = IntProperty(
        name="Decimals",
        description="Digits after the point, in keyframes and CSV",
        default=_DEFAULT.decimals,
        **ranges.DECIMALS,
        options=NOT_KEYED,
    )
    tolerance: float = FloatProperty(
        name="Tolerance",
        description="How far a sprite's corner may be from where Blender has it, in localcoord "
        "pixels. More gives shorter code",
        default=_DEFAULT.tolerance,
        **ranges.TOLERANCE,
        soft_max=4,
        options=NOT_KEYED,
    )
    use_yxy: bool = BoolProperty(
        name="YXY in fvars",
        description="Write y1, x2 and y3 to fvars and convert them in the game, so that your own "
        "code can add to them",
        options=NOT_KEYED,
    )
    yxy_fvar: int = IntProperty(
        name="First fvar",
        description="y1, x2 and y3 go in three fvars from this one, and xangle, yangle and angle "
        "in the next three",
        **ranges.YXY_FVAR,
        options=NOT_KEYED,
    )

    self_contained: bool = BoolProperty(
        name="Own Helper",
        description="Write a Statedef that one Helper controller starts. Otherwise write "
        "controllers to paste into a state of yours",
        options=NOT_KEYED,
    )
    state: int = IntProperty(
        name="State",
        description="The helper's Statedef number. A long effect also takes the next ones",
        default=7000,
        **ranges.NUMBER,
        options=NotInPresets(),
    )
    find_free_state: bool = BoolProperty(
        name="Find Free State",
        description="Export to Character picks a state number that the character does not use",
        default=True,
        options=NOT_KEYED,
    )
    more_moves: Any = CollectionProperty(type=OtherMove, options=NotInPresets({"HIDDEN"}))
    start_when: str = StringProperty(
        name="Start When",
        description="A CNS condition, as you would write it in the move. From its time on, the "
        "effect waits for this, and starts once",
        options=NotInPresets(),
    )
    end_when: str = StringProperty(
        name="End When",
        description="A CNS condition, as you would write it in the move. The effect then ends at "
        "once, or with loop markers it plays its end",
        options=NotInPresets(),
    )
    follow: bool = BoolProperty(
        get=lambda settings: settings.anchor == "PLAYER",
        set=_set_follow,
        options=NotInPresets({"HIDDEN"}),
    )
    anchor: str = EnumProperty(
        name="Anchor",
        description="What the effect moves with in the game",
        items=[
            ("PLAYER", "Player", "It follows the player", 0),
            ("STAGE", "Stage", "It stays on the stage where it began", 1),
            ("OPPONENT", "Opponent", "It sits on the opponent", 2),
            ("SCREEN", "Screen", "It is fixed to the screen, and never mirrored", 3),
        ],
        options=NOT_KEYED,
    )
    speed: float = FloatProperty(
        get=_get_speed,
        set=lambda settings, speed: setattr(
            settings, "speed_forward", f"{speed:.7g}" * bool(speed)
        ),
        options=NotInPresets({"HIDDEN"}),
    )
    speed_forward: str = StringProperty(
        name="Speed",
        description="Localcoord pixels that the whole effect flies forward on each tick. It may be "
        "a CNS expression such as ifelse(StateNo = 1010, 8, 4), which is read as the effect starts",
        options=NOT_KEYED,
    )
    speed_up: str = StringProperty(
        name="Upward",
        description="Localcoord pixels that it rises on each tick, as a number or a CNS "
        "expression. An effect that flies ends once it is off the screen",
        options=NOT_KEYED,
    )
    on_contact: str = EnumProperty(
        name="On Contact",
        description="What the effect does when it hits, is guarded, or is hit on a hurt box",
        items=[
            ("GO_ON", "Go On", "It plays on", 0),
            ("END", "End", "It disappears", 1),
            ("NEXT", "Start Another", "It disappears, and another effect starts at its boxes", 2),
        ],
        options=NOT_KEYED,
    )
    hit_by: str = EnumProperty(
        name="Hit By",
        description="What can hit the effect's hurt boxes",
        items=[
            ("AUTO", "Automatic", "Only projectiles if it flies, and otherwise any attack", 0),
            ("PROJECTILES", "Projectiles", "Punches and kicks pass through it", 1),
            ("ATTACKS", "Any Attack", "Anything but a throw", 2),
        ],
        options=NOT_KEYED,
    )
    next_effect: str = StringProperty(
        name="Next Effect",
        description="The effect to start. Its origin is put in the middle of this one's boxes",
        search=_other_effects,
        options=NotInPresets(),
    )
    controllers: bpy.types.Text | None = PointerProperty(
        name="Controllers",
        description="A text of your own CNS controllers, such as the HitDef, which every export "
        "checks and includes",
        type=bpy.types.Text,
        options=NotInPresets(),
    )
    ending: str = EnumProperty(
        name="Stop Early",
        description="What removes the effect before its last tick",
        items=[
            (
                "AUTO",
                "Automatic",
                "A loop stops on a state change, and any other on a hit, unless it flies",
                0,
            ),
            ("STATE", "State Change", "When the player leaves the state that started it", 1),
            ("HIT", "When Hit", "When the player is hit", 2),
            ("NEVER", "Never", "Only the end of the round stops it", 3),
        ],
        options=NOT_KEYED,
    )
    freeze_in_hit_pause: bool = BoolProperty(
        name="Hit Pause",
        description="Hold still while the player is in hit pause",
        default=_DEFAULT.freeze_in_hit_pause,
        options=NOT_KEYED,
    )
    freeze_in_pause: bool = BoolProperty(
        name="Pause",
        description="Hold still during a Pause",
        default=_DEFAULT.freeze_in_pause,
        options=NOT_KEYED,
    )
    freeze_in_super_pause: bool = BoolProperty(
        name="SuperPause",
        description="Hold still during a SuperPause",
        default=_DEFAULT.freeze_in_super_pause,
        options=NOT_KEYED,
    )
    play_own_pauses: bool = BoolProperty(
        name="Play Own Pauses",
        description="Play on through the Pause or SuperPause that the move itself makes, as a "
        "super's flash does. The timeline then includes it",
        options=NOT_KEYED,
    )
    explod_budget: int = IntProperty(
        name="Explod Budget",
        description="Refuse an effect with more Explods than this. MUGEN's ExplodMax is 256 for "
        "both players and all hit sparks together",
        default=_DEFAULT.explod_budget,
        **ranges.EXPLOD_BUDGET,
        options=NOT_KEYED,
    )

    steer_yaw: str = StringProperty(
        name="Yaw",
        description="A CNS expression, such as Time*3 or parent,fvar(0): degrees to turn the whole "
        "effect about the screen's vertical axis",
        options=NOT_KEYED,
    )
    steer_pitch: str = StringProperty(
        name="Pitch",
        description="A CNS expression: degrees to tip the whole effect, as xangle does",
        options=NOT_KEYED,
    )
    steer_roll: str = StringProperty(
        name="Roll",
        description="A CNS expression: degrees to turn the whole effect, as angle does",
        options=NOT_KEYED,
    )
    steer_scale: str = StringProperty(
        name="Scale",
        description="A CNS expression: a factor for the size of the whole effect",
        options=NOT_KEYED,
    )
    steer_pivot: Sequence[float] = FloatVectorProperty(
        name="Pivot",
        description="The point that steering turns the effect about, in localcoord pixels from the "
        "player's axis. Up is negative",
        size=2,
        **ranges.POSITION,
        step=100,
        options=NOT_KEYED,
    )
