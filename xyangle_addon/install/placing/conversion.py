"""What must go with turning a character's SFF 1 into an SFF 2, for it to look the same."""

import re
from itertools import takewhile
from pathlib import Path

from ...geometry.arrays import Pixels
from ...messages import Message, UserError
from ...mugen.cns import is_zss
from ...mugen.definition import Definition
from ...mugen.sff.reader import read_acts
from ...mugen.text import Section, sections
from ..ownership.splicing import inserted, line_spans
from ..ownership.workspace import Workspace, real

_FIRST_STATE_OF_A_ROUND = re.compile(r"statedef ?5900(?![0-9])")
_WEAR_CHOSEN_PALETTE = [
    "[State 5900, Palette] ; With SFF 2, MUGEN wears the chosen palette only when told to.",
    "type = RemapPal",
    "trigger1 = 1",
    "source = 1,1",
    "dest = 1,PalNo",
]


def prepare_conversion(workspace: Workspace) -> tuple[dict[int, Pixels], list[Message]]:
    """Plans the edits to the states. Returns the player's palettes, and what to tell the author."""
    sff, acts = workspace.sff.path, read_acts(workspace.definition)
    loaded = (each for d in (workspace.definition, *workspace.siblings) for each in d.variants)
    sharers = [each for each in loaded if (own := each.find("sprite")) and real(own) == sff]
    for other in sharers:
        if _colours(read_acts(other)) != _colours(acts):
            raise UserError(
                '"{other}" uses "{file}" with other palettes, and an SFF 2 holds only one set. '
                "Give that DEF its own copy of the file, then convert.",
                other=other.path.name,
                file=sff.name,
            )
    notes = [Message('Converted "{file}" to SFF 2, which needs MUGEN 1.1.', file=sff.name)]
    if acts:
        notes.append(Message("The palettes are now in the SFF. The ACT files are no longer read."))
    if acts.keys() - {1}:
        for path in _own_state_files(workspace, sharers):
            if _add_remap(workspace, path):
                notes.append(
                    Message(
                        'State 5900 in "{file}" got a RemapPal, which SFF 2 needs for palettes.',
                        file=path.name,
                    )
                )
    return acts, notes


def _colours(acts: dict[int, Pixels]) -> dict[int, bytes]:
    return {number: palette.tobytes() for number, palette in acts.items()}


def _own_state_files(workspace: Workspace, definitions: list[Definition]) -> list[Path]:
    """MUGEN's own common states have the RemapPal, and Ikemen needs none."""
    paths = dict.fromkeys(real(path) for each in definitions for path in each.state_files)
    game = workspace.definition.game_folder
    engines = real(game / "data" / "common1.cns") if game else None
    return [path for path in paths if path != engines and not is_zss(path)]


def _add_remap(workspace: Workspace, path: Path) -> bool:
    text = workspace.text(path)
    found = sections(text)
    for place, section in enumerate(found):
        if _FIRST_STATE_OF_A_ROUND.match(section.name):
            controllers = list(takewhile(_is_controller, found[place + 1 :]))
            if controllers and not any(map(_wears_chosen_palette, controllers)):
                at = line_spans(text)[controllers[0].line - 1][0]
                workspace.edit(path, inserted(text, at, _WEAR_CHOSEN_PALETTE))
                return True
    return False


def _is_controller(section: Section) -> bool:
    return section.name.startswith("state") and not section.name.startswith("statedef")


def _wears_chosen_palette(controller: Section) -> bool:
    values = {key: "".join(value.lower().split()) for key, value in controller.values().items()}
    wanted = {"type": "remappal", "trigger1": "1", "source": "1,1", "dest": "1,palno"}
    return wanted.items() <= values.items() and "triggerall" not in values
