"""Playing code and noting each sprite's pose on each tick."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats
from ..messages import UserError
from ..mugen.air import Action
from ..mugen.engine import FULL_ALPHA
from ..mugen.player.drawing import all_quads, quad_of
from ..mugen.player.entity import Entity
from ..mugen.player.explod import Explod
from ..mugen.player.player import Player
from ..mugen.player.quads import Quad
from ..mugen.player.world import World
from ..mugen.sff.layout import Key
from ..progress import Steps

MAX_POSES = 2_000_000
MAX_SPRITES = 2000

X, Y, WIDTH, HEIGHT, XANGLE, YANGLE, ANGLE, FOCAL = range(8)
TICK, SOURCE, BEHIND, PRIORITY, ON_TOP, ANIM_TIME, HAS_TRANS = range(8, 15)
"""The columns of a sighting. Subtracting is a negative SOURCE."""


class Identity(NamedTuple):
    """An Explod or helper counts as a new sprite when its anim changes or starts again."""

    kind: str
    id: int
    anim: int
    sprite: Key
    born: int
    twin: int
    """Numbers the sprites that are equal in all the other fields."""


@dataclass
class Sighting:
    first: Entity
    """A copy of the Explod or player as it was when it appeared."""
    rows: list[tuple[float, ...]] = field(default_factory=list)
    follows: bool = True
    """Whether it was bound to the player on all of its ticks, be it through a helper."""

    def table(self, ticks: int) -> Floats:
        table = np.array(self.rows, np.float64)
        return table[: np.searchsorted(table[:, TICK], ticks)]


class Sightings:
    """All that one run draws. `actions` are the whole ones, which the character is seen in."""

    def __init__(self, player: Player, actions: Mapping[int, Action]) -> None:
        self.player, self._actions = player, actions
        self.sprites: dict[Identity, Sighting] = {}
        """Explods and helpers, in the order in which they appeared."""
        self.own: dict[Identity, Sighting] = {}
        """The character's own sprites, while it is in the move."""
        self.ticks = 0
        """Up to the last on which an Explod or helper is there."""
        self.ticks_in_state = 0
        """How long the character stayed in the state that it began in."""
        self.travels = False
        """Whether the character moved or turned."""
        self.pauses: set[bool] = set()
        """For each kind of pause before the last sprite went, whether it is a SuperPause."""
        self._pauses_so_far: set[bool] = set()
        self._current: dict[object, Sighting] = {}

    def watch(self, limit: int) -> Steps[None]:
        """Until nothing more can appear."""
        player, poses = self.player, 0
        root, world = player.root, player.world
        state, start = root.state, (root.x, root.y, root.facing)
        for tick in range(limit):
            quads = player.tick(self._draw)
            if not (self.in_move or world.explods or world.actors[1:]):
                break
            self._record(tick, quads)
            self.ticks_in_state += root.state == state and self.ticks_in_state == tick
            self.travels |= (root.x, root.y, root.facing) != start
            poses += len(quads)
            if poses > MAX_POSES or len(self.sprites) > MAX_SPRITES:
                raise UserError(
                    "By tick {tick} the code has drawn too much to import. Import fewer ticks.",
                    tick=tick,
                )
            yield tick / limit

    @property
    def in_move(self) -> bool:
        return self.player.root.state in self.player.world.content.states

    def _draw(self, world: World) -> list[Quad]:
        root = world.root
        quads = [quad for quad in all_quads(world) if quad.entity is not root]
        self._pauses_so_far |= {world.super_pause} if world.paused else set()
        if quads:
            self.ticks = world.tick + 1
            self.pauses |= self._pauses_so_far
        if root.state is not None and root.action and not root.invisible and self.in_move:
            whole = replace(root, action=self._actions[root.action.number])
            quads += filter(None, [quad_of(whole, world)])
        return quads

    def _record(self, tick: int, quads: list[Quad]) -> None:
        twins: Counter[object] = Counter()
        for quad in sorted(quads, key=lambda quad: abs(quad.serial)):
            key, entity = (quad.serial, quad.anim, quad.sprite), quad.entity
            sighting = self._current.get(key)
            if sighting is None or (not quad.anim_time and self._restarts(quad, sighting, tick)):
                alike = (quad.kind, quad.id, quad.anim, quad.sprite)
                twins[alike] += 1
                sighting = self._current[key] = Sighting(replace(entity))
                found = self.own if quad.kind == "player" else self.sprites
                found[Identity(*alike, tick, twins[alike])] = sighting
            sighting.follows &= _carrier(entity) is self.player.root
            source, behind = quad.alpha if quad.blend else (FULL_ALPHA, 0)
            source = -source if quad.blend == "sub" else source
            on_top = isinstance(entity, Explod) and entity.on_top != 0
            style = tick, source, behind, quad.priority, on_top, quad.anim_time
            sighting.rows.append((*quad.pose[:TICK], *style, entity.blending is not None))

    def _restarts(self, quad: Quad, sighting: Sighting, tick: int) -> bool:
        """Whether an action of several frames goes back to its start, with no tick between."""
        last, action = sighting.rows[-1], self._actions[quad.anim]
        was_further = action.frame_index(int(last[ANIM_TIME]) + 1) > 0 and last[ANIM_TIME] > 0
        return quad.kind != "player" and last[TICK] == tick - 1 and was_further


def _carrier(entity: Entity) -> Entity:
    """What it moves with in the end. Helpers are bound only to older ones."""
    while entity.bind_time and entity.bound_to:
        entity = entity.bound_to
    return entity
