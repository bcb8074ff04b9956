"""The sprites that a state draws, each with its pose in 3D on every tick."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from ..export.options import Options
from ..geometry.arrays import Floats
from ..messages import Message, UserError
from ..mugen.engine import Screen
from ..mugen.player.content import Content
from ..mugen.player.player import Player
from ..preview.playback import Stand
from ..progress import part
from .sightings import FOCAL, TICK, XANGLE, YANGLE, Identity, Sightings, watch
from .sources import with_first_frames
from .tracks import Track, recover_track

_PLACES = ((0.3, 0.9), (0.7, 0.6))
_STILL_TICKS = 60
"""The length given to a loop in which nothing moves."""


@dataclass(frozen=True)
class Recovered:
    sprites: dict[Identity, Track]
    """Explods and helpers, oldest first."""
    player: dict[Identity, Track]
    """The character's own sprites during the state."""
    ticks: int
    loops: bool
    notes: list[Message]

    @property
    def is_flat(self) -> bool:
        """Whether no sprite has depth, so that only `sprpriority` decides what is on top."""
        return not any(track.position[:, 2].any() for track in self.sprites.values())


def recover(
    content: Content, state: int | None, options: Options, limit: int
) -> Generator[float, None, Recovered]:
    """Plays at most `limit` ticks, in the engine and window that `options` export for."""
    screen = Screen(options.screen.size, content.local_width)
    stands = [Stand(options.target, place=place) for place in _PLACES]
    axes = np.array([stand.axis(screen) for stand in stands])
    plain = with_first_frames(content)
    player, moved = (Player(plain, stand.setup(screen), state) for stand in stands)

    first = yield from part(watch(player, limit), 0, 0.5)
    period = first.period() if first.ticks == limit else None
    ticks = min(limit, _STILL_TICKS) if period == 1 else period or first.ticks
    second = yield from part(watch(moved, ticks), 0.5, 0.9)
    own = Sightings()
    if state is not None:
        actor = Player(content, stands[0].setup(screen), state)
        own = yield from part(watch(actor, ticks if period else limit, own=True), 0.9, 1)
    notes = [problem.located for problem in player.notes]
    if not first.rows and not own.rows:
        raise UserError(
            "Nothing is drawn in the first {ticks} ticks. "
            "Check the triggers and the anims. {cause}",
            ticks=limit,
            cause=notes[-1] if notes else "",
        )

    here, there = _tables(first, ticks), _tables(second, ticks)
    tracks = {
        name: recover_track(rows, there.get(name), axes, screen) for name, rows in here.items()
    }
    if first.ticks == limit and not period:
        notes.insert(
            0, Message("It was still running after {ticks} ticks, and was cut there.", ticks=limit)
        )
    notes[:0] = _differences(tracks, here, options.focal_length * screen.pixels_per_local)
    return Recovered(
        sprites=tracks,
        player={
            name: recover_track(rows, None, axes, screen)
            for name, rows in _tables(own, limit).items()
        },
        ticks=max(ticks, own.ticks),
        loops=period is not None,
        notes=notes,
    )


def _tables(seen: Sightings, ticks: int) -> dict[Identity, Floats]:
    tables = {name: np.array(rows) for name, rows in seen.rows.items() if name.born < ticks}
    return {name: table[table[:, TICK] < ticks] for name, table in tables.items()}


def _differences(
    tracks: dict[Identity, Track], tables: dict[Identity, Floats], focal_pixels: float
) -> list[Message]:
    """What an export of the imported scene will not draw as the code did."""
    notes = []
    if inexact := {name.anim for name, track in tracks.items() if not track.blend_is_exact}:
        notes.append(
            Message(
                "The trans or alpha of anim {anims} is not plain normal, add or subtract. "
                "The nearest is used.",
                anims=", ".join(map(str, sorted(inexact))),
            )
        )
    if any(
        not np.allclose(table[:, FOCAL], focal_pixels, rtol=1e-3)
        and (table[:, XANGLE : YANGLE + 1].any() or tracks[name].position[:, 2].any())
        for name, table in tables.items()
    ):
        notes.append(
            Message("The code has another projection than this scene. Set the scene's to match.")
        )
    return notes
