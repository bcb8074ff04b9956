"""What expressions ask about the game. Where the answer depends on a fight, it is a noted guess."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

from ...messages import Message
from ..engine import TICKS_PER_SECOND
from ..expression.arithmetic import BOTTOM, COMPARISONS, Value, narrowed, single, to_integer
from ..expression.parser import excerpt
from ..expression.tables import Evaluate
from ..expression.tree import Call, Word
from ..text import leading_integer, unquoted
from .actor import Actor
from .world import World

InWorld = Callable[[World, Actor], Value]
_EDGE_MARGIN = 15 / 320  # Of the stock stage.
_TIME_TEST = re.compile(r"([0-9]+),?([<>!=]*)([\[(]?)([^,]*),?(.*)")


def _anim_time(actor: Actor) -> Value:
    action = actor.action
    if action is None or action.ticks < 0:
        return actor.anim_time + 1
    loop = action.ticks - action.starts[action.loop_start]
    late = actor.anim_time - action.ticks
    return -(-late % loop) if late > 0 and loop else late


def _element_time(actor: Actor, element: int) -> Value:
    action = actor.action
    if action is None or not 1 <= element <= len(action.frames):
        return BOTTOM
    # On the tick that it loops, an action still counts as at its end.
    time = actor.anim_time if action.ticks < 0 else action.ticks + _anim_time(actor)
    return time - action.starts[element - 1] if element <= len(action.starts) else -1


def _element(actor: Actor, ahead: int) -> Value:
    time = actor.anim_time + ahead
    return actor.action.frame_index(time) + 1 if actor.action and time >= 0 else BOTTOM


def _time_test(name: str, value: str) -> Evaluate:
    """Compiles AnimElem or TimeMod. Both engines ignore the operator before `value`, even `!=`."""
    match = _TIME_TEST.fullmatch(value)
    assert match is not None
    number, low, high = (leading_integer(match[group]) for group in (1, 4, 5))
    tests = [(COMPARISONS[match[2] or "="], low)]
    if match[3]:
        above, below = ">=" if match[3] == "[" else ">", "<=" if value[-1] == "]" else "<"
        tests = [(COMPARISONS[above], low), (COMPARISONS[below], high)]

    def evaluate(actor: Actor) -> Value:
        if name == "animelem":
            time = _element_time(actor, number)
        else:
            time = actor.time % number if number else BOTTOM
        return int(time is not BOTTOM and all(test(time, bound) for test, bound in tests))

    return evaluate


def _option_name(call: Call) -> str:
    return getattr(call.arguments[0], "name", "").lower() if call.arguments else ""


def _to_edge(side: int, world: World, actor: Actor) -> float:
    margin = world.screen.local_width * _EDGE_MARGIN
    return world.width / 2 - margin - side * actor.facing * actor.x


def _distances(name: str, find: Callable[[World, Actor], Actor | None]) -> dict[str, InWorld]:
    return {
        f"{name} x": lambda w, a: (other.x - a.x) * a.facing if (other := find(w, a)) else BOTTOM,
        f"{name} y": lambda w, a: other.y - a.y if (other := find(w, a)) else BOTTOM,
    }


def _parent(_: World, actor: Actor) -> Actor | None:
    return actor.parent if actor.parent and actor.parent.alive else None


def _root(world: World, actor: Actor) -> Actor | None:
    return world.root if actor.parent else None


_INTEGERS: dict[str, Evaluate] = {
    "time": attrgetter("time"),
    "statetime": attrgetter("time"),
    "facing": attrgetter("facing"),
    "id": attrgetter("serial"),
    "ctrl": attrgetter("ctrl"),
    "prevstateno": attrgetter("previous_state"),
    "hitpausetime": attrgetter("hit_pause"),
    "stateno": lambda a: a.state or 0,
    "anim": lambda a: a.action.number if a.action else 0,
    "animtime": _anim_time,
    "tickspersecond": lambda _: TICKS_PER_SECOND,
    "ishelper": lambda a: int(a.parent is not None),
}
_INTEGERS_IN_WORLD: dict[str, InWorld] = {
    "gametime": lambda w, _: w.tick,
    "roundstate": lambda w, _: w.round_state,
    "random": lambda w, _: w.random.randrange(1000),
    "numexplod": lambda w, a: len(w.explods_of(a, -1)),
    "numhelper": lambda w, _: len(w.helpers(0)),
}
_CONSTANT: dict[str, Callable[[World], float]] = {
    "gamewidth": lambda w: w.game_size[0],
    "gameheight": lambda w: w.game_size[1],
    "screenwidth": lambda w: w.screen.local_width,
    "screenheight": lambda w: w.screen.local_height,
    "camerazoom": lambda w: w.setup.zoom,
    "camerapos x": lambda _: 0,
    "camerapos y": lambda _: 0,
    "leftedge": lambda w: -w.width / 2,
    "rightedge": lambda w: w.width / 2,
    "topedge": lambda w: w.top,
    "bottomedge": lambda w: w.top + w.height,
}
_FLOATS: dict[str, InWorld] = {
    "pos x": lambda _, a: a.x,
    "pos y": lambda _, a: a.y,
    "vel x": lambda _, a: a.vel_x,
    "vel y": lambda _, a: a.vel_y,
    "screenpos x": lambda w, a: a.x + w.width / 2,
    "screenpos y": lambda w, a: a.y - w.top,
    "frontedge": lambda w, a: a.facing * w.width / 2,
    "backedge": lambda w, a: -a.facing * w.width / 2,
    **_distances("parentdist", _parent),
    **_distances("rootdist", _root),
}
_WITH_ARGUMENT: dict[str, Callable[[World, Actor, int], Value]] = {
    "ishelper": lambda w, a, n: int(a.parent is not None and a.id == n),
    "numexplod": lambda w, a, n: len(w.explods_of(a, n)),
    "numhelper": lambda w, a, n: len(w.helpers(n)),
    "playeridexist": lambda w, a, n: int(w.find_actor(n) is not None),
    "animexist": lambda w, a, n: int(n in w.actions),
    "selfanimexist": lambda w, a, n: int(n in w.actions),
    "animelemtime": lambda _, a, n: _element_time(a, n),
    "animelemno": lambda _, a, n: _element(a, n),
}
_WINDOW_OPTIONS = {"video.gamewidth": 0, "video.gameheight": 1}
_REFERENCE_WIDTHS = {"const240p": 320, "const480p": 640, "const720p": 1280}
_ESTIMATES: dict[str, InWorld] = {
    **_distances("p2dist", lambda w, _: w.opponent),
    **_distances("p2bodydist", lambda w, _: w.opponent),
    "p2bodydist x": lambda w, a: (
        (w.opponent.x - a.x) * a.facing - 2 * w.constant("size.ground.front")
    ),
    **dict.fromkeys(("frontedgedist", "frontedgebodydist"), partial(_to_edge, 1)),
    **dict.fromkeys(("backedgedist", "backedgebodydist"), partial(_to_edge, -1)),
}
_AFTER_HITS: dict[str, Evaluate] = {
    **dict.fromkeys(("movecontact", "movehit"), attrgetter("move_hit")),
    **dict.fromkeys(("hitcount", "uniqhitcount"), attrgetter("hit_count")),
    "numtarget": lambda a: int(a.has_target),
    "moveguarded": lambda _: 0,
}
_GUESSES = {
    **dict.fromkeys(("alive", "hitover", "hitshakeover", "matchno", "numenemy", "palno"), 1),
    **dict.fromkeys(("roundno", "teamside"), 1),
    **dict.fromkeys(("life", "lifemax", "p2life"), 1000),
    "powermax": 3000,
}
"""The answers of triggers that depend on a fight. All others give 0."""
_GUESSED_WORDS = {"p2statetype": "S", "p2movetype": "I", "teammode": "SINGLE"}


class LineTriggers:
    """The triggers for one line of code. A guessed answer is noted with that line's number."""

    def __init__(self, world: World, origin: tuple[str, int]) -> None:
        self.world, self.origin = world, origin

    def trigger(self, call: Call, arguments: Sequence[Evaluate]) -> Evaluate:
        name, world = call.name.lower(), self.world
        if len(arguments) == 1 and (of_number := _WITH_ARGUMENT.get(name)):
            [number] = arguments
            return lambda actor: of_number(world, actor, to_integer(number(actor)))
        if len(arguments) == 1 and name in _REFERENCE_WIDTHS:
            ratio = self.world.screen.local_width / _REFERENCE_WIDTHS[name]
            return lambda actor: single(arguments[0](actor) * ratio)
        if name in _INTEGERS:
            return _INTEGERS[name]
        if name in _INTEGERS_IN_WORLD:
            return partial(_INTEGERS_IN_WORLD[name], world)
        if name in _AFTER_HITS and world.setup.hits:
            return _AFTER_HITS[name]
        if name in _CONSTANT:
            fixed = single(_CONSTANT[name](self.world))
            return lambda _: fixed
        if measure := _FLOATS.get(name):
            return lambda actor: single(measure(world, actor))
        if name == "gameoption" and (side := _WINDOW_OPTIONS.get(_option_name(call))) is not None:
            return lambda _: world.window[side]
        if name == "const" and call.arguments and isinstance(word := call.arguments[0], Word):
            value = narrowed(self.world.constant(word.text.lower()))
            if value or word.text.lower() in self.world.content.constants:
                return lambda _: value
        if name in _ESTIMATES:
            return self.guess(call.name, partial(_ESTIMATES[name], world))
        return self.guess(call.name, lambda _: _GUESSES.get(name, 0))

    def clause(self, name: str, operator: str, value: str) -> Evaluate:
        negated = operator == "!="
        if name in ("statetype", "movetype"):
            read, letter = attrgetter(name.replace("type", "_type")), value[:1].upper()
            return lambda actor: int((read(actor) == letter) != negated)
        if name in ("animelem", "timemod"):
            return _time_test(name, value)
        if name in self.world.content.names:
            same = unquoted(value).lower() == self.world.content.names[name].lower()
            return lambda actor: int((same and actor is self.world.root) != negated)
        if name == "command":
            # A command file asks on hundreds of lines, and the answer is always the same.
            message = Message("No keys are pressed, so every Command is false.")
            return self.noting(message, lambda _: int(negated), once=True)
        holds = (
            value == "0" if name.startswith("proj") else _GUESSED_WORDS.get(name) == value.upper()
        )
        return self.guess(name, lambda _: int(holds != negated))

    def target(self, call: Call, arguments: Sequence[Evaluate]) -> Callable[[Actor], Actor | None]:
        name, world = call.name.lower(), self.world
        number = arguments[0] if arguments else lambda _: 0
        if name in ("parent", "root"):
            return partial(_parent if name == "parent" else _root, world)
        if name == "helper":
            return lambda actor: next(iter(world.helpers(to_integer(number(actor)))), None)
        if name == "playerid":
            return lambda actor: world.find_actor(to_integer(number(actor)))
        if name == "target" and world.setup.hits:
            return lambda actor: world.opponent if actor.has_target else None
        other = world.opponent if name in ("enemy", "enemynear", "p2") else None
        note = self.guess(call.name, lambda _: 0)
        return lambda actor: None if note(actor) or number(actor) else other

    def guess(self, name: str, evaluate: Evaluate) -> Evaluate:
        message = Message(
            '"{name}" was guessed, as for a first round in which nothing happens.',
            name=excerpt(name.lower()),
        )
        return self.noting(message, evaluate)

    def noting(self, message: Message, evaluate: Evaluate, once: bool = False) -> Evaluate:
        """Wraps `evaluate` to make a note when it first runs, since most lines never do."""
        noted = False

        def evaluate_and_note(actor: Actor) -> Value:
            nonlocal noted
            if not noted:
                noted = True
                if not (once and any(key[2] == message.template for key in self.world.notes)):
                    self.world.note(self.origin, message)
            return evaluate(actor)

        return evaluate_and_note
