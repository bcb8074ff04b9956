"""The sprites that a state draws, each with its pose in 3D on every tick."""

from dataclasses import dataclass

import numpy as np

from ..export.options import Anchor, Options
from ..messages import Message, UserError
from ..mugen.air import as_played
from ..mugen.engine import Screen
from ..mugen.player.content import Content
from ..mugen.player.player import Player
from ..mugen.player.setup import Setup
from ..progress import Steps, part
from .anchors import anchored
from .behaviour import Behaviour, behaviour_of
from .loops import period
from .notes import player_notes, projection_notes, sprite_notes, unfired_notes
from .recording import History, Poses, Recorder, SpriteId
from .sources import placement_only, reach, with_first_frames
from .tracks import Track, recover_track

_OTHER_PLACE = (0.7, 0.6)
"""Where on the screen the character stands for the second run."""
_STILL_TICKS = 60
"""The length given to a loop in which nothing moves."""
_MAX_PRIORITY = 10_000
_ABOVE_ANY_PRIORITY = 2.0**33


@dataclass(frozen=True)
class Recovered:
    sprites: dict[SpriteId, Track]
    """Explods and helpers, oldest first."""
    player: dict[SpriteId, Track]
    """The character's own sprites during the state."""
    ticks: int
    loops: bool
    anchor: Anchor
    behaviour: Behaviour
    notes: list[Message]
    cause: Message | str
    """The likeliest reason why nothing was drawn, in case nothing was."""
    origins: set[tuple[str, int]]
    """The file and line of each controller that made one of the Explods."""

    @property
    def is_flat(self) -> bool:
        """Whether no sprite has depth, so that only `sprpriority` decides what is on top."""
        return not any(track.position[:, 2].any() for track in self.sprites.values())


def recover(
    content: Content, state: int | None, options: Options, limit: int, hits: bool = False
) -> Steps[Recovered]:
    """Plays at most `limit` ticks, in the engine and window that `options` export for."""
    screen = Screen(options.screen.size, content.local_width)
    other_place = _OTHER_PLACE[0] * screen.size[0], _OTHER_PLACE[1] * screen.size[1]
    setups = [Setup(options.target, screen.size, axis=a, hits=hits) for a in (None, other_place)]
    axes = np.array([setup.start for setup in setups])
    actions, plain = as_played(content.actions, options.target), with_first_frames(content)
    first = Recorder(Player(plain, setups[0], state), actions)
    second = Recorder(Player(placement_only(plain), setups[1], state), actions)

    yield from part(first.run(limit + 1), 0, 0.5)
    here = _tables(first.sprites, limit)
    length = period(here, limit) if first.ticks > limit else None
    ticks = min(limit, _STILL_TICKS) if length == 1 else length or min(first.ticks, limit)
    yield from part(second.run(ticks), 0.5, 1)
    here, there = (_tables(seen.sprites, ticks) for seen in (first, second))
    here = {name: t for name, t in here.items() if _has_area(t) or _has_area(there.get(name, t))}
    # A move that never ends must not stretch the range far past its effect.
    own = _tables(first.own, ticks if length or (here and first.in_move) else limit)

    about_code = [*unfired_notes(first.player), *player_notes(first.player)]
    cause = about_code[0] if about_code else ""
    if not here and not own:
        raise UserError(
            "Nothing is drawn in the first {ticks} ticks. "
            "Check the triggers and the anims. {cause}",
            ticks=limit,
            cause=cause,
        )

    def track(name: SpriteId, table: Poses) -> Track:
        size = reach(content.sprites[name.sprite])
        return recover_track(table, there.get(name), axes, screen, size)

    _flatten_priorities(list(here.values()))
    tracks = {name: track(name, table) for name, table in here.items()}
    anchor, tracks, about_anchors = anchored(tracks, first.sprites, first.player.world)
    behaviour, about_pauses = behaviour_of(first, {name: first.sprites[name] for name in here})
    notes = [
        *projection_notes(tracks, here, options.focal_length * screen.pixels_per_local),
        *sprite_notes(tracks, here, actions),
        *about_anchors,
        *about_pauses,
        *about_code,
    ]
    if first.ticks > limit and not length:
        cut = Message("It was still running after {ticks} ticks, and was cut there.", ticks=limit)
        notes.insert(0, cut)
    return Recovered(
        sprites=tracks,
        player={name: track(name, table) for name, table in own.items()},
        ticks=max([ticks, *(int(table["tick"][-1]) + 1 for table in own.values())]),
        loops=length is not None,
        anchor=anchor,
        behaviour=behaviour,
        notes=notes,
        cause=cause,
        origins={first.sprites[name].first.origin for name in here if name.kind == "explod"},
    )


def _tables(seen: dict[SpriteId, History], ticks: int) -> dict[SpriteId, Poses]:
    return {name: history.poses(ticks) for name, history in seen.items() if name.first_tick < ticks}


def _flatten_priorities(tables: list[Poses]) -> None:
    """Turns `ontop` and huge priorities into ones just past the limit, in the same order."""
    heights = [table["priority"] + _ABOVE_ANY_PRIORITY * table["on_top"] for table in tables]
    levels = np.unique(np.concatenate([[0], *heights]))
    plain = np.clip(levels, -_MAX_PRIORITY, _MAX_PRIORITY)
    plain += np.cumsum(levels > _MAX_PRIORITY) - np.cumsum(levels[::-1] < -_MAX_PRIORITY)[::-1]
    for table, height in zip(tables, heights, strict=True):
        table["priority"] = plain[np.searchsorted(levels, height)]


def _has_area(table: Poses) -> bool:
    """Whether the sprite ever has an area. Characters use ones without as timers and flags."""
    return bool(table["scale"].all(axis=1).any())
