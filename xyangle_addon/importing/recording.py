"""Playing code and recording each sprite's pose on each tick."""

from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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

POSE = np.dtype(
    [("position", float, 2), ("scale", float, 2), ("angles", float, 3)]
    + [(name, float) for name in ("focal_length", "tick", "source", "behind", "priority")]
    + [(name, float) for name in ("on_top", "anim_time", "has_trans")]
)
"""A sprite on one tick, in screen pixels. Subtracting is a negative `source` alpha."""
Poses = NDArray[np.void]
_NUMBERS = POSE.itemsize // 8


class SpriteId(NamedTuple):
    """Names a sprite. An Explod or helper is a new one when its anim changes or starts again."""

    kind: str
    id: int
    anim: int
    sprite: Key
    first_tick: int
    duplicate: int
    """Numbers the sprites that are equal in all the other fields."""


@dataclass
class History:
    """One sprite, from the tick on which it appeared."""

    first: Entity
    """A copy of the Explod or player as it was when it appeared."""
    rows: "array[float]" = field(default_factory=lambda: array("d"))
    """The numbers of each `POSE`, laid end to end."""
    follows: bool = True
    """Whether it was bound to the player on all of its ticks, be it through a helper."""

    @property
    def length(self) -> int:
        return len(self.rows) // _NUMBERS

    def poses(self, ticks: int) -> Poses:
        poses: Poses = np.frombuffer(self.rows, POSE)
        return poses[poses["tick"] < ticks]


class Recorder:
    """Records all that one run draws. The character's own sprites come from `actions`."""

    def __init__(self, player: Player, actions: Mapping[int, Action]) -> None:
        self.player, self._actions = player, actions
        self.sprites: dict[SpriteId, History] = {}
        """Explods and helpers, in the order in which they appeared."""
        self.own: dict[SpriteId, History] = {}
        """The character's own sprites, while it is in the move."""
        self.ticks = 0
        """How many ticks there are up to the last on which an Explod or helper is drawn."""
        self.ticks_in_state = 0
        """How long the character stayed in the state that it began in."""
        self.travels = False
        """Whether the character moved or turned."""
        self.pauses: set[bool] = set()
        """The kinds of pause before the last sprite went: True for a SuperPause, else False."""
        self._pauses_so_far: set[bool] = set()
        self._current: dict[object, History] = {}

    def run(self, limit: int) -> Steps[None]:
        """Plays until nothing more can appear, or for `limit` ticks."""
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
        duplicates: Counter[object] = Counter()
        for quad in sorted(quads, key=lambda quad: abs(quad.serial)):
            key, entity = (quad.serial, quad.anim, quad.sprite), quad.entity
            history = self._current.get(key)
            if history is None or (not quad.anim_time and self._restarts(quad, history, tick)):
                alike = (quad.kind, quad.id, quad.anim, quad.sprite)
                duplicates[alike] += 1
                history = self._current[key] = History(replace(entity))
                found = self.own if quad.kind == "player" else self.sprites
                found[SpriteId(*alike, tick, duplicates[alike])] = history
            history.follows &= _bind_root(entity) is self.player.root
            source, behind = quad.alpha if quad.blend else (FULL_ALPHA, 0)
            source = -source if quad.blend == "sub" else source
            on_top = isinstance(entity, Explod) and entity.on_top != 0
            style = tick, source, behind, quad.priority, on_top, quad.anim_time
            history.rows.fromlist([*quad.pose[:8], *style, entity.blending is not None])

    def _restarts(self, quad: Quad, history: History, tick: int) -> bool:
        """Whether an action of several frames goes back to its start, with no tick between."""
        last, action = np.frombuffer(history.rows[-_NUMBERS:], POSE)[0], self._actions[quad.anim]
        was_further = last["anim_time"] > 0 and action.frame_index(int(last["anim_time"]) + 1) > 0
        return bool(quad.kind != "player" and last["tick"] == tick - 1 and was_further)


def _bind_root(entity: Entity) -> Entity:
    """Follows the binds to what the entity moves with. Helpers bind only to older ones."""
    while entity.bind_time and entity.bound_to:
        entity = entity.bound_to
    return entity
