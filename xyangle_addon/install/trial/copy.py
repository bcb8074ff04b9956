"""A throwaway copy of a character, with an effect that starts itself over and over."""

import re
import shutil
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from ...effect.model import Effect
from ...export.options import Ending, Options
from ...files import write_file, writing
from ...mugen.definition import Definition, first_section, read_definition
from ...mugen.text import Section, encode, read_text, sections, split_lines, unquoted
from ..installer import install
from ..ownership.record import Origin
from ..ownership.slots import is_ours
from ..ownership.splicing import appended, inserted, line_spans, replaced
from ..plan import Installed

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
size.xscale = 1
size.yscale = 1
"""
_PERFORMER = """\
[State -1, XYangle trial]
type = ChangeState
trigger1 = TeamSide = 1 && !IsHelper && RoundState = 2 && Ctrl && StateType != A
trigger1 = NumHelper({state}) = 0 && Time >= {pause}
value = {move}
"""
_NO_TIME_LIMIT = """\
[State -1, XYangle trial]
type = AssertSpecial
trigger1 = 1
flag = TimerFreeze"""


def make_trial_copy(
    effect: Effect,
    options: Options,
    def_path: Path,
    folder: Path,
    origin: Origin | None = None,
    imported: Collection[str] = (),
) -> Installed:
    """Fills an empty folder with the character, and installs the effect there. The original is only
    read."""
    trial = _copy_character(read_definition(def_path), folder)
    ending = Ending.NEVER if options.move is None else options.ending
    options = replace(options, state=None, ending=ending)
    installed = install(
        effect,
        options,
        trial,
        origin=origin,
        overwrite=True,
        overwrite_edits=True,
        imported=imported,
        take_out_explods=True,
        back_up=False,
    )
    text = (_REPEATER if options.move is None else _PERFORMER) + _NO_TIME_LIMIT
    numbers = {"id": _HELPER_ID, "state": installed.state, "move": options.move}
    lines = split_lines(text.format(pause=_PAUSE_TICKS, **numbers))
    for commands in {each.find("cmd") for each in read_definition(trial).variants}:
        if commands:
            write_file(commands, encode(_first_in_every_tick(read_text(commands), lines)))
    return installed


def _copy_character(definition: Definition, folder: Path) -> Path:
    """Only the files that the DEF names, side by side, so that no path leads back out."""
    definition.require("cmd")
    definition.require("sprite")
    copies: dict[Path, str] = {}
    text = read_text(definition.path)
    for variant in definition.variants:
        names: dict[str, str | None] = {}
        for key, listed in variant.files.items():
            if (source := variant.find(key)) and _COPIED_KEY.fullmatch(key):
                plain = re.sub(r"[^A-Za-z0-9._-]", "_", source.name)
                names[key] = copies.setdefault(source, f"{len(copies)}_{plain}")
            elif is_ours(listed):
                names[key] = None
            else:
                # Ikemen's fx and fonts name further files, so they stay where they are.
                parts = listed.split(",") if key == "fx" else [listed]
                names[key] = ", ".join(_full_path(definition, part.strip()) for part in parts)
        text = _with_values(text, first_section(sections(text), variant.section), names)
    for section in reversed(sections(text)):
        if section.name.rpartition(".")[2] == "shaders":
            shaders = section.values().items()
            paths = {key: _shader_path(definition, unquoted(name)) for key, name in shaders}
            text = _with_values(text, section, paths)
    for source, name in copies.items():
        with writing(folder / name):
            shutil.copyfile(source, folder / name)
    write_file(folder / DEF_NAME, encode(text))
    return folder / DEF_NAME


def _full_path(definition: Definition, listed: str) -> str:
    found = definition.locate(listed)
    return found.as_posix() if found else listed


def _shader_path(definition: Definition, listed: str) -> str:
    """Under Vulkan, Ikemen adds ".spv" to the name, and that may be the only file there is."""
    compiled = None if definition.locate(listed) else definition.locate(f"{listed}.spv")
    return compiled.as_posix()[: -len(".spv")] if compiled else _full_path(definition, listed)


def _with_values(text: str, section: Section | None, values: Mapping[str, str | None]) -> str:
    """None takes a line out."""
    spans = line_spans(text)
    for line in reversed(section.lines if section else []):
        if (key := line.key_value()[0]) in values:
            lines = [f"{key} = {values[key]}"] if values[key] else []
            text = replaced(text, spans[line.number - 1], lines)
    return text


def _first_in_every_tick(text: str, lines: list[str]) -> str:
    """Ahead of the command file's own controllers, any of which may leave the state."""
    found = sections(text)
    for place, section in enumerate(found):
        if re.match(r"statedef ?-1\b", section.name):
            if place + 1 < len(found):
                return inserted(text, line_spans(text)[found[place + 1].line - 1][0], lines)
            return appended(text, lines)
    return appended(text, ["[Statedef -1]", *lines])
