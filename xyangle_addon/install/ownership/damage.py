"""Installed effects that have lost their sprites or actions, as when the SFF or AIR is replaced."""

from collections.abc import Iterator
from pathlib import Path

from ...messages import Message
from ...mugen.air import shown_sprites
from ...mugen.character import Character
from ...mugen.cns import read_cns
from ...mugen.parameters import constant
from ...mugen.problem import Problem
from ...mugen.text import read_text
from .marks import find_mark_pairs
from .pieces import ACTIONS, STATES
from .splicing import line_number


def check_installed(character: Character) -> Iterator[Problem]:
    definition = character.definition
    for path in dict.fromkeys(filter(None, [*definition.state_files, definition.find("anim")])):
        yield from _check_file(path, character)


def _check_file(path: Path, character: Character) -> Iterator[Problem]:
    text = read_text(path)
    for kind, check in ((ACTIONS, _lost_sprites), (STATES, _lost_actions)):
        for pair in find_mark_pairs(text, kind.name, path):
            if message := check(pair.identity[0], text[slice(*pair.inside)], character):
                yield Problem(str(path), line_number(text, pair.inside[0]), message)


def _lost_sprites(name: str, code: str, character: Character) -> Message | None:
    shown = {key for key in shown_sprites(code) if min(key) >= 0}
    if not (lost := sorted(shown - character.sff.sprites.keys())):
        return None
    return Message(
        'The SFF lacks sprites of the effect "{name}" ({lost} of {count}, the first being '
        "{group},{number}), so they are not drawn. Export the effect to the character again.",
        name=name,
        lost=len(lost),
        count=len(shown),
        group=lost[0][0],
        number=lost[0][1],
    )


def _lost_actions(name: str, code: str, character: Character) -> Message | None:
    anims = {
        constant(controller.parameters, "anim")
        for state in read_cns(code)[0]
        for controller in state.controllers
        if controller.kind.lower() == "explod"
    }
    lost = [anim for anim in anims if anim is not None and anim not in character.actions]
    if not lost:
        return None
    return Message(
        'The AIR lacks action {anim}, which the effect "{name}" draws. '
        "Export the effect to the character again.",
        name=name,
        anim=min(lost),
    )
