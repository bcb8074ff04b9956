# mypy: disable-error-code="valid-type"
"""How the previews are shown. None of it is saved, and none of it changes an export."""

from typing import Any, cast

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import Context

from ...effect.model import MAX_TICKS
from ...geometry.euler import Angles
from ...mugen.engine import Engine
from ...preview.clip import BACKGROUND, Colour
from ...preview.playback import SLIDERS, Stand
from ..canvas import Overlay
from ..operator import redraw
from ..posing import rings as ring_overlay
from .session import Controls, current_session

SYSTEMS = [
    ("XYZ", "XYZ", "xangle, yangle and angle, as an Explod takes them", 0),
    ("YXY", "YXY", "y1, x2 and y3: a turn about the screen's vertical, a tilt and a twist", 1),
]

rings = Overlay(lambda: ring_overlay.draw(Angles[view_settings(bpy.context).system]))


def _redraw(_settings: object, context: Context) -> None:
    redraw(context)


def _replay(settings: "ViewSettings", _context: Context) -> None:
    if session := current_session():
        session.finish_later(session.play(settings.controls()))


_DEGREES: dict[str, Any] = dict(  # noqa: C408
    min=-1e6, max=1e6, soft_min=-180, soft_max=180, step=100, precision=1, update=_replay
)


class ViewSettings(bpy.types.PropertyGroup):
    show_rings: BoolProperty(
        name="Angle Rings",
        description="Show a ring for each angle round the active object, and warn of gimbal lock",
        get=lambda _settings: rings.shown,
        set=lambda _settings, shown: rings.show(shown),
        update=_redraw,
    )
    system: EnumProperty(name="Angles", items=SYSTEMS, update=_redraw)

    show_curves: BoolProperty(
        name="Angle Curves",
        description="Show the exported angles of the active sprite as curves",
        update=_redraw,
    )
    size: FloatProperty(
        name="View Size",
        description="How much of the viewport the engine view takes",
        subtype="FACTOR",
        default=0.45,
        min=0.15,
        max=1,
        precision=2,
        update=_redraw,
    )
    background: FloatVectorProperty(
        name="Background",
        description="The colour behind the effect. A subtracting sprite needs a bright one to show",
        subtype="COLOR_GAMMA",
        default=[level / 255 for level in BACKGROUND],
        min=0,
        max=1,
        update=_redraw,
    )
    close_up: BoolProperty(
        name="Close-Up",
        description="Show only the part of the screen that the effect uses",
        update=_redraw,
    )

    engine: EnumProperty(
        name="Engine",
        description="The engine to play the code as",
        items=[
            ("MUGEN", "MUGEN", "Draw as MUGEN 1.1 does", 0),
            ("IKEMEN", "Ikemen", "Draw as Ikemen GO does", 1),
        ],
        update=_replay,
    )
    facing: EnumProperty(
        name="Facing",
        items=[
            ("LEFT", "Face Left", "Facing = -1", 1),
            ("RIGHT", "Face Right", "Facing = 1", 0),
        ],
        default="RIGHT",
        update=_replay,
    )
    place_x: FloatProperty(
        name="Screen X",
        description="Where the character stands, from the left edge (0) to the right edge (1)",
        subtype="FACTOR",
        default=Stand().place[0],
        min=0,
        max=1,
        precision=2,
        update=_replay,
    )
    place_y: FloatProperty(
        name="Screen Y",
        description="Where the character's axis is, from the top edge (0) to the bottom edge (1)",
        subtype="FACTOR",
        default=Stand().place[1],
        min=0,
        max=1,
        precision=2,
        update=_replay,
    )

    steer: BoolProperty(
        name="Try Steering",
        description="Play the effect with these values in place of its steering expressions. "
        "The export does not change",
        update=_replay,
    )
    yaw: FloatProperty(
        name="Yaw",
        description="Degrees to turn the whole effect about the screen's vertical axis",
        **_DEGREES,
    )
    pitch: FloatProperty(
        name="Pitch", description="Degrees to tip the whole effect, as xangle does", **_DEGREES
    )
    roll: FloatProperty(
        name="Roll", description="Degrees to turn the whole effect, as angle does", **_DEGREES
    )
    twist: FloatProperty(
        name="Twist",
        description="Degrees to add to y3 of the sprites with a twist, or else of all",
        **_DEGREES,
    )
    scale: FloatProperty(
        name="Scale",
        description="A factor for the size of the whole effect",
        default=1,
        min=0,
        max=100,
        soft_max=3,
        update=_replay,
    )

    import_ticks: IntProperty(
        name="Max Ticks",
        description="Stop an import after this many ticks. A loop is found if it comes round twice",
        default=600,
        min=1,
        max=MAX_TICKS,
    )

    def background_levels(self) -> Colour:
        red, green, blue = (round(255 * part) for part in self.background)
        return red, green, blue

    def controls(self) -> Controls:
        facing = 1 if self.facing == "RIGHT" else -1
        stand = Stand(Engine[self.engine], facing, (self.place_x, self.place_y))
        return Controls(stand, tuple(getattr(self, name) for name in SLIDERS if self.steer))


def view_settings(context: Context) -> ViewSettings:
    return cast(ViewSettings, cast(Any, context.window_manager).xyangle_view)
