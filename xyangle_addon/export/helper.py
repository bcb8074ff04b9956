"""A self-contained effect: the states of an invisible helper that owns the Explods."""

from dataclasses import replace

from ..effect.model import Art, Effect
from ..messages import Message
from ..mugen.controllers import Controller, State
from ..mugen.engine import MAX_CONTROLLERS
from ..mugen.expression.build import (
    TIME,
    Formula,
    assign,
    binary,
    call,
    negation,
    nodes,
    parent,
)
from ..mugen.expression.tree import Word
from .anchors import placing
from .clock import ROUND_OVER, each_tick, end_when
from .conditions import own_formula
from .explods import P1, pause_parameters
from .flight import flight
from .helper_parts import (
    CLOCK,
    OVER,
    STARTED_IN_ROUND,
    STARTER,
    STARTER_STATE,
    STEPPED,
    controller,
)
from .hitdefs import as_projectile
from .hits import Hits, helper_size, hitdef_preset, unseen, untouchable
from .options import Anchor, Options, OwnCode
from .own_code import own_controllers
from .variables import Shared
from .window import gauge_exit

_ROOM = MAX_CONTROLLERS - 32
"""For sprites and the author's controllers, beside the helper's own."""


def starter(effect: Effect, options: Options, element: int = 0) -> Controller:
    """It has no `ownpal`, or Ikemen would darken the effect in its own player's SuperPause.

    In a move it waits for the start time itself, as the state's Time stops in hit pause.
    `element` is the one of the move's animation that begins at that time.
    """
    state, in_move = options.state, options.move is not None
    assert state is not None
    time, waits = options.start_time * in_move, bool(options.start_when)
    due = binary(">=" if waits else "=", TIME, time)
    if on_element := element and time:
        due = binary("=", call("AnimElem"), Word(f"{element}{', >= 0' * waits}"))
    start = controller("Helper", due, options.name, stateno=state, id=state, postype=P1)
    if options.anchor is Anchor.STAGE and not in_move:
        start.parameters["pos"] = nodes(0, 0)
    start.parameters |= {key: nodes(len(ticks)) for key, ticks in effect.own_pauses.items()}
    start.parameters |= helper_size(effect.boxes) | pause_parameters(options)
    if waits:  # MoveHit comes true in a hit pause, and its spark is due at once.
        start.triggers[0].append(own_formula(options.start_when).node)
        start.parameters["ignorehitpause"] = nodes(1)
    if waits or on_element:  # An element comes again if the animation loops.
        start.parameters["persistent"] = nodes(0)
    return start


class Helper:
    def __init__(self, effect: Effect, options: Options, anims: dict[Art, int]) -> None:
        self._effect, self._options = effect, options
        boxes = effect.boxes
        self._hits = hits = Hits(options, boxes, anims[boxes]) if boxes else None
        self.triggers = hits.triggers() if hits and hits.attacks else {}
        own, self.notes = own_controllers(options, effect.frames)
        has_hitdef = any(each.kind.lower() == "hitdef" for each in own)
        if hits and hits.attacks and not has_hitdef:
            preset = OwnCode(hitdef_preset(options.screen.local_width))
            own += own_controllers(replace(options, own_code=preset), effect.frames)[0]
        elif has_hitdef and not (hits and hits.attacks):
            self.notes.append(
                Message("The HitDef cannot hit: no object is an attack box. Set Clsn Box on one.")
            )
        if hits and options.steering.used:
            self.notes.append(Message("Steering turns the sprites, but not the boxes."))
        # A tick of the effect may last several of the game's, or not have come yet.
        self._holds = bool(own) and (options.freeze_in_hit_pause or options.start_time > 0)
        self._own = [
            replace(each, trigger_all=[STEPPED.node] * self._holds + each.trigger_all)
            for each in (map(hits.completed, own) if hits else own)
        ]
        self._on_contact: list[Controller] = []
        if hits and hits.attacks:
            self._own, self._on_contact = as_projectile(self._own, options)

    def clock(self, controllers: int) -> Formula:
        """`Time` where that will do. It cannot pause or loop, and ChangeState resets it."""
        options = self._options
        counts = options.freeze_in_hit_pause or options.start_time or options.repeats
        return CLOCK if counts or self._own or self._hits or controllers > _ROOM else TIME

    def states(self, shared: Shared, sprites: list[Controller]) -> list[State]:
        """Past MUGEN's limit the body is spread over a ring of states, all run on every tick."""
        first, hits = self._options.state, self._hits
        assert first is not None
        body = self._own + sprites
        # A helper counts the ticks that it has moved in pauses, but an Explod its whole age.
        ages = {key: nodes(ticks[-1] + 1) for key, ticks in self._effect.own_pauses.items()}
        for explod in (each for each in sprites if each.kind == "Explod"):
            explod.parameters |= ages
        parts = [body[start : start + _ROOM] for start in range(0, len(body), _ROOM)]
        parameters = {"physics": (Word("N"),), **(hits.state_parameters() if hits else {})}
        states = [State(first + i, part, dict(parameters)) for i, part in enumerate(parts)]
        last = first + len(states)
        ends = hits is not None and hits.ends_on_contact
        if hits and ends and hits.attacks:
            # After the author's controllers, which may want to see the contact too.
            index, place = divmod(len(self._own), _ROOM)
            states[index].controllers.insert(place, hits.leaving(last))
        boxes = hits.controllers(last if ends else first) if hits else []
        states[0].controllers[:0] = self._housekeeping(shared, last) + boxes
        states[0].parameters |= {"type": (Word("A"),), "ctrl": nodes(0)}
        for following, state in enumerate(states[:-1], first + 1):
            state.controllers.append(
                controller("ChangeState", 1, "On to more sprites", value=following)
            )
        if len(states) > 1:
            again = controller("ChangeState", binary(">", TIME, 0), "Next tick", value=first)
            states[-1].controllers.insert(0, again)
        if hits and (ends or hits.attacks):
            states.append(hits.last_state(last, self._on_contact))
        return states

    def _housekeeping(self, shared: Shared, last_state: int) -> list[Controller]:
        options, clock, window = self._options, shared.clock, shared.window
        start = controller("Null", negation(STARTER), "Remember who started it")
        start.assignments = [
            assign(STARTER_STATE, parent("StateNo")),
            assign(STARTED_IN_ROUND, binary("<", call("RoundState"), ROUND_OVER)),
            *([assign(CLOCK, -1 - options.start_time)] if clock == CLOCK else []),
            *(window.assumed() if window else []),
            assign(STARTER, parent("ID")),
        ]
        tick = controller("Null", 1, "Each tick")
        counting = each_tick(
            self._effect, options, clock, holds=self._holds, counts_laps=bool(self._own)
        )
        tick.assignments = [*counting, *shared.scratch.assignments]
        return [
            *([gauge_exit()] if window else []),
            *placing(options),
            *flight(options),
            start,
            *end_when(options),
            *(window.controllers() if window else []),
            tick,
            *self._on_contact,
            controller("RemoveExplod", OVER, "Leave nothing behind"),
            *unseen(),
            *([] if self._hits and self._hits.can_be_hit else [untouchable()]),
            *([self._hits.staying(last_state)] if self._hits and self._hits.attacks else []),
            controller("DestroySelf", OVER, "The end"),
        ]
