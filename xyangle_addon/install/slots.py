"""The file that holds our states, and its `st` line in the DEF."""

import re
from itertools import count
from pathlib import Path

from ..messages import UserError
from ..mugen.definition import MUGEN_STATE_KEYS, Definition, first_section
from ..mugen.paths import find_file
from ..mugen.text import BLANKS, Line, encode, sections
from .marks import FORMAT, find_blocks, short_hash
from .splicing import inserted, line_spans, replaced
from .workspace import Workspace, real

_OUR_FILE = re.compile(r"_xyangle[0-9]*\.(cns|zss)$", re.IGNORECASE)
_FORMER_LINE = re.compile(r"; XYangle format=[0-9]+ was:(.*)")


def file_stem(name: str) -> str:
    """ASCII, since MUGEN opens files by the system's code page, and different for each name."""
    plain = re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_")[:40]
    return plain if plain == name else f"{plain}_{short_hash(encode(name), 6)}".lstrip("_")


def is_ours(path: Path | str) -> bool:
    return bool(_OUR_FILE.search(str(path)))


def is_zss(path: Path) -> bool:
    return path.suffix.lower() == ".zss"


def own_file(workspace: Workspace, suffix: str) -> Path:
    """The one that the DEF lists, or else a name that is nobody else's."""
    for key in workspace.definition.state_keys:
        name = workspace.definition.files[key]
        if is_ours(name) and name.lower().endswith(suffix):
            return _listed_path(workspace.definition, key)
    theirs = {real(path) for other in workspace.siblings for path in other.state_files}
    stem, serials = file_stem(workspace.definition.path.stem), count(1)
    while True:
        serial = next(serials)
        name = f"{stem}_xyangle{serial if serial > 1 else ''}{suffix}"
        path = real(find_file(workspace.folder, name.encode()) or workspace.folder / name)
        if path not in theirs and not outside_blocks(workspace, path).strip(BLANKS + "\r\n"):
            return path


def outside_blocks(workspace: Workspace, path: Path) -> str:
    text = workspace.text(path)
    edges = [0, *(at for block in find_blocks(text, path) for at in block.span), len(text)]
    return "\n".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def is_listed(definition: Definition, path: Path) -> bool:
    return bool(_keys_of(definition, path))


def free_slot(workspace: Workspace, *, ikemen_only: bool) -> str | None:
    """A key that is not there, or else one that has no value."""
    present = {line.key_value()[0] for line in _file_lines(workspace, workspace.definition)}
    keys = [*MUGEN_STATE_KEYS[1:], *(f"st{slot}" for slot in range(10, 1000) if ikemen_only)]
    free = [key for key in keys if key not in workspace.definition.files]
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


def add_line(workspace: Workspace, key: str, path: Path) -> None:
    definition = workspace.definition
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
        keys = _keys_of(definition, path)
        text = workspace.text(definition.path)
        spans = line_spans(text)
        for line in reversed(_file_lines(workspace, definition)):
            key, value = line.key_value()
            if key in keys and path.name.lower() in (value or "").lower():
                start, end = spans[line.number - 1]
                former = _FORMER_LINE.search(text, start, end)
                text = replaced(text, (start, end), [former[1]] if former else [])
        workspace.edit(definition.path, text)


def _keys_of(definition: Definition, path: Path) -> list[str]:
    return [key for key in definition.state_keys if _listed_path(definition, key) == path]


def _listed_path(definition: Definition, key: str) -> Path:
    """A line counts even when its file has been deleted, so that the file comes back."""
    name = definition.files[key].replace("\\", "/").replace("\0", "")
    return real(definition.find(key) or definition.path.parent / name)


def _file_lines(workspace: Workspace, definition: Definition) -> list[Line]:
    files = first_section(sections(workspace.text(definition.path)), "files")
    return files.lines if files else []
