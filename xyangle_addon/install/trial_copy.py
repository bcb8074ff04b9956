"""A throwaway copy of a character, with an effect that starts itself over and over."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

from ..effect.model import Effect
from ..export.options import Ending, Options
from ..files import write_file, writing
from ..mugen.character import Character
from ..mugen.definition import first_section, read_definition
from ..mugen.sff.upgrade import write_upgraded
from ..mugen.sff.version1 import Sff1
from ..mugen.text import encode, read_text, sections, split_lines
from .installer import install
from .plan import Installed
from .slots import is_ours
from .splicing import appended, inserted, line_spans, replaced

DEF_NAME = "trial.def"
_COPIED_KEY = re.compile(r"cmd|cns|st[0-9]*|stcommon|sprite|anim|sound|ai|pal[0-9]+")
_HELPER_ID = 19_770_001
_PAUSE_TICKS = 20

_REPEATER = """\
[State -1, XYangle trial]
type = Helper
trigger1 = TeamSide = 1 && !IsHelper && RoundState < 3
trigger1 = NumHelper({id}) = 0 && GameTime % {pause} = 0
id = {id}
stateno = {state}
postype = p1
ownpal = 1
[State -1, XYangle trial]
type = AssertSpecial
trigger1 = 1
flag = TimerFreeze"""


def make_trial_copy(effect: Effect, options: Options, def_path: Path, folder: Path) -> Installed:
    """Fills an empty folder. The original is only read."""
    trial = _copy_character(Character(def_path), folder)
    options = replace(options, state=None, ending=Ending.NEVER)
    installed = install(effect, options, trial, overwrite_edits=True, back_up=False)
    lines = split_lines(_REPEATER.format(id=_HELPER_ID, pause=_PAUSE_TICKS, state=installed.state))
    commands = read_definition(trial).require("cmd")
    write_file(commands, encode(_first_in_every_tick(read_text(commands), lines)))
    return installed


def _copy_character(character: Character, folder: Path) -> Path:
    """Only the files that the DEF names, side by side, so that no path leads back out."""
    definition = character.definition
    definition.require("cmd")
    sff = character.sff
    copies: dict[Path, str] = {}
    names: dict[str, str | None] = {}
    for key in definition.files:
        if isinstance(sff, Sff1) and key.startswith("pal"):
            names[key] = None
        elif (source := definition.find(key)) and _COPIED_KEY.fullmatch(key):
            plain = re.sub(r"[^A-Za-z0-9._-]", "_", source.name)
            names[key] = copies.setdefault(source, f"{len(copies)}_{plain}")
        elif source:
            names[key] = source.as_posix()  # Ikemen's fx and fonts, which name further files.
        elif is_ours(definition.files[key]):
            names[key] = None
    for source, name in copies.items():
        if isinstance(sff, Sff1) and source == sff.path:
            with writing(folder / name), open(folder / name, "wb") as out:
                write_upgraded(sff, out, character.acts)
        else:
            with writing(folder / name):
                shutil.copyfile(source, folder / name)
    text = read_text(definition.path)
    files, spans = first_section(sections(text), "files"), line_spans(text)
    for line in reversed(files.lines if files else []):
        if (key := line.key_value()[0]) in names:
            text = replaced(
                text, spans[line.number - 1], [f"{key} = {names[key]}"] if names[key] else []
            )
    write_file(folder / DEF_NAME, encode(text))
    return folder / DEF_NAME


def _first_in_every_tick(text: str, lines: list[str]) -> str:
    """Ahead of the command file's own controllers, any of which may leave the state."""
    found = sections(text)
    for place, section in enumerate(found):
        if re.match(r"statedef ?-1\b", section.name):
            if place + 1 < len(found):
                return inserted(text, line_spans(text)[found[place + 1].line - 1][0], lines)
            return appended(text, lines)
    return appended(text, ["[Statedef -1]", *lines])
