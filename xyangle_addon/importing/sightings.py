"""Playing code and noting each sprite's pose on each tick."""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats
from ..messages import UserError
from ..mugen.engine import FULL_ALPHA
from ..mugen.player.drawing import all_quads
from ..mugen.player.player import Player
from ..mugen.player.quads import Quad, place
from ..mugen.sff.layout import Key

MAX_POSES = 2_000_000
MAX_SPRITES = 2000

TICK, X, Y, WIDTH, HEIGHT, XANGLE, YANGLE, ANGLE, FOCAL, SOURCE, BEHIND, PRIORITY = range(12)
"""The columns of a sighting. Subtracting is a negative SOURCE."""

_SAME_PICTURE = 0.05


class Identity(NamedTuple):
    """An Explod or helper counts as a new sprite when its anim changes."""

    kind: str
    id: int
    anim: int
    sprite: Key
    born: int
    twin: int
    """Numbers the sprites that are equal in all the other fields."""


@dataclass
class Sightings:
    rows: dict[Identity, list[Floats]] = field(default_factory=dict)
    """In the order in which they appeared."""
    digests: list[Floats] = field(default_factory=list)
    """For each tick, numbers that change when the picture does."""

    @property
    def ticks(self) -> int:
        """Up to the last on which anything is drawn."""
        return max((int(rows[-1][TICK]) + 1 for rows in self.rows.values()), default=0)

    def period(self) -> int | None:
        """The fewest ticks after which the picture repeats, if it does from the start."""
        digests = np.array(self.digests)
        again = np.abs(digests - digests[0]).max(axis=1) < _SAME_PICTURE
        for period in np.flatnonzero(again[: len(digests) // 2 + 1])[1:].tolist():
            probes = (slice(None, None, period), slice(None))  # The quick one first.
            later, earlier = digests[period:], digests[:-period]
            if all(np.abs(later[at] - earlier[at]).max() < _SAME_PICTURE for at in probes):
                return int(period)
        return None


def watch(player: Player, limit: int, own: bool = False) -> Generator[float, None, Sightings]:
    """Until nothing more can appear. Notes the player's `own` sprites, or all the others."""
    seen = Sightings()
    names: dict[object, Identity] = {}
    poses, world = 0, player.world
    for tick in range(limit):
        quads = [quad for quad in player.tick(all_quads) if (quad.kind == "player") == own]
        place(quads)
        busy = player.root.state in world.content.states
        if not busy and (own or not (world.explods or world.actors[1:])):
            break
        twins: Counter[object] = Counter()
        rows = np.array(list(_rows(tick, quads)), np.float64)
        for quad, row in sorted(
            zip(quads, rows, strict=True), key=lambda pair: abs(pair[0].serial)
        ):
            if (key := (quad.serial, quad.anim, quad.sprite)) not in names:
                alike = (quad.kind, quad.id, quad.anim, quad.sprite)
                twins[alike] += 1
                names[key] = Identity(*alike, tick, twins[alike])
            seen.rows.setdefault(names[key], []).append(row)
        seen.digests.append(_digest(quads))
        poses += len(quads)
        if poses > MAX_POSES or len(names) > MAX_SPRITES:
            raise UserError(
                "By tick {tick} the code has drawn too much to import. Import fewer ticks.",
                tick=tick,
            )
        yield tick / limit
    return seen


def _rows(tick: int, quads: list[Quad]) -> Iterator[tuple[float, ...]]:
    highest = quads[0].priority if quads else 0
    for quad in quads:
        # Only `ontop` draws a lower priority later.
        highest = quad.priority if quad.priority >= highest else highest + 1
        source, behind = quad.alpha if quad.blend else (FULL_ALPHA, 0)
        yield (
            tick,
            *quad.pose[:8],
            -source if quad.blend == "sub" else source,
            behind,
            highest,
        )


def _digest(quads: list[Quad]) -> Floats:
    weights = np.array([1 + (quad.id * 31 + quad.anim) % 97 / 97 for quad in quads])
    corners = np.array([quad.corners for quad in quads]).reshape(-1, 8)
    alpha = sum(quad.alpha[0] for quad in quads)
    reach = np.sqrt(weights @ corners**2)
    return np.concatenate([weights @ corners, reach, [weights.sum(), alpha]])
