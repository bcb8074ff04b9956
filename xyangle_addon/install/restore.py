"""Listing a character's backups, and putting its files back as they were before a change."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from ..hashing import digest
from ..messages import Message, UserError, listed
from ..mugen.definition import read_definition
from ..mugen.paths import reading
from ..mugen.text import read_text, split_lines
from .disk.backups import BACKUP_FOLDER, FORMAT, MANIFEST, SHARED_FOLDER
from .disk.lock import locked
from .disk.transaction import Change, commit, stamp
from .installer import Changed
from .ownership.workspace import real, refuse_outside_game

_FOLDER_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_\d+")
_CHUNK_BYTES = 1 << 22

Writer = Callable[[BinaryIO], object] | None
"""Writes a file's earlier contents. None stands for a file that was not there."""


@dataclass(frozen=True)
class BackupInfo:
    name: str
    label: Message


def backups_of(def_path: Path) -> list[BackupInfo]:
    """Returns the backups in the character's folder, the latest first."""
    return [BackupInfo(folder.name, _label(folder)) for folder in reversed(_folders(def_path))]


def restore(def_path: Path, name: str) -> Changed:
    """Undoes the change that made this backup, and all later ones. That is backed up in turn."""
    home = real(def_path.parent)
    with locked(home):
        folders = _folders(def_path)
        names = [folder.name for folder in folders]
        if name not in names:
            raise UserError(
                'There is no backup "{name}". The latest are: {names}.',
                name=name,
                names=listed(names[::-1]) or Message("none"),
            )
        writers: dict[Path, Writer] = {}
        notes: dict[Path, Message] = {}
        for folder in reversed(folders[names.index(name) :]):
            with _naming_damage(folder):
                for path, writer, note in _files(folder, def_path):
                    writers[path] = writer
                    notes.pop(path, None)
                    notes |= {path: note} if note else {}
        changes = [Change(p, write, stamp(p)) for p, write in writers.items() if write or stamp(p)]
        # The DEF must never list a file that is not there, whenever the process is killed.
        changes.sort(key=lambda change: (change.write is None, change.was is not None))
        for change in changes:
            refuse_outside_game(def_path, change.path)
        backup = commit(changes, home, "restore")
    changed = [change.path for change in changes]
    report = Message(
        'Restored {files} from the backup "{name}".',
        files=listed([path.name for path in changed]),
        name=name,
    )
    return Changed(changed, backup, report, list(notes.values()))


def _folders(def_path: Path) -> list[Path]:
    found = (real(def_path.parent) / BACKUP_FOLDER).glob("*")
    return sorted(path for path in found if _FOLDER_NAME.fullmatch(path.name) and path.is_dir())


def _manifest(folder: Path) -> dict[str, Any]:
    """Returns nothing for a backup of the first two releases, which wrote none."""
    manifest = dict(json.loads(read_text(folder / MANIFEST))) if stamp(folder / MANIFEST) else {}
    if manifest.get("format", 0) > FORMAT:
        raise UserError('"{path}" is from a newer XYangle. Update the add-on.', path=folder)
    return manifest


def _label(folder: Path) -> Message:
    day, time, _ = folder.name.split("_")
    values = {"time": f"{day} {time.replace('-', ':')}"}
    try:
        with _naming_damage(folder):
            manifest = _manifest(folder)
    except UserError:  # Restoring it says what is wrong.
        manifest = {}
    match manifest.get("action"), manifest.get("effect"):
        case "install", name:
            return Message('{time}, before exporting "{name}"', name=name, **values)
        case "remove", name:
            return Message('{time}, before removing "{name}"', name=name, **values)
        case "restore", _:
            return Message("{time}, before restoring", **values)
    return Message("{time}", **values)


@contextmanager
def _naming_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise UserError(
            'The backup "{path}" is damaged, so nothing was restored.', path=folder
        ) from error


def _files(folder: Path, def_path: Path) -> Iterator[tuple[Path, Writer, Message | None]]:
    """Yields each file of the backup, with a note if it cannot be restored exactly."""
    if not (manifest := _manifest(folder)):
        yield from _files_without_manifest(folder, def_path)
    for name, entry in manifest.get("files", {}).items():
        writer: Writer = None
        if "shared" in entry:
            writer = partial(_write_runs, folder, entry)
        elif entry:
            writer = partial(_write_copy, _inside(folder, entry["copy"]))
        yield real(folder.parent.parent / name), writer, None


def _files_without_manifest(
    folder: Path, def_path: Path
) -> Iterator[tuple[Path, Writer, Message | None]]:
    """Goes by the files' names. In place of a large SFF there may be a text that names a copy."""
    for copy in sorted(path for path in folder.rglob("*") if path.is_file()):
        name, note = copy.relative_to(folder), None
        if name.name.lower().endswith(".sff.txt"):
            earlier = split_lines(read_text(copy))[1].replace("\\", "/")
            name, copy = name.with_suffix(""), _inside(folder.parent, earlier)
            note = Message(
                'This backup has "{file}" only with other sprites of effects. Export the effects '
                "to the character again.",
                file=name.name,
            )
        path = folder.parent.parent / name
        if re.fullmatch(r"outside-\d+", name.parts[0]):
            definition = read_definition(def_path)
            used = filter(None, map(definition.find, definition.files))
            path = {real(each).name: each for each in used}[name.name]
        yield real(path), partial(_write_copy, copy), note


def _inside(folder: Path, name: str) -> Path:
    """Raises ValueError for a name that leads out of the folder."""
    return folder / real(folder / name).relative_to(real(folder))


def _write_copy(copy: Path, out: BinaryIO) -> None:
    with reading(copy) as stream:
        shutil.copyfileobj(stream, out, _CHUNK_BYTES)


def _write_runs(folder: Path, entry: dict[str, Any], out: BinaryIO) -> None:
    def written(shared: BinaryIO, own: BinaryIO) -> Iterator[bytes]:
        for is_shared, start, length in entry["runs"]:
            shared.seek(start if is_shared else 0)
            while chunk := (shared if is_shared else own).read(min(length, _CHUNK_BYTES)):
                length -= out.write(chunk)
                yield chunk

    with (
        _naming_damage(folder),
        reading(_inside(folder.parent / SHARED_FOLDER, entry["shared"])) as shared,
        reading(_inside(folder, entry["copy"])) as own,
    ):
        if digest(written(shared, own), 64) != entry["sha256"]:
            raise ValueError(entry["copy"])
