"""How the engine view is shown. None of it is saved, and none of it changes an export."""

from collections.abc import Sequence
from typing import Any, cast

import bpy
from bpy.types import Context

from ...mugen.engine import Engine
from ...preview.clip import BACKGROUND, Colour
from ...preview.playback import SLIDERS, PlaybackSetup
from ..common.operator import redraw_on_change
from ..common.properties import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty
from ..common.registry import Registry
from .view import open_view


def _replay(settings: "ViewSettings", _context: Context) -> None:
    if view := open_view():
        view.finish_later(view.play(settings.controls()))


_DEGREES: dict[str, Any] = dict(  # noqa: C408
    min=-1e6, max=1e6, soft_min=-180, soft_max=180, step=100, precision=1, update=_replay
)


class ViewSettings(bpy.types.PropertyGroup):
    show_curves: bool = BoolProperty(
        name="Angle Curves",
        description="Show the exported angles of the active sprite as curves",
        update=redraw_on_change,
    )
    size: float = FloatProperty(
        name="View Size",
        description="How much of the viewport the engine view takes",
        subtype="FACTOR",
        default=0.45,
        min=0.15,
        max=1,
        precision=2,
        update=redraw_on_change,
    )
    background: Sequence[float] = FloatVectorProperty(
        name="Background",
        description="The colour behind the effect. A subtracting sprite needs a bright one to show",
        subtype="COLOR_GAMMA",
        default=[level / 255 for level in BACKGROUND],
        min=0,
        max=1,
        update=redraw_on_change,
    )
    close_up: bool = BoolProperty(
        name="Close-Up",
        description="Show only the part of the screen that the effect uses",
        update=redraw_on_change,
    )

    engine: str = EnumProperty(
        name="Engine",
        description="The engine to play the code as",
        items=[
            ("MUGEN", "MUGEN", "Draw as MUGEN 1.1 does", 0),
            ("IKEMEN", "Ikemen", "Draw as Ikemen GO does", 1),
        ],
        update=_replay,
    )
    facing: str = EnumProperty(
        name="Facing",
        items=[
            ("LEFT", "Face Left", "Facing = -1", 1),
            ("RIGHT", "Face Right", "Facing = 1", 0),
        ],
        default="RIGHT",
        update=_replay,
    )
    place_x: float = FloatProperty(
        name="Screen X",
        description="Where the character stands, from the left edge (0) to the right edge (1)",
        subtype="FACTOR",
        default=PlaybackSetup().place[0],
        min=0,
        max=1,
        precision=2,
        update=_replay,
    )
    place_y: float = FloatProperty(
        name="Screen Y",
        description="Where the character's axis is, from the top edge (0) to the bottom edge (1)",
        subtype="FACTOR",
        default=PlaybackSetup().place[1],
        min=0,
        max=1,
        precision=2,
        update=_replay,
    )

    steer: bool = BoolProperty(
        name="Try Steering",
        description="Play the effect with these values in place of its steering expressions. "
        "The export does not change",
        update=_replay,
    )
    yaw: float = FloatProperty(
        name="Yaw",
        description="Degrees to turn the whole effect about the screen's vertical axis",
        **_DEGREES,
    )
    pitch: float = FloatProperty(
        name="Pitch", description="Degrees to tip the whole effect, as xangle does", **_DEGREES
    )
    roll: float = FloatProperty(
        name="Roll", description="Degrees to turn the whole effect, as angle does", **_DEGREES
    )
    twist: float = FloatProperty(
        name="Twist",
        description="Degrees to add to y3 of the sprites with a twist, or else of all",
        **_DEGREES,
    )
    scale: float = FloatProperty(
        name="Scale",
        description="A factor for the size of the whole effect",
        default=1,
        min=0,
        max=100,
        soft_max=3,
        update=_replay,
    )

    def background_levels(self) -> Colour:
        red, green, blue = (round(255 * part) for part in self.background)
        return red, green, blue

    def controls(self) -> PlaybackSetup:
        facing = 1 if self.facing == "RIGHT" else -1
        sliders = tuple(getattr(self, name) for name in SLIDERS if self.steer)
        return PlaybackSetup(Engine[self.engine], facing, (self.place_x, self.place_y), sliders)


def view_settings(context: Context) -> ViewSettings:
    return cast(ViewSettings, cast(Any, context.window_manager).xyangle_view)


def register(registry: Registry) -> None:
    registry.add_settings(ViewSettings, "xyangle_view", bpy.types.WindowManager)
