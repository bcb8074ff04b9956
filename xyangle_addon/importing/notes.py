"""What an export of the imported scene will not do as the code did."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..messages import Message
from ..mugen.air import Action
from ..mugen.player.player import Player
from ..mugen.problem import Problem, grouped
from .recording import Poses, SpriteId
from .tracks import Track

_MOST_ANIMS = 6
_MAKERS = ("explod", "helper")
_HIT_TRIGGERS = {"hitcount", "movecontact", "movehit", "numtarget", "uniqhitcount"}


def anim_list(names: Iterable[SpriteId]) -> str:
    anims = [str(anim) for anim in sorted({name.anim for name in names})]
    return ", ".join(anims[:_MOST_ANIMS] + ["..."] * (len(anims) > _MOST_ANIMS))


def sprite_notes(
    tracks: Mapping[SpriteId, Track],
    tables: Mapping[SpriteId, Poses],
    actions: Mapping[int, Action],
) -> Iterator[Message]:
    if names := [name for name in tracks if _out_of_step(tables[name], actions[name.anim])]:
        yield Message(
            "The code holds, hides or skips frames of anim {anims}. "
            "An export plays its action straight through.",
            anims=anim_list(names),
        )
    if names := [name for name, track in tracks.items() if track.was_too_large]:
        yield Message(
            "Anim {anims} reaches far past any screen, and was made smaller so that it exports.",
            anims=anim_list(names),
        )
    if names := [name for name, track in tracks.items() if not track.blend_is_exact]:
        yield Message(
            "The trans or alpha of anim {anims} is not plain normal, add or subtract. "
            "The nearest is used.",
            anims=anim_list(names),
        )
    if names := [name for name in tracks if tables[name]["on_top"].any()]:
        yield Message(
            'The "ontop" of anim {anims} became a high priority. '
            "It still covers the players, but not the life bars or the stage's foreground.",
            anims=anim_list(names),
        )


def projection_notes(
    tracks: Mapping[SpriteId, Track], tables: Mapping[SpriteId, Poses], focal_pixels: float
) -> Iterator[Message]:
    if any(
        not np.allclose(tables[name]["focal_length"], focal_pixels, rtol=1e-3)
        and (tables[name]["angles"][:, :2].any() or track.position[:, 2].any())
        for name, track in tracks.items()
    ):
        yield Message("The code has another projection than this scene. Set the scene's to match.")


def unfired_notes(player: Player) -> Iterator[Message]:
    """Names the Explods and Helpers whose triggers were never true."""
    waiting: list[Problem] = []
    others: list[Problem] = []
    for state, controller in player.unfired:
        if controller.kind.lower() not in _MAKERS:
            continue
        name = controller.kind.capitalize()
        if controller.trigger_names & _HIT_TRIGGERS and not player.world.setup.hits:
            message = Message("This {name} waits for a hit. Turn on As If It Hit.", name=name)
            waiting.append(Problem(state.file, controller.line, message))
        else:
            message = Message("The triggers of this {name} never fired.", name=name)
            others.append(Problem(state.file, controller.line, message))
    return _located(waiting + others)


def player_notes(player: Player) -> Iterator[Message]:
    """Lists the player's notes, first those on Explods and Helpers, as they explain gaps."""
    makers = {
        (state.file, controller.line)
        for state in player.world.content.states.values()
        for controller in state.controllers
        if controller.kind.lower() in _MAKERS
    }
    return _located(sorted(player.notes, key=lambda note: (note.file, note.line) not in makers))


def _located(problems: Iterable[Problem]) -> Iterator[Message]:
    return (replace(each, file=Path(each.file).name).located for each in grouped(problems))


def _out_of_step(table: Poses, action: Action) -> bool:
    """Whether it shows other frames than an export will, which plays the action straight on."""
    ticks = table["tick"]
    appears = np.diff(ticks, prepend=-2) > 1
    ages = ticks - np.maximum.accumulate(np.where(appears, ticks, 0))
    pairs = np.column_stack([ages, table["anim_time"]])[ages != table["anim_time"]]
    return any(
        action.frames[action.frame_index(age)] != action.frames[action.frame_index(time)]
        for age, time in pairs.astype(int).tolist()
    )
