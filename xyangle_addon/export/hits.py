"""An effect that fights: its collision boxes, its HitDef, and what follows a contact."""

from dataclasses import dataclass, replace
from itertools import accumulate

from ..effect.model import Art, Box
from ..messages import Message, UserError
from ..mugen.controllers import Controller, Parameters, State
from ..mugen.expression.build import (
    TIME,
    Formula,
    between,
    binary,
    call,
    formula,
    nodes,
    parent,
)
from ..mugen.expression.tree import Piecewise, Word
from .explods import FOR_EVER, P1, pause_parameters
from .helper_parts import (
    CLOCK,
    OVER,
    RESULT,
    STARTER_LIVES,
    STARTER_STATE,
    controller,
)
from .options import Contact, HitBy, Options

_LONGEST_WAIT = 120
"""How many ticks a spent helper stays for its move to ask about it."""
_KEEP_HITS = dict.fromkeys(("movehitpersist", "hitcountpersist"), nodes(1))
UNSCALED: Parameters = {"size.xscale": nodes(1), "size.yscale": nodes(1)}
"""For a Helper controller. The character's [Size] would scale the boxes, but not the Explods."""

_HITDEF = """\
[State 0, HitDef]
type = HitDef
trigger1 = var(0) = 0
attr = S, SP
damage = 60, 6
animtype = Medium
hitflag = MAF
guardflag = MA
pausetime = 0, 10 ; The effect's own, then the opponent's.
ground.type = High
ground.slidetime = 14
ground.hittime = 16
ground.velocity = {ground:g}
air.velocity = {air:g}, {up:g}
sparkno = 1
guard.sparkno = 40
hitsound = 5, 1
guardsound = 6, 0
"""


def hitdef_preset(local_width: float) -> str:
    size = local_width / 320
    return _HITDEF.format(ground=-6 * size, air=-3 * size, up=-4 * size)


def helper_size(boxes: Art | None) -> Parameters:
    """For its Helper controller. The spark of a blow appears at the front of whom it hits."""
    fronts = [box[2] for cel in boxes.cels for box in cel.clsn.hurt] if boxes else []
    front = {f"size.{key}.front": nodes(max(fronts)) for key in ("ground", "air") if fronts}
    return UNSCALED | front if boxes else {}


def unseen() -> list[Controller]:
    return [
        controller("AssertSpecial", 1, "Unseen", flag=Word("invisible"), flag2=Word("noshadow")),
        controller("PlayerPush", 1, "Not in the way", value=0),
    ]


def untouchable() -> Controller:
    return controller("NotHitBy", 1, "Untouchable", value=Word("SCA"), time=FOR_EVER)


