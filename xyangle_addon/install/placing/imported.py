"""Turning off the Explods of a move that an effect was imported from, and turning them on again.

The author's lines stay. Each Explod gets one more, a trigger that is never true. Its number says
which effect put it there, so it is still found after an editor has stripped the comments.
"""

import re
from collections.abc import Collection
from pathlib import Path

from ...hashing import digest
from ...messages import Message
from ...mugen.text import code_lines, read_text, sections
from ..ownership.installed import InstalledEffect, every_state_file
from ..ownership.splicing import inserted, line_spans, replaced
from ..ownership.workspace import Workspace

_TRIGGER = "triggerall = 0 && {number}"
_OUR_TRIGGER = re.compile(r"triggerall=0&&(1[0-9]{8})")
_REMARK = " ; An effect from XYangle draws this now. Removing the effect deletes this line."


def fingerprints_at(origins: Collection[tuple[str, int]]) -> list[str]:
    """Returns those of the controllers at these files and lines. They hold when lines move."""
    files = {file: _fingerprints(read_text(Path(file))) for file in {file for file, _ in origins}}
    return sorted({files[file][line] for file, line in origins if line in files[file]})


def _fingerprints(text: str) -> dict[int, str]:
    """Returns a hash of each controller's state number and code, by the line of its heading."""
    found, state = {}, ""
    for section in sections(text):
        if section.name.startswith("statedef"):
            state = re.sub(r",.*|[^-0-9]", "", section.name)
        elif section.name.startswith("state"):
            lines = (_squeezed(line.text) for line in section.lines)
            code = "\n".join(line for line in lines if not _OUR_TRIGGER.fullmatch(line))
            found[section.line] = f"{state}:{digest([ascii(code).encode()], 12)}"
    return found


def turn_explods_on(workspace: Workspace, installed: InstalledEffect) -> bool:
    """Takes the effect's triggers out again, and says whether there were any."""
    number, were_off = _number(installed), False
    for path in every_state_file(workspace):
        if number not in (text := workspace.text(path)):
            continue
        spans = line_spans(text)
        for line in reversed(list(code_lines(text))):
            if (ours := _OUR_TRIGGER.fullmatch(_squeezed(line.text))) and ours[1] == number:
                text, were_off = replaced(text, spans[line.number - 1], []), True
        workspace.edit(path, text)
    return were_off


def place_triggers(
    workspace: Workspace,
    installed: InstalledEffect,
    imported: Collection[str],
    moves: Collection[int],
    *,
    turn_off: bool,
) -> Message | None:
    """Turns off the imported Explods of the move, or else returns a note if it has any."""
    wanted = {each for each in imported if each.partition(":")[0] in map(str, moves)}
    trigger, count = _TRIGGER.format(number=_number(installed)) + _REMARK, 0
    for path in dict.fromkeys(block.path for block in installed.starters if wanted):
        text = workspace.text(path)
        lines = [line for line, each in _fingerprints(text).items() if each in wanted]
        count, spans = max(count, len(lines)), line_spans(text)
        for line in reversed(lines if turn_off else []):
            text = inserted(text, spans[line][0], [trigger])
        workspace.edit(path, text)
    if turn_off or not count:
        return None
    return Message(
        "State {move} still makes the Explods that this effect was imported from, so each shows "
        "twice. Take Out Its Explods turns them off until the effect is removed.",
        move=min(wanted).partition(":")[0],
    )


def _number(installed: InstalledEffect) -> str:
    return str(10**8 + int(digest([ascii(installed.identity).encode()], 12), 16) % 10**8)


def _squeezed(code: str) -> str:
    return "".join(code.lower().split())
