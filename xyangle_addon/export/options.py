"""Everything that decides what code an effect becomes."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum

from ..effect.ordering.occlusion import Eye
from ..geometry.arrays import Floats
from ..geometry.projection import ORTHOGRAPHIC
from ..messages import UserError
from ..mugen.engine import Engine, Screen

AXIS_ON_SCREEN = (0.5, 0.85)
"""Where the scene has the player's axis, as fractions of the screen from its top left."""
_PLANNED_WINDOW = 1920
"""The width up to which a self-contained effect keeps its tolerance and its order."""


class Format(Enum):
    CNS = "cns"
    ZSS = "zss"
    CSV = "csv"


class Ending(Enum):
    """What ends a self-contained effect early."""

    AUTO = "auto"
    """STATE for a loop, HIT otherwise."""
    STATE = "state"
    """Its starter leaves the state that it was in."""
    HIT = "hit"
    NEVER = "never"


class Anchor(Enum):
    """What a self-contained effect's places are measured from."""

    PLAYER = "player"
    STAGE = "stage"
    """Where the player was when it began."""
    OPPONENT = "opponent"
    SCREEN = "screen"
    """The point `AXIS_ON_SCREEN`."""


class Contact(Enum):
    """What an effect does once it hits, is guarded, or is hit."""

    GO_ON = "go-on"
    END = "end"
    NEXT = "next"
    """It ends, and starts another effect there."""


class HitBy(Enum):
    """What can hit an effect's hurt boxes. A throw never can."""

    AUTO = "auto"
    """PROJECTILES for an effect that flies, ATTACKS otherwise."""
    PROJECTILES = "projectiles"
    ATTACKS = "attacks"


def speed_of(text: str) -> float | str:
    """Returns a speed that the author typed as a number, or else as the expression that it is."""
    with suppress(ValueError):
        return float(text.strip() or 0)
    return text.strip()


@dataclass(frozen=True)
class OwnCode:
    """The author's controllers, as CNS."""

    text: str = ""
    source: str = ""
    """The name of the text block or the file, for messages."""
    markers: tuple[tuple[str, int], ...] = ()
    """The name and the frame of each on the timeline."""


@dataclass(frozen=True)
class Steering:
    """CNS expressions, read by the helper on every tick. Empty ones cost nothing."""

    yaw: str = ""
    pitch: str = ""
    roll: str = ""
    scale: str = ""
    pivot: tuple[float, float] = (0, 0)
    """What they turn the effect about, in local pixels from the player's axis."""

    @property
    def used(self) -> bool:
        return any(text.strip() for text in (self.yaw, self.pitch, self.roll, self.scale))


