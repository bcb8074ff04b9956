"""Playing a state tick by tick."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ...messages import Message, UserError
from ..cns import is_zss
from ..controllers import Controller, Parameters, State
from ..expression.tree import Number
from ..parameters import EVERY_TICK
from ..problem import Problem
from . import hits
from .actor import Actor
from .actor_controllers import enter_state
from .content import Content
from .drawing import shown_quads
from .program import CompiledController, CompiledState
from .quads import Quad, place
from .setup import Setup
from .world import World

MAX_STATE_CHANGES = 2500
"""How often one player may change state in a tick. MUGEN stops at the same count."""
_QUADS_AT_ONCE = 512


class Player:
    """Interprets CNS tick by tick. Between ticks, `root` and `world` may be read and changed."""

    def __init__(
        self,
        content: Content,
        setup: Setup | None = None,
        state: int | None = None,
        as_helper: bool | None = None,
    ) -> None:
        """Without `state`, the character runs the loose controllers.

        `as_helper` starts the state in a helper. By default that is done if it is written for one.
        """
        if state not in content.states:
            if state is None:
                raise UserError(
                    "There are no controllers outside a Statedef. Name a state to play."
                )
            raise UserError(
                "There is no Statedef {number} to play. Check its number.", number=state
            )
        if is_zss(content.states[state].file):
            raise UserError("{message}", message=_in_zss(content.states[state]))
        self.world = World(content, setup or Setup())
        self.root = first = self.world.root
        if as_helper or (as_helper is None and _is_for_helper(content.states[state])):
            first = self.world.add_actor(self.root, self.root.x, 0.0, self.root.facing)
        first.state = state
        self._compiled: dict[int | None, CompiledState] = {}
        if self.world.setup.hits and not hits.has_attack(content.states[state]):
            self._enter(first)  # The hit came before this state, or from code that is not here.
            hits.land(first)

    @property
    def notes(self) -> list[Problem]:
        """What could not be read, was skipped or was guessed, in the states that have run."""
        states = [compiled.state for compiled in self._compiled.values()]
        unread = (
            problem
            for problem in self.world.content.problems
            if not problem.line or any(state.holds(problem) for state in states)
        )
        return [*unread, *self.world.notes.values()]

    @property
    def unfired(self) -> list[tuple[State, Controller]]:
        """The controllers that the player knows and has never run, in the states that have."""
        return [
            (compiled.state, each.controller)
            for compiled in self._compiled.values()
            for each in compiled.controllers
            if each.act and each.arguments is None
        ]

    def play(self, ticks: int) -> Iterator[list[Quad]]:
        """Yields each tick's quads, last on top. It runs ahead, so use `step` to act between."""
        while ticks > 0:
            batch: list[list[Quad]] = []
            size = 0
            while len(batch) < ticks and size < _QUADS_AT_ONCE:
                batch.append(self.tick(shown_quads))
                size += len(batch[-1]) + 1
            ticks -= len(batch)
            place([quad for tick in batch for quad in tick])
            yield from batch

    def step(self) -> list[Quad]:
        quads = self.tick(shown_quads)
        place(quads)
        return quads

    def advance(self) -> None:
        """Runs one tick without working out what it draws."""
        self.tick(lambda _: [])

    def tick(self, draw: Callable[[World], list[Quad]]) -> list[Quad]:
        """Runs one tick, and calls `draw` at the moment when the engines draw."""
        world = self.world
        world.paused = world.pause_time > 0
        world.pause_time -= world.paused
        # A helper joins the list, and so runs, on the tick that it is made.
        try:
            moved = [actor for actor in world.actors if actor.alive and self._act(actor)]
        except RecursionError:
            raise UserError(
                "An expression is nested too deeply to play. Split it over variables."
            ) from None
        world.actors = [actor for actor in world.actors if actor.alive]
        for actor in moved:
            actor.follow()
        moving = []
        for explod in list(world.explods.values()):
            if explod.is_over() or (explod.remove_on_hit and explod.owner.move_type == "H"):
                world.remove_explod(explod)
            elif not world.is_frozen(explod):
                explod.follow()
                moving.append(explod)
        shown = draw(world)
        for explod in moving:
            explod.grow_older()
        for actor in moved:
            if world.setup.hits:
                hits.end_tick(actor, world)
            actor.anim_time += 1
            actor.bind_time -= actor.bind_time > 0
        for actor in world.actors:
            actor.hit_pause -= actor.in_hit_pause and not world.paused
        world.tick += 1
        return shown

    def _act(self, actor: Actor) -> bool:
        """Runs its states for one tick. Returns False if a pause holds it still."""
        if self.world.paused:
            allowance = "super_move_time" if self.world.super_pause else "pause_move_time"
            left = getattr(actor, allowance)
            # MUGEN runs a helper on the tick that it is made, even in a pause.
            if not left and (self.world.ikemen or not actor.is_new):
                return False
            setattr(actor, allowance, left - (left > 0))
        actor.is_new = False
        actor.in_hit_pause = actor.hit_pause > 0
        if not actor.in_hit_pause:
            actor.forget_last_tick()
        self._enter(actor)
        for number in () if actor.parent else EVERY_TICK:
            if number in self.world.content.states and self._run(actor, number):
                self._enter(actor)
        changes = 0
        while (last := self._run(actor, actor.state)) and actor.alive:
            if (changes := changes + 1) >= MAX_STATE_CHANGES:
                raise _loop_error(last, actor)
            self._enter(actor)
        if not actor.in_hit_pause:
            actor.move(self.world.constant, self.world.screen.local_width)
            actor.time += not actor.entering  # So its helpers, which run later, see the new Time.
        return not actor.in_hit_pause

    def _compile(self, number: int | None) -> CompiledState:
        if number not in self._compiled:
            content = self.world.content
            state = content.states.get(number) or _empty_state(number, 0 in content.actions)
            if is_zss(state.file):
                self.world.note((state.file, 0), _in_zss(state))
            self._compiled[number] = CompiledState(state, self.world)
        return self._compiled[number]

    def _enter(self, actor: Actor) -> None:
        if actor.entering:
            actor.entering = False
            statedef = self._compile(actor.state).statedef
            enter_state(actor, statedef)
            hits.enter_state(actor, statedef)

    def _run(self, actor: Actor, number: int | None) -> CompiledController | None:
        """Returns the controller that cut the state short, if one did."""
        for controller in self._compile(number).controllers:
            may_run = controller.ignores_hit_pause or not actor.in_hit_pause
            if may_run and controller.is_triggered(actor):
                controller.run(actor)
                if actor.entering or not actor.alive:
                    return controller
        return None


def _in_zss(state: State) -> Message:
    return Message(
        'State {number} is written in ZSS, in "{file}". Only CNS can be played or imported.',
        number=state.number,
        file=Path(state.file).name,
    )


def _loop_error(controller: CompiledController, actor: Actor) -> UserError:
    message = Message(
        "State {number} was entered in a loop of {count} ChangeStates in one tick, which stops "
        "MUGEN. Give this ChangeState a trigger that waits, such as Time > 0.",
        number=actor.state,
        count=MAX_STATE_CHANGES,
    )
    return UserError("{message}", message=Problem(*controller.origin, message).located)


def _empty_state(number: int | None, has_stance: bool) -> State:
    """Makes a state for a number that is in no file, as common states often are not."""
    standing: Parameters = {"anim": (Number(0),), "velset": (Number(0), Number(0))}
    return State(number, [], standing if number == 0 and has_stance else {})


def _is_for_helper(state: State) -> bool:
    """Whether it has a controller that only a helper can run, with no IsHelper trigger on it."""
    return any(
        controller.kind.lower() in ("destroyself", "bindtoparent", "bindtoroot")
        and "ishelper" not in controller.trigger_names
        for controller in state.controllers
    )
