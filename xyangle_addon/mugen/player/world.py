"""The stage, with all that is on it."""

from collections import defaultdict
from itertools import count, filterfalse
from random import Random

from ...messages import Message
from ..air import as_played
from ..engine import MAX_EXPLODS, MAX_HELPERS, Engine, Screen
from ..expression.arithmetic import Value, single
from ..problem import Problem
from .actor import Actor
from .content import Content
from .explod import Explod
from .setup import Setup

_IKEMEN_EXPLODS = 512
_FIGHTING = 2
_MAX_NOTES = 1000
_USUAL_CONSTANTS = {
    "size.xscale": 1.0,
    "size.yscale": 1.0,
    "movement.yaccel": 0.44,
    "movement.stand.friction": 0.85,
    "movement.crouch.friction": 0.82,
}


class World:
    """The stage and all on it. The camera stays on its centre, and the opponent stands still."""

    def __init__(self, content: Content, setup: Setup) -> None:
        self.content, self.setup = content, setup
        self.ikemen = setup.engine is Engine.IKEMEN
        self.actions = as_played(content.actions, setup.engine)
        self.screen = Screen(setup.size, content.local_width)
        self.stage_scale = self.screen.pixels_per_local * setup.zoom
        """Screen pixels for each local pixel of the stage."""
        self.width, self.height = (side / self.stage_scale for side in setup.size)
        self.window = setup.window or setup.size
        self.lens_stretch = max(setup.size[0] * self.window[1] / setup.size[1] / self.window[0], 1)
        """How much longer Ikemen's focal length acts in a window narrower than the fight."""
        # Ikemen's stock Default.LegacyGameDistanceSpec.
        legacy = self.ikemen and content.mugen_version == 1 and not content.for_ikemen
        zoom = setup.zoom if legacy else 1
        self.game_size = self.width * zoom, self.height * zoom
        """What GameWidth and GameHeight give."""
        self.top = -setup.start[1] / self.stage_scale
        self.random = Random(setup.seed)
        self.tick = 0
        self.round_state = _FIGHTING
        self.paused = False
        self.super_pause = False
        self.pause_time = 0
        self.darkener: Actor | None = None
        """The player whose SuperPause darkens the screen."""
        self.notes: dict[tuple[str, int, str], Problem] = {}
        self.explods: dict[int, Explod] = {}
        self._owned: dict[Actor, dict[int, list[Explod]]] = defaultdict(dict)
        """Each player's Explods, by their ID."""
        self.explod_limit = _IKEMEN_EXPLODS if self.ikemen else MAX_EXPLODS
        self._explod_serials = count(-1, -1)  # Negative, to leave the engines' IDs to the players.
        self._serials = count(MAX_HELPERS)  # MUGEN's first ID.
        self.actors: list[Actor] = []
        x = single(setup.start[0] / self.stage_scale - self.width / 2)
        self.root = self.add_actor(None, x, 0.0, setup.facing)
        for index, value in setup.fvars.items():
            self.root.fvars[index] = single(value)
        distance = setup.facing * content.local_width * 140 / 320
        self.opponent = Actor(next(self._serials), x=x + distance, facing=-setup.facing)

    def constant(self, name: str) -> Value:
        return self.content.constants.get(name, _USUAL_CONSTANTS.get(name, 0))

    def note(self, origin: tuple[str, int], message: Message) -> None:
        if len(self.notes) < _MAX_NOTES:
            self.notes.setdefault((*origin, message.template), Problem(*origin, message))

    def pause(self, ticks: int, is_super: bool = False) -> None:
        """Starts a pause on the next tick."""
        self.pause_time, self.super_pause = ticks, is_super

    def add_actor(self, parent: Actor | None, x: float, y: float, facing: int) -> Actor:
        actor = Actor(next(self._serials), parent=parent, x=x, y=y, facing=facing)
        actor.action = self.actions.get(0)
        actor.size = self.constant("size.xscale"), self.constant("size.yscale")
        self.actors.append(actor)
        return actor

    def helpers(self, identity: int) -> list[Actor]:
        """Returns the living helpers with this ID, or all of them for an ID of 0 or less."""
        found = (actor for actor in self.actors if actor.parent and actor.alive)
        return [actor for actor in found if identity <= 0 or actor.id == identity]

    def find_actor(self, serial: int) -> Actor | None:
        everyone = (*self.actors, self.opponent)
        return next((actor for actor in everyone if actor.serial == serial and actor.alive), None)

    def explods_of(self, owner: Actor, identity: int) -> list[Explod]:
        """Returns the owner's Explods with this ID, or all of them for a negative ID."""
        if identity < 0:
            return [explod for group in self._owned[owner].values() for explod in group]
        return self._owned[owner].get(identity, [])

    def is_frozen(self, explod: Explod) -> bool:
        if self.paused:
            allowed = explod.super_move_time if self.super_pause else explod.pause_move_time
            if 0 <= allowed <= explod.age:
                return True
        return explod.owner.in_hit_pause and not explod.ignores_hit_pause

    def is_darkened(self, actor: Actor) -> bool:
        """Whether Ikemen dims a player. It spares the one who paused and all with his palette."""
        darkener = self.darkener if self.ikemen and self.paused and self.super_pause else None
        return darkener is not None and darkener.palette_owner is not actor.palette_owner

    def add_explod(self, owner: Actor, identity: int) -> Explod | None:
        slot = next(filterfalse(self.explods.__contains__, range(self.explod_limit)), None)
        if slot is None:
            return None
        explod = Explod(next(self._explod_serials), identity, owner=owner, slot=slot)
        self.explods[slot] = explod
        self._owned[owner].setdefault(identity, []).append(explod)
        return explod

    def remove_explod(self, explod: Explod) -> None:
        del self.explods[explod.slot]
        group = self._owned[explod.owner][explod.id]
        group.remove(explod)
        if not group:
            del self._owned[explod.owner][explod.id]