@dataclass(frozen=True)
class Hits:
    options: Options
    art: Art
    anim: int

    @property
    def attacks(self) -> bool:
        return any(cel.clsn.attack for cel in self.art.cels)

    @property
    def can_be_hit(self) -> bool:
        return any(cel.clsn.hurt for cel in self.art.cels)

    @property
    def ends_on_contact(self) -> bool:
        return self.options.on_contact is not Contact.GO_ON

    def state_parameters(self) -> Parameters:
        """The helper may change state on every tick, or be sent back by a hit."""
        return {"movetype": (Word("U"),), "hitdefpersist": nodes(1), **_KEEP_HITS}

    def triggers(self) -> dict[Message, str]:
        """Returns what the character can ask about the effect, as conditions to copy."""
        there = f"NumHelper({self.options.state})"
        result = f"cond({there}, (helper({self.options.state}), var(11)), 0)"
        asked = Message("Still there"), Message("It hit"), Message("It was guarded")
        return dict(zip(asked, (there, f"{result} = 1", f"{result} = 2"), strict=True))

    def controllers(self, after_contact: int) -> list[Controller]:
        """For every tick. A hit on the effect sends it to the state `after_contact`."""
        frames = len(self.art.cels)
        element = self._by_frame(list(range(1, frames + 1)))
        if self.options.start_time:
            element = call("cond", binary("<", CLOCK, 0), frames, element)
        found = [
            controller("ChangeAnim", 1, "Boxes", value=self.anim, elem=element),
            controller("StateTypeSet", 1, "At rest", movetype=Word("I")),
        ]
        if self.attacks:
            pairs = zip(self.art.cels, self._starts[1:], strict=False)
            last = max(stop for cel, stop in pairs if cel.clsn.attack) - 1
            armed = between(CLOCK, 0, FOR_EVER if self.options.repeats else last)
            found.append(controller("StateTypeSet", armed, "Attacking", movetype=Word("A")))
        if self.can_be_hit:
            rule = self.options.hit_by
            as_projectile = self.options.flies if rule is HitBy.AUTO else rule is HitBy.PROJECTILES
            blows = Word("SCA, AP" if as_projectile else "SCA, AA, AP")
            found += [
                controller("HitBy", 1, "What can hit it", value=blows, time=FOR_EVER),
                controller("HitOverride", 1, "Blows", attr=blows, stateno=after_contact, time=-1),
            ]
        return found

    def completed(self, own: Controller) -> Controller:
        """Gives a HitDef what depends on the boxes, where the author has not.

        MUGEN measures the spark and the guarding distance from the helper's axis, and in the
        corner would push the helper back.
        """
        if own.kind.lower() != "hitdef":
            return own
        boxes = [box for cel in self.art.cels for box in cel.clsn.attack]
        ahead = max((box[2] for box in boxes), default=0)
        defaults = {
            "sparkxy": nodes(0, _middle(boxes)[1]),
            "guard.dist": nodes(max(ahead, 0) + round(self.options.screen.local_width / 3)),
            "ground.cornerpush.veloff": nodes(0),
        }
        missing = {key: value for key, value in defaults.items() if key not in own.parameters}
        return replace(own, parameters=own.parameters | missing)

    def leaving(self, last_state: int) -> Controller:
        return controller("ChangeState", call("MoveContact"), "On contact", value=last_state)

    def staying(self, last_state: int) -> Controller:
        return controller("ChangeState", binary("&&", OVER, RESULT), "Stay", value=last_state)

    def last_state(self, number: int, on_contact: list[Controller]) -> State:
        """Returns the state of a spent helper.

        It stays for a tick, as the next effect asks who started it. After a contact with
        a player it stays as long as its move, which may ask about that.
        """
        at_once, options = binary("=", TIME, 0), self.options
        controllers = [controller("RemoveExplod", 1, "Leave nothing behind")]
        empty = controller("ChangeAnim", 1, "No boxes", value=self.anim, elem=len(self.art.cels))
        controllers += [empty, *unseen(), untouchable(), *on_contact]
        if options.on_contact is Contact.NEXT:
            if options.next_state is None:
                raise UserError("On Contact starts another effect, but none is chosen. Choose one.")
            middles = [_middle([*cel.clsn.attack] or [*cel.clsn.hurt]) for cel in self.art.cels]
            x, y = (self._by_frame(list(values)) for values in zip(*middles, strict=True))
            state = options.next_state
            start = controller("Helper", at_once, "The next effect", stateno=state, id=state)
            start.parameters |= {"postype": P1} | UNSCALED | pause_parameters(options)
            controllers += [controller("PosAdd", at_once, "To the contact", x=x, y=y), start]
        same = binary("=", parent("StateNo"), STARTER_STATE)
        asks = binary("&&", RESULT, call("cond", STARTER_LIVES, same, 0))
        wait = call("cond", asks, _LONGEST_WAIT, 0)
        controllers.append(controller("DestroySelf", binary(">", TIME, wait), "The end"))
        types = {"type": (Word("A"),), "movetype": (Word("I"),), "physics": (Word("N"),)}
        return State(number, controllers, types | _KEEP_HITS)

    @property
    def _starts(self) -> list[int]:
        return list(accumulate((cel.ticks for cel in self.art.cels[:-1]), initial=0))

    def _by_frame(self, values: list[int]) -> Formula:
        """The last frame, which is empty, is never reached."""
        pairs = list(zip(self._starts[:-1], values, strict=False))
        kept = [pair for i, pair in enumerate(pairs) if not i or pair[1] != pairs[i - 1][1]]
        if len(kept) == 1:
            return formula(values[0])
        starts, pieces = zip(*((start, (0, value)) for start, value in kept), strict=True)
        return formula(Piecewise(CLOCK.node, starts, pieces))


def _middle(boxes: list[Box]) -> tuple[int, int]:
    left, top, right, bottom = zip(*boxes or [(0, 0, 0, 0)], strict=True)
    return (min(left) + max(right)) // 2, (min(top) + max(bottom)) // 2
