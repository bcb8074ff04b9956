"""Choosing state numbers, and placing an effect's block of states."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from ...export.build import Export
from ...messages import Message, UserError
from ...mugen.cns import is_zss
from ...mugen.definition import MUGEN_STATE_KEYS
from ...mugen.text import BLANKS, split_lines
from ..ownership import slots
from ..ownership.installed import InstalledEffect
from ..ownership.marks import with_marks
from ..ownership.pieces import STATES, comment_sign
from ..ownership.record import Entry, Origin
from ..ownership.splicing import SPACE, appended, line_start
from ..ownership.workspace import Workspace, real

FIRST_STATE = 7000
_ROOM = 100
"""Effects start this far apart, so that one can grow into further states and keep its number."""
_COMMON_STATES = (
    *(-3, -2, -1, 0, 10, 11, 12, 20, 40, 45, 50, 51, 52, 100, 105, 106, 110, 115),
    *(120, 130, 131, 132, 140, 150, 151, 152, 153, 154, 155, 170, 175, 180, 190, 191),
    *(5000, 5001, 5010, 5011, 5020, 5030, 5035, 5040, 5050, 5070, 5071, 5080, 5081),
    *(5100, 5101, 5110, 5120, 5150, 5200, 5201, 5210, 5500, 5900),
)
"""The engine supplies or enters these, whether or not their file is at hand."""


def used_states(workspace: Workspace, installed: InstalledEffect) -> dict[int, str]:
    """The name of the file that defines each, leaving out this effect's own."""
    definition = workspace.definition
    for key in (*MUGEN_STATE_KEYS, "cmd"):
        if key in definition.files and not slots.is_ours(definition.files[key]):
            definition.require(key)
    used = dict.fromkeys(_COMMON_STATES, "common1.cns")
    listed = [path for path in slots.state_paths(workspace) if slots.is_listed(definition, path)]
    localized = (real(path) for other in definition.localized for path in other.state_files)
    for path in dict.fromkeys([*listed, *localized]):
        text = workspace.without(path, STATES, installed.identity)
        for heading in STATES.heading.finditer(text):
            if line_start(text, heading.start()) is not None:
                used[int(heading[1])] = path.name
    return used


def build_in_free_states(
    build: Callable[[int], Export], given: int | None, former: int | None, used: Mapping[int, str]
) -> tuple[int, Export]:
    """How many states an effect takes is known only once it is built."""
    first = given if given is not None else former
    if first is None or (given is None and first in used):
        first = _free_run(used, _ROOM)
    export = build(first)
    clashes = [number for number in range(first, first + len(export.states)) if number in used]
    if not clashes:
        return first, export
    if given is not None:
        raise UserError(
            'State {number} is already used in "{file}". Give another, or use Find Free State.',
            number=clashes[0],
            file=used[clashes[0]],
        )
    first = _free_run(used, max(_ROOM, len(export.states)))
    return first, build(first)


def _free_run(used: Mapping[int, str], length: int) -> int:
    first = FIRST_STATE
    for number in sorted(used):
        if first <= number < first + length:
            first = (number // _ROOM + 1) * _ROOM
    return first


def place_states(
    workspace: Workspace,
    installed: InstalledEffect,
    export: Export,
    first: int,
    origin: Origin | None,
    *,
    zss: bool,
) -> tuple[Path, list[Message]]:
    """Returns their file, and what the author should know about it."""
    old = installed.states
    if (
        (former := installed.origin)
        and origin
        and not origin.id
        and origin.has_same_objects(former)
    ):
        origin = replace(origin, id=former.id, copy=former.copy)
    origin = origin or former
    if old and (is_zss(old.path) != zss or not slots.is_listed(workspace.definition, old.path)):
        take_out_states(workspace, installed)
        old = None
    path = old.path if old else slots.own_file(workspace, ".zss" if zss else ".cns")
    notes, slot = [], None
    if not slots.is_listed(workspace.definition, path):
        slot = slots.free_slot(workspace, workspace.definition, ikemen_only=zss)
        if slot is None:
            path = slots.host_file(workspace)
            notes.append(
                Message(
                    'Slots st0 to st9 are all in use, so the states are at the end of "{file}".',
                    file=path.name,
                )
            )
    body = split_lines(export.text.rstrip())
    lines = with_marks(
        STATES.name,
        body,
        comment_sign(path),
        installed.identity,
        state=first,
        explods=export.explods,
    )
    entry = Entry(STATES.name, *installed.identity, workspace.file_name(path), origin=origin)
    workspace.put_block(path, STATES, entry, lines, appended)
    if slot:
        slots.add_line(workspace, workspace.definition, slot, path)
    slots.list_in_every_language(workspace, path)
    return path, notes + _sharing_notes(workspace, path)


def take_out_states(workspace: Workspace, installed: InstalledEffect) -> list[Message]:
    """Whatever its name, a file leaves the DEF with its last state, and the disk with its last
    line."""
    if not installed.states:
        return []
    path = installed.states.path
    rest = workspace.without(path, STATES, installed.identity)
    if not any(line.lstrip(BLANKS)[:1] == "[" for line in split_lines(rest)):
        slots.remove_lines(workspace, path)
    workspace.take_out(path, STATES, installed.identity)
    if not rest.strip(SPACE):
        workspace.delete(path)
    return _sharing_notes(workspace, path)


def _sharing_notes(workspace: Workspace, path: Path) -> list[Message]:
    return [
        Message(
            '"{other}" lists "{file}" too, so it changes as well.',
            other=other.path.name,
            file=path.name,
        )
        for other in workspace.siblings
        if path in map(real, other.state_files)
    ]
