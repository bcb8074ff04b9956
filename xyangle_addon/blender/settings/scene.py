"""The settings of a scene: its active effect, and the character and the game that it is for."""

from collections.abc import Sequence

from ...export import ranges
from ...export.options import Options
from ...mugen.engine import IKEMEN_FOCAL_LENGTH
from ..common.properties import (
    NOT_KEYED,
    RELATIVE_PATH,
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    NotInPresets,
    StringProperty,
)
from .effect import EffectSettings, screen_changed

PIXELS_PER_UNIT = 50.0

_DEFAULT = Options()


def _set_helper(settings: EffectSettings, choice: int) -> None:
    settings.self_contained, settings.find_free_state = choice > 0, choice < 2


class SceneSettings(EffectSettings):
    version: int = IntProperty(options={"HIDDEN"})
    """Of the stored settings, for `migration.py`."""
    character: str = StringProperty(
        name="Character",
        description="The DEF file of the character that the effect is for",
        subtype="FILE_PATH",
        options=NotInPresets(RELATIVE_PATH),
    )
    helper: str = EnumProperty(
        name="Helper",
        description="What plays the effect. Export to Character always uses a helper",
        items=[
            ("PASTE", "Code to Paste", "Text is controllers for a state of yours", 0),
            ("FREE", "Own Helper: Find Free State", "Only text uses the Statedef below", 1),
            ("FIXED", "Own Helper: Fixed State", "The character too uses the Statedef below", 2),
        ],
        get=lambda settings: settings.self_contained * (2 - settings.find_free_state),
        set=_set_helper,
        options=NotInPresets(),
    )
    frame_is_tick: bool = BoolProperty(
        name="Frame = Tick",
        description="Make each frame one tick, whatever the frame rate. Otherwise the animation "
        "keeps its speed at 60 ticks a second",
        options=NOT_KEYED,
    )
    pixels_per_unit: float = FloatProperty(
        name="Pixels/Unit",
        description="How many localcoord pixels one Blender unit is",
        default=PIXELS_PER_UNIT,
        **ranges.PIXELS_PER_UNIT,
        soft_min=1,
        soft_max=1000,
        step=100,
        update=screen_changed,
        options=NotInPresets(),
    )
    engine: str = EnumProperty(
        name="Engine",
        description="The engine that the code is for",
        items=[
            ("MUGEN", "MUGEN 1.1", "The same file also looks the same in Ikemen GO", 0),
            ("IKEMEN", "Ikemen GO", "Adds a choice of projection", 1),
        ],
        update=screen_changed,
        options=NOT_KEYED,
    )
    game_size: Sequence[int] = IntVectorProperty(
        name="Game Size",
        description="GameWidth and GameHeight in mugen.cfg. MUGEN's perspective depends on them",
        size=2,
        default=_DEFAULT.screen.size,
        **ranges.SCREEN_SIDE,
        update=screen_changed,
        options=NOT_KEYED,
    )
    localcoord: int = IntProperty(
        name="Localcoord",
        description="The first number of localcoord in the character's DEF, or 320 if it has none",
        default=int(_DEFAULT.screen.local_width),
        **ranges.SCREEN_SIDE,
        update=screen_changed,
        options=NotInPresets(),
    )
    projection: str = EnumProperty(
        name="Projection",
        description="How Ikemen GO draws depth",
        items=[
            ("MUGEN", "As MUGEN", "The perspective that MUGEN 1.1 has at this game size", 0),
            ("PERSPECTIVE", "Perspective", "Perspective with your own focallength", 1),
            ("ORTHOGRAPHIC", "Orthographic", "No perspective: far things are no smaller", 2),
        ],
        update=screen_changed,
        options=NOT_KEYED,
    )
    focal_length: float = FloatProperty(
        name="Focal Length",
        description="Ikemen GO's focallength, in localcoord pixels. Shorter looks deeper",
        default=IKEMEN_FOCAL_LENGTH,
        **ranges.FOCAL_LENGTH,
        step=1000,
        precision=0,
        update=screen_changed,
        options=NOT_KEYED,
    )
