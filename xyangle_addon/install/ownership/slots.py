"""The file that holds our states, and its `st` line in the DEF."""

import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from ...hashing import digest
from ...messages import UserError
from ...mugen.cns import is_zss
from ...mugen.definition import MUGEN_STATE_KEYS, Definition, first_section, parse_definition
from ...mugen.paths import find_file
from ...mugen.text import Line, encode, sections, unquoted
from .marks import FORMAT
from .pieces import ACTIONS, STATES
from .splicing import SPACE, inserted, line_spans, replaced
from .workspace import Workspace, real

_OUR_FILE = re.compile(r"_xyangle[0-9]*\.(cns|zss)$", re.IGNORECASE)
_FORMER_LINE = re.compile(r"; XYangle format=[0-9]+ was:(.*)")


def file_stem(name: str, *, with_hash: bool = False) -> str:
    """ASCII, since MUGEN opens files by the system's code page, and different for each name."""
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_")[:40]
    if plain == name and not with_hash:
        return plain
    return f"{plain}_{digest([encode(name)], 6)}".lstrip("_")


def is_ours(path: Path | str) -> bool:
    return bool(_OUR_FILE.search(str(path)))


def state_paths(workspace: Workspace) -> list[Path]:
    """The DEF's state files, then those of ours that no DEF lists."""
    definition = workspace.definition
    keys = (k for k in definition.state_keys if definition.find(k) or is_ours(definition.files[k]))
    stem = f"{file_stem(definition.path.stem)}_xyangle".lower()
    ours = (path for path in sorted(workspace.folder.glob("*")) if is_ours(path) and path.is_file())
    named = [real(path) for path in ours if path.name.lower().startswith(stem)]
    unlisted = [path for path in named if path not in _siblings_files(workspace)]
    return list(dict.fromkeys([*(_listed_path(definition, key) for key in keys), *unlisted]))


def own_file(workspace: Workspace, suffix: str) -> Path:
    """The one that the DEF lists, or else a new one."""
    for key in workspace.definition.state_keys:
        name = workspace.definition.files[key]
        if is_ours(name) and name.lower().endswith(suffix):
            return _listed_path(workspace.definition, key)
    return _new_file(workspace, suffix)


def split_shared_state_file(workspace: Workspace) -> None:
    """A copy of the DEF with an AIR of its own keeps the states that go with that AIR.

    This DEF, and those that share its AIR, go on with a copy of our state file.
    """
    apart = [other for other in workspace.siblings if not workspace.shares_air(other)]
    shared = {real(path): other for other in apart for path in other.state_files}
    for path in shared.keys() & map(real, workspace.definition.state_files):
        blocks = workspace.blocks(path, STATES)
        if not blocks or (not is_ours(path) and workspace.outside_blocks(path).strip(SPACE)):
            continue
        copy = _new_file(workspace, path.suffix.lower())
        workspace.edit(copy, workspace.text(path))
        for block in blocks:
            workspace.record.put(replace(block.entry, file=workspace.file_name(copy)))
        for other in apart:
            _copy_entries(workspace, other, path)
        for definition in (workspace.definition, *workspace.siblings):
            if definition not in apart:
                _rewrite_lines(workspace, definition, path, copy)
        workspace.definition, *workspace.siblings = (
            parse_definition(workspace.text(definition.path), definition.path)
            for definition in (workspace.definition, *workspace.siblings)
        )


def is_listed(definition: Definition, path: Path) -> bool:
    return bool(_keys_of(definition, path))


def free_slot(workspace: Workspace, definition: Definition, *, ikemen_only: bool) -> str | None:
    """A key that is not there, or else one that has no value."""
    present = {line.key_value()[0] for line in _file_lines(workspace, definition)}
    keys = [*MUGEN_STATE_KEYS[1:], *(f"st{slot}" for slot in range(10, 1000) if ikemen_only)]
    free = [key for key in keys if key not in definition.files]
    return min(free, key=lambda key: (len(key), key in present), default=None)


def host_file(workspace: Workspace) -> Path:
    """The author's state file that takes our block when every slot is in use."""
    for key in reversed(MUGEN_STATE_KEYS):
        path = workspace.definition.find(key)
        if path and not is_zss(path) and real(path).is_relative_to(workspace.folder):
            return real(path)
    raise UserError(
        '"{path}" has no free slot from st0 to st9. Free one, or export to a folder.',
        path=workspace.definition.path,
    )


