"""A character's DEF file: its coordinate space, its versions and the files that it names."""

import os
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ..messages import UserError
from .paths import find_file
from .text import (
    Section,
    code_page_of,
    encode,
    leading_decimal,
    read_text,
    readable,
    sections,
    unquoted,
)

DEFAULT_LOCALCOORD = (320, 240)
MUGEN_STATE_KEYS = ("st", *(f"st{slot}" for slot in range(10)))
"""MUGEN ignores st10 and above without a word. Ikemen loads them."""
_STATE_KEY = re.compile(r"st([0-9]{0,9})")
_VERSION = re.compile(r"(0?1|2)(\.[0-9]*)?(?![0-9]|[ \t]*[,/-])")
"""MUGEN takes the date 01.04.14 for version 1.04."""
_MAX_FILES = 1000
_LOCALIZED_FILES = re.compile(r"[a-z]{2,3}(-[a-z]{2,4})?\.files")
_MAX_LANGUAGES = 200


@dataclass(frozen=True)
class Definition:
    path: Path
    name: str
    author: str
    localcoord: tuple[int, int]
    mugen_version: float
    """0 for a date or nothing, which mean a character from before MUGEN 1.0."""
    ikemen_version: str
    files: dict[str, str]
    """[Files] by lower-case key, without the keys that have no value."""
    default_palette: int = 1
    code_page: str = "utf-8"
    section: str = "files"
    """The lower-case title of the section that `files` comes from."""
    localized: tuple["Definition", ...] = ()
    """The character as other languages load it: [ja.Files] takes the place of all of [Files]."""
    _found: dict[str, Path | None] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @cached_property
    def game_folder(self) -> Path | None:
        return game_folder_of(self.path)

    @property
    def variants(self) -> tuple["Definition", ...]:
        """The definition as each language loads it."""
        return self, *self.localized

    @property
    def needs_ikemen(self) -> bool:
        """Whether it has an `ikemenversion`, or ZSS states, which MUGEN cannot load."""
        own = (self.find(key) for key in self.state_keys if key != "stcommon")
        names = [*(self.files[key] for key in self.state_keys), *map(str, filter(None, own))]
        return bool(self.ikemen_version) or any(name.lower().endswith(".zss") for name in names)

    def find(self, key: str) -> Path | None:
        """Looks where the engines do: beside the DEF, in the game's folder, then in its data."""
        if key not in self._found:
            self._found[key] = self._search(key)
        return self._found[key]

    def locate(self, listed: str) -> Path | None:
        """Finds a file by its name as the DEF writes it, for sections other than [Files]."""
        return self._first_of([encode(listed)])

    def _search(self, key: str) -> Path | None:
        name = encode(self.files.get(key, ""))
        # Ikemen takes "common1.cns.zss" for a state file that is listed as "common1.cns".
        return self._first_of([name, name + b".zss"] if name and key.startswith("st") else [name])

    def _first_of(self, names: list[bytes]) -> Path | None:
        folders = [self.path.parent]
        if self.game_folder:
            folders += [self.game_folder, self.game_folder / "data"]
        found = (find_file(folder, name) for name in names for folder in folders)
        return next(filter(None, found), None)

    def require(self, key: str) -> Path:
        if key not in self.files:
            raise UserError(
                '"{path}" has no "{key} = ..." line under [Files]. Add one.',
                path=self.path,
                key=key,
            )
        if found := self.find(key):
            return found
        raise UserError(
            '"{path}" says "{key} = {name}", but there is no such file. Correct that line.',
            path=self.path,
            key=key,
            name=readable(self.files[key], self.code_page),
        )

    @property
    def state_keys(self) -> list[str]:
        """The keys of files that hold states, in the order that they load."""
        slots = {
            key: int(match[1] or -1) for key in self.files if (match := _STATE_KEY.fullmatch(key))
        }
        last = [key for key in ("cmd", "stcommon") if key in self.files]
        return sorted(slots, key=slots.__getitem__) + last

    @property
    def state_files(self) -> list[Path]:
        return list(dict.fromkeys(filter(None, map(self.find, self.state_keys))))

    @property
    def missing_state_files(self) -> list[str]:
        """The state files that are not found, except the common one, which is the engine's."""
        keys = (key for key in self.state_keys if key != "stcommon")
        return [readable(self.files[key], self.code_page) for key in keys if not self.find(key)]


def game_folder_of(def_path: Path) -> Path | None:
    """Returns the folder that holds `chars`, if the character is in one."""
    parents = Path(os.path.abspath(def_path)).parents
    return next((up.parent for up in parents if up.name.lower() == "chars"), None)


def read_definition(path: Path) -> Definition:
    return parse_definition(read_text(path), path)


def parse_definition(text: str, path: Path) -> Definition:
    found = sections(text)
    info = (first_section(found, "info") or Section("", 0)).values()
    files = _files(first_section(found, "files"), path)
    if not files.keys() & {"sprite", "anim", "cns", "st", "cmd"}:
        raise UserError(
            '"{path}" is not the DEF of a character: it has no [Files] that names sprites or '
            "states. Choose the DEF that select.def lists.",
            path=path,
        )
    code_page = code_page_of(text)
    version = _VERSION.match(unquoted(info.get("mugenversion", "")))
    definition = Definition(
        path=path,
        name=readable(unquoted(info.get("name", "")), code_page),
        author=readable(unquoted(info.get("author", "")), code_page),
        localcoord=_localcoord(info.get("localcoord", ""), path),
        mugen_version=float(version[0]) if version else 0.0,
        ikemen_version=readable(unquoted(info.get("ikemenversion", ""))),
        files=files,
        default_palette=int(leading_decimal(info.get("pal.defaults", ""), 1)),
        code_page=code_page,
    )
    titles = dict.fromkeys(each.name for each in found if _LOCALIZED_FILES.fullmatch(each.name))
    localized = (
        replace(definition, section=title, files=_files(first_section(found, title), path))
        for title in list(titles)[:_MAX_LANGUAGES]
    )
    return replace(definition, localized=tuple(localized))


def _files(section: Section | None, path: Path) -> dict[str, str]:
    listed = section.values() if section else {}
    files = {key: name for key, value in listed.items() if (name := unquoted(value))}
    if len(files) > _MAX_FILES:
        raise UserError('"{path}" names more than {limit} files.', path=path, limit=_MAX_FILES)
    return files


def first_section(found: list[Section], name: str) -> Section | None:
    """Returns the first section of this name, as the engines ignore a repeated one."""
    return next((section for section in found if section.name == name), None)


def _localcoord(value: str, path: Path) -> tuple[int, int]:
    if not value:
        return DEFAULT_LOCALCOORD
    first, _, second = value.partition(",")
    width = int(leading_decimal(first))
    if not 1 <= width <= 100_000:
        raise UserError(
            '"{path}" says "localcoord = {value}". Write a width and a height, such as 320,240.',
            path=path,
            value=readable(value[:40]),
        )
    height = int(leading_decimal(second))
    return width, height if 1 <= height <= 100_000 else max(1, width * 3 // 4)