@dataclass(frozen=True)
class Options:
    name: str = "effect"
    format: Format = Format.CNS
    engine: Engine = Engine.MUGEN
    """ZSS is always for Ikemen."""
    screen: Screen = field(default_factory=Screen)
    has_ikemenversion: bool = False
    """Whether the DEF has that line. An install looks it up."""
    ikemen_orthographic: bool = False
    ikemen_focal_length: float | None = None
    """In local pixels. None is MUGEN's."""

    rotation_only: bool = False
    for_own_explod: bool = False
    """With `rotation_only`: the angles are for an Explod that the author places, so boxes, twist
    and the object's origin play no part. Only the buttons of the Angles panel set it."""
    offset: tuple[float, float] = (0, 0)
    """The `pos` of a rotation-only Explod."""
    first_anim: int = 7000
    first_id: int = 7000
    start_time: int = 0
    loop: bool = False
    """Repeat the whole range."""
    loop_frames: tuple[float, float] | None = None
    """In place of that: the first frame of a middle that repeats, and the first of the end."""

    sharpness: int = 0
    """Of generated pictures, in percent of what the screen shows. With 0 the export chooses."""
    frame_step: int = 0
    """Ticks from one rendered picture to the next. With 0 they are the scene's own frames."""
    sprite_budget: float = 8
    """Megabytes of generated sprites, unpacked as the game holds them."""
    eight_bit: bool = False
    """Store every new sprite with a palette, which an SFF 1 always does."""
    plain_action: bool = False
    """Draw it all into one action, which looks right without any code."""

    keyframes: bool = False
    """A value for each tick in place of fitted curves."""
    decimals: int = 2
    """Of the angles and positions in keyframes, and of CSV."""
    tolerance: float = 0.25
    """Local pixels, at the corners."""
    yxy_fvar: int | None = None
    """Write y1, x2, y3 to three fvars from this one, and convert them in the game into the next
    three."""

    state: int | None = None
    """The first state of a self-contained effect. None gives controllers to paste."""
    move: int | None = None
    """The character's state that starts it, and that the scene shows."""
    more_moves: tuple[tuple[int, int], ...] = ()
    """Other states that start it, each with its Time."""
    start_when: str = ""
    end_when: str = ""
    anchor: Anchor = Anchor.PLAYER
    speed: float | str = 0
    speed_up: float | str = 0
    """Local pixels a tick, or a CNS expression. Only an effect on the stage has them."""
    on_contact: Contact = Contact.GO_ON
    hit_by: HitBy = HitBy.AUTO
    next_effect: str = ""
    next_state: int | None = None
    """That of `next_effect`. An install finds it in the character."""
    own_code: OwnCode = OwnCode()
    ending: Ending = Ending.AUTO
    freeze_in_hit_pause: bool = False
    freeze_in_pause: bool = True
    freeze_in_super_pause: bool = True
    play_own_pauses: bool = False
    """Whether it plays on through the pauses that its move makes, and freezes only in others."""
    steering: Steering = Steering()
    explod_budget: int = 224
    """MUGEN's stock 256, less room for hit sparks and the other player."""

    @property
    def pasted(self) -> bool:
        """Controllers for a state of the author's, and not a self-contained effect."""
        return self.state is None

    @property
    def moves(self) -> list[tuple[int, int]]:
        """Each state that starts it, with its Time."""
        first = [] if self.move is None else [(self.move, self.start_time)]
        return list(dict.fromkeys([*first, *self.more_moves])) if first else []

    @property
    def speeds(self) -> tuple[float | str, float | str]:
        return self.speed, self.speed_up

    @property
    def flies(self) -> bool:
        return self.anchor is Anchor.STAGE and any(self.speeds)

    @property
    def repeats(self) -> bool:
        return self.loop or self.loop_frames is not None

    def loop_ticks(self, frames: Floats) -> tuple[int, int] | None:
        """Returns `loop_frames` as ticks, given the frame of each."""
        if self.loop_frames is None:
            return None
        step = frames[1] - frames[0] if len(frames) > 1 else 1
        ticks = (round(float((frame - frames[0]) / step)) for frame in self.loop_frames)
        first, stop = (min(max(tick, 0), len(frames)) for tick in ticks)
        if first >= stop:
            raise UserError("The loop is empty. Put its start before its end, inside the range.")
        return first, stop

    @property
    def fits_any_window(self) -> bool:
        """Whether the code finds MUGEN's focal length in the game."""
        return self.target is Engine.MUGEN and not self.pasted

    @property
    def freezes(self) -> dict[str, bool]:
        """By the parameter that would let a helper or an Explod move in that kind of pause."""
        return {"pausemovetime": self.freeze_in_pause, "supermovetime": self.freeze_in_super_pause}

    @property
    def target(self) -> Engine:
        return Engine.IKEMEN if self.format is Format.ZSS else self.engine

    @property
    def eye(self) -> Eye:
        """The player may be anywhere on the screen."""
        screen = self.screen
        nearer = max(_PLANNED_WINDOW / screen.size[0], 1) if self.fits_any_window else 1
        return Eye(self.focal_length, (screen.local_width / 2, screen.local_height / 2), nearer)

    @property
    def focal_length(self) -> float:
        """In local pixels."""
        if self.target is Engine.IKEMEN and self.ikemen_orthographic:
            return ORTHOGRAPHIC
        if self.target is Engine.IKEMEN and self.ikemen_focal_length:
            return self.ikemen_focal_length
        return self.screen.mugen_focal_length