def list_in_every_language(workspace: Workspace, path: Path) -> None:
    """A game in Japanese reads [ja.Files] and nothing of [Files]."""
    for other in workspace.definition.localized:
        if is_listed(other, path) or not other.files:
            continue
        slot = free_slot(workspace, other, ikemen_only=is_zss(path))
        if slot is None or workspace.outside_blocks(path).strip(SPACE):
            raise UserError(
                '[{section}] in "{path}" cannot load the effect: it needs a free slot from st0 to '
                "st9 there and in [Files]. Free one, or export to a folder.",
                section=other.section,
                path=other.path,
            )
        add_line(workspace, other, slot, path)


def add_line(workspace: Workspace, definition: Definition, key: str, path: Path) -> None:
    text, lines = workspace.text(definition.path), _file_lines(workspace, definition)
    spans, new = line_spans(text), f"{key} = {path.name} ; XYangle format={FORMAT}"
    if empty := [line for line in lines if line.key_value()[0] == key]:
        # A second line with this key would be ignored, so this one is filled and remembered.
        start, end = spans[empty[0].number - 1]
        text = replaced(text, (start, end), [f"{new} was:{text[start:end]}"])
    else:
        after = [line for line in lines if line.key_value()[0].startswith("st")] or lines
        last = after[-1].number
        text = inserted(text, spans[last][0] if last < len(spans) else spans[-1][1], [new])
    workspace.edit(definition.path, text)


def remove_lines(workspace: Workspace, path: Path) -> None:
    """From copies of the DEF too: MUGEN refuses a state file that is missing or empty."""
    for definition in (workspace.definition, *workspace.siblings):
        _rewrite_lines(workspace, definition, path, None)


def _rewrite_lines(
    workspace: Workspace, definition: Definition, path: Path, new: Path | None
) -> None:
    for other in definition.localized:
        _rewrite_lines(workspace, other, path, new)
    keys = [key for key in _keys_of(definition, path) if key not in ("cmd", "stcommon")]
    text = workspace.text(definition.path)
    spans = line_spans(text)
    for line in reversed(_file_lines(workspace, definition)):
        key, value = line.key_value()
        if key in keys and unquoted(value or "") == definition.files[key]:
            start, end = spans[line.number - 1]
            former = _FORMER_LINE.search(text, start, end)
            if new:
                lines = [text[start:end].replace(definition.files[key], new.name, 1)]
            else:
                lines = [former[1]] if former else []
            text = replaced(text, (start, end), lines)
    workspace.edit(definition.path, text)


def _copy_entries(workspace: Workspace, other: Definition, states: Path) -> None:
    """The other DEF's AIR may be a copy that the record does not know yet."""
    air = other.find("anim")
    if air and is_listed(other, states):
        file, own = workspace.file_name(air), workspace.file_name(workspace.air_path)
        entries = workspace.record.entries(ACTIONS.name)
        wanted = {block.identity for block in workspace.blocks(states, STATES)}
        wanted -= {entry.identity for entry in entries if entry.file == file}
        for entry in entries:
            if entry.file == own and entry.identity in wanted:
                workspace.record.put(replace(entry, file=file))


def _new_file(workspace: Workspace, suffix: str) -> Path:
    """Never one that holds something: listing it would bring that back into the character."""
    stem, serials = file_stem(workspace.definition.path.stem), count(1)
    while True:
        serial = next(serials)
        name = f"{stem}_xyangle{serial if serial > 1 else ''}{suffix}"
        path = real(find_file(workspace.folder, name.encode()) or workspace.folder / name)
        if path not in _siblings_files(workspace) and not workspace.text(path).strip(SPACE):
            return path


def _siblings_files(workspace: Workspace) -> set[Path]:
    return {real(path) for other in workspace.siblings for path in other.state_files}


def _keys_of(definition: Definition, path: Path) -> list[str]:
    return [key for key in definition.state_keys if _listed_path(definition, key) == path]


def _listed_path(definition: Definition, key: str) -> Path:
    """A line counts even when its file has been deleted, so that the file comes back."""
    name = definition.files[key].replace("\\", "/").replace("\0", "")
    return real(definition.find(key) or definition.path.parent / name)


def _file_lines(workspace: Workspace, definition: Definition) -> list[Line]:
    files = first_section(sections(workspace.text(definition.path)), definition.section)
    return files.lines if files else []
