"""Finding the effects that a character holds."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..messages import UserError
from ..mugen.text import encode, readable
from .errors import EditedByHand
from .marks import ACTIONS, STATES, Block, short_hash
from .slots import is_listed, own_file
from .splicing import line_number
from .workspace import Workspace, real

_MAX_NAME = 200


@dataclass(frozen=True)
class Resident:
    """What there is of one effect. An interrupted change can leave one block without the other."""

    name: str
    owner: str
    states: Block | None
    actions: Block | None


def effect_name(name: str) -> str:
    name = unicodedata.normalize("NFC", readable(name)).strip()
    if not 0 < len(name) <= _MAX_NAME:
        raise UserError("Give the effect a name of 1 to {limit} letters.", limit=_MAX_NAME)
    return name


def state_paths(workspace: Workspace) -> list[Path]:
    """The DEF's state files, and ours even where it does not list them."""
    ours = [own_file(workspace, suffix) for suffix in (".cns", ".zss")]
    return list(dict.fromkeys([*map(real, workspace.definition.state_files), *ours]))


def resident_names(workspace: Workspace) -> list[str]:
    names = [block.name for block in _state_blocks(workspace)]
    owner = _new_owner(workspace)
    actions = workspace.blocks(workspace.air_path, ACTIONS)
    return list(dict.fromkeys(names + [block.name for block in actions if block.owner == owner]))


def find_resident(workspace: Workspace, name: str) -> Resident:
    named = [block for block in _state_blocks(workspace) if block.name == name]
    listed = [block for block in named if is_listed(workspace.definition, block.path)]
    states = _only(workspace, listed or named[:1])
    owner = states.owner if states else _new_owner(workspace)
    blocks = workspace.blocks(workspace.air_path, ACTIONS)
    actions = [block for block in blocks if (block.name, block.owner) == (name, owner)]
    return Resident(name, owner, states, _only(workspace, actions))


def refuse_if_edited(workspace: Workspace, resident: Resident) -> None:
    for block in (resident.states, resident.actions):
        if block and block.is_edited:
            raise EditedByHand(
                '"{name}" was edited by hand in "{path}", below line {line}. Going on discards '
                "those edits; a backup keeps them.",
                name=resident.name,
                path=block.path,
                line=line_number(workspace.text(block.path), block.span[0]),
            )


def block_in(workspace: Workspace, path: Path, kind: str, resident: Resident) -> Block | None:
    """In the text as edited so far, since one file may hold both actions and states."""
    identity = resident.name, resident.owner
    return next((b for b in workspace.blocks(path, kind) if (b.name, b.owner) == identity), None)


def _state_blocks(workspace: Workspace) -> list[Block]:
    return [block for path in state_paths(workspace) for block in workspace.blocks(path, STATES)]


def _new_owner(workspace: Workspace) -> str:
    """Later exports read it from the block of states, so renaming the DEF loses nothing."""
    place = f"{workspace.folder.name}/{workspace.definition.path.stem}"
    return short_hash(encode(unicodedata.normalize("NFC", place).lower()), 8)


def _only(workspace: Workspace, blocks: list[Block]) -> Block | None:
    if len(blocks) > 1:
        raise UserError(
            '"{path}", line {line}: this is a second block for "{name}". Delete one of them, or '
            "only its two XYangle marks to keep it as your own.",
            path=blocks[1].path,
            line=line_number(workspace.text(blocks[1].path), blocks[1].span[0]),
            name=blocks[1].name,
        )
    return blocks[0] if blocks else None
