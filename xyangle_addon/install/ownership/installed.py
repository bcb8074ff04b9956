"""Finding the effects that a character holds."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ...hashing import digest
from ...messages import UserError
from ...mugen.text import encode, readable
from .blocks import Block
from .marks import Identity
from .pieces import ACTIONS, STARTERS, STATES
from .record import Origin
from .slots import is_listed, state_paths
from .splicing import line_number
from .workspace import Workspace, real

_MAX_NAME = 200


@dataclass(frozen=True)
class InstalledEffect:
    """What there is of one effect. An interrupted change can leave one block without the other."""

    name: str
    owner: str
    states: Block | None
    actions: Block | None
    starters: tuple[Block, ...] = ()
    """One for each move, in each language's file that has it."""

    @property
    def identity(self) -> Identity:
        return self.name, self.owner

    @property
    def blocks(self) -> list[Block]:
        return [block for block in (self.states, self.actions, *self.starters) if block]

    @property
    def is_there(self) -> bool:
        return any(block.is_there for block in self.blocks)

    @property
    def origin(self) -> Origin | None:
        return self.states.entry.origin if self.states else None

    @property
    def id(self) -> str:
        """The effect's ID in Blender. One that was installed without an ID goes by its name."""
        return (self.origin.id if self.origin else "") or self.name * self.is_there

    @property
    def state(self) -> int | None:
        return self.states.entry.numbers.get("state") if self.states else None


def effect_name(name: str) -> str:
    name = unicodedata.normalize("NFC", readable(name)).strip()
    if not 0 < len(name) <= _MAX_NAME:
        raise UserError("Give the effect a name of 1 to {limit} letters.", limit=_MAX_NAME)
    return name


def installed_names(workspace: Workspace) -> list[str]:
    """States in a file that the DEF does not list are left over from an install that was undone."""
    states = [b for b in _state_blocks(workspace) if is_listed(workspace.definition, b.path)]
    actions = [block for block in _unshared_actions(workspace) if block.is_there]
    return list(dict.fromkeys(block.name for block in states + actions))


def find_installed(workspace: Workspace, name: str) -> InstalledEffect:
    named = [block for block in _state_blocks(workspace) if block.name == name]
    listed = [block for block in named if is_listed(workspace.definition, block.path)]
    states = _only(workspace, listed or named[:1])
    known = [states] if states else [b for b in _unshared_actions(workspace) if b.name == name]
    identity = known[0].identity if known else (name, _new_owner(workspace))
    actions = [b for b in workspace.blocks(workspace.air_path, ACTIONS) if b.identity == identity]
    starters: dict[tuple[Path, Identity], list[Block]] = {}
    for path in every_state_file(workspace):
        for block in workspace.blocks(path, STARTERS):
            if (block.name, block.entry.owner.partition("-")[0]) == identity:
                starters.setdefault((path, block.identity), []).append(block)
    each = tuple(filter(None, (_only(workspace, blocks) for blocks in starters.values())))
    return InstalledEffect(*identity, states, _only(workspace, actions), each)


def every_state_file(workspace: Workspace) -> list[Path]:
    """Those that any language loads."""
    variants = workspace.definition.variants
    return list(dict.fromkeys(real(path) for each in variants for path in each.state_files))


def _state_blocks(workspace: Workspace) -> list[Block]:
    blocks = (block for path in state_paths(workspace) for block in workspace.blocks(path, STATES))
    return [block for block in blocks if block.is_there]


def _unshared_actions(workspace: Workspace) -> list[Block]:
    """The blocks of the AIR that are no other DEF's, this one's own first."""
    air, owner = workspace.air_path, _new_owner(workspace)
    blocks = workspace.blocks(air, ACTIONS)
    own = [block for block in blocks if block.entry.owner == owner]
    if len(own) == len(blocks) or not air.is_relative_to(workspace.folder):
        return own
    sharers = (other for other in workspace.siblings if workspace.shares_air(other))
    paths = {real(path) for other in sharers for path in other.state_files}
    taken = {block.identity for path in paths for block in workspace.blocks(path, STATES)}
    return own + [b for b in blocks if b.entry.owner != owner and b.identity not in taken]


def _new_owner(workspace: Workspace) -> str:
    """Later exports read it from the block of states, so renaming the DEF loses nothing."""
    place = f"{workspace.folder.name}/{workspace.definition.path.stem}"
    return digest([encode(unicodedata.normalize("NFC", place).lower())], 8)


def _only(workspace: Workspace, blocks: list[Block]) -> Block | None:
    if len(blocks) > 1:
        second = blocks[1]
        raise UserError(
            '"{path}", line {line}: this is a second block for "{name}". Delete one of them, or '
            "only its two XYangle marks to keep it as your own.",
            path=second.path,
            line=line_number(workspace.text(second.path), min(second.spans, default=(0, 0))[0]),
            name=second.name,
        )
    return blocks[0] if blocks else None
