"""What the author must agree to before an installed effect is replaced or removed."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...messages import Message
from ...mugen.air import parse_air
from ...mugen.printing import plain_text
from ...mugen.text import code_lines
from ..errors import EditedByHand, NeedsConsent, NotRecognised, WouldReplace
from .blocks import Block
from .installed import InstalledEffect, find_installed
from .pieces import ACTIONS, STATES, Kind, Outline, comment_sign
from .record import Origin
from .slots import is_listed
from .splicing import line_number, replaced
from .unrecorded import shown_anims
from .workspace import Workspace, real


def is_another_effect(
    workspace: Workspace, installed: InstalledEffect, origin: Origin | None
) -> bool:
    states = installed.states
    if not origin or not states or not is_listed(workspace.definition, states.path):
        return False
    if states.entry.origin:
        return not origin.has_same_objects(states.entry.origin)
    # Without a record there are still the objects' names, with which the controllers are labelled.
    body = states.body(workspace.text(states.path))
    labels = (f"{lead}{plain_text(name)}" for name in origin.objects for lead in ("--- ", ", "))
    return not any(f"{label}{end}" in body for label in labels for end in "]: /")


def refuse_to_replace(installed: InstalledEffect) -> None:
    raise WouldReplace(
        'The character\'s effect "{name}" was made from other objects, and this one would take its '
        "place. To keep both, give this one another name.",
        name=installed.name,
    )


class Ownership(NamedTuple):
    installed: InstalledEffect
    """Without what cannot be told from the author's work."""
    notes: list[Message]
    refusal: NeedsConsent | None
    """To raise unless the author has agreed to go on."""


def check_ownership(workspace: Workspace, installed: InstalledEffect) -> Ownership:
    lost_states = [*_lost(installed.states, STATES), *_unrecorded_states(workspace, installed)]
    lost_actions = [*_lost(installed.actions, ACTIONS), *_unrecorded_actions(workspace, installed)]
    lost_starters = [*_unrecognised_starters(workspace, installed)]
    edits = _edits(workspace, installed)
    if not (lost_states or lost_actions or lost_starters):
        return Ownership(installed, [], EditedByHand("{cause}", cause=edits) if edits else None)
    parts = _listing(lost_states + lost_actions + lost_starters)
    doubt = Message(
        'Without the marks of "{name}", XYangle cannot tell whether it wrote {parts}. Going on '
        "leaves that in the character, as your own.",
        name=installed.name,
        parts=parts,
    )
    refusal: NeedsConsent = NotRecognised("{cause}", cause=doubt)
    if edits:
        refusal = EditedByHand("{first} {second}", first=edits, second=doubt)
    if lost_states and installed.actions:
        _let_go(workspace, installed.actions)  # The states that stay show them.
    note = Message("Left in the character, as your own: {parts}.", parts=parts)
    return Ownership(find_installed(workspace, installed.name), [note], refusal)


def _edits(workspace: Workspace, installed: InstalledEffect) -> Message | None:
    block = next((block for block in installed.blocks if block.edited), None)
    if block is None:
        return None
    return Message(
        '"{name}" was edited by hand in "{path}", below line {line}. Going on discards '
        "those edits; a backup keeps them.",
        name=installed.name,
        path=block.path,
        line=line_number(workspace.text(block.path), block.edited[0].start),
    )


def _lost(block: Block | None, kind: Kind) -> list[Message]:
    return [_part(kind, piece.number, block.path) for piece in block.lost] if block else []


def _unrecognised_starters(workspace: Workspace, installed: InstalledEffect) -> Iterator[Message]:
    """Code between the marks whose heading is no longer ours."""
    for block in installed.starters:
        text, marks = workspace.text(block.path), block.marks
        inside = text[marks[0][1] : marks[-1][0]] if marks else ""
        if block.lost or (not block.pieces and _has_code(inside, block.path)):
            at = block.lost[0].start if block.lost else marks[0][0]
            line = line_number(text, at)
            yield Message('the Helper at line {line} of "{file}"', line=line, file=block.path.name)


def _has_code(text: str, path: Path) -> bool:
    return any(not line.text.startswith(comment_sign(path)) for line in code_lines(text))


def _unrecorded_states(workspace: Workspace, installed: InstalledEffect) -> Iterator[Message]:
    """With its own states not to be found, those that show the effect's actions."""
    states = installed.states
    if (states and (states.pieces or states.lost)) or not installed.actions:
        return
    anims = set(installed.actions.numbers)
    for path in map(real, workspace.definition.state_files):
        outline = Outline(workspace.outside_blocks(path), STATES, comment_sign(path))
        for piece in outline.pieces:
            if anims & shown_anims(outline.code(piece)):
                yield _part(STATES, piece.number, path)


def _unrecorded_actions(workspace: Workspace, installed: InstalledEffect) -> Iterator[Message]:
    """With no word of its actions, those that its states show and that look like ours."""
    states, actions = installed.states, installed.actions
    if not states or (actions and not actions.entry.is_guess):
        return
    theirs = parse_air(workspace.outside_blocks(workspace.air_path))
    for anim in sorted(shown_anims(states.body(workspace.text(states.path))) & theirs.keys()):
        sff, frames = workspace.sff, theirs[anim].frames
        is_plain = all(frame.offset == (0, 0) and not frame.blend for frame in frames)
        keys = [frame.key for frame in frames if frame.key in sff.sprites]
        is_stripped = actions is not None or not theirs[anim].label
        if is_plain and is_stripped and keys and not any(map(sff.is_indexed, keys)):
            yield _part(ACTIONS, anim, workspace.air_path)


def _part(kind: Kind, number: int, path: Path) -> Message:
    if kind is STATES:
        return Message('state {number} in "{file}"', number=number, file=path.name)
    return Message('action {number} in "{file}"', number=number, file=path.name)


def _listing(parts: list[Message]) -> Message:
    """Halving keeps the nesting shallow for a long list."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return Message("{first}, {second}", first=_listing(parts[:half]), second=_listing(parts[half:]))


def _let_go(workspace: Workspace, block: Block) -> None:
    text = workspace.text(block.path)
    for mark in reversed(block.marks):
        text = replaced(text, mark, [])
    workspace.edit(block.path, text)
    workspace.record.drop(block.entry)
