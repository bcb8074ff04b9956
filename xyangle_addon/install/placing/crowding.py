"""Whether an effect and another of the character's fit on screen together."""

from ...export.build import Export
from ...export.options import Options
from ...messages import Message
from ...mugen.engine import MAX_EXPLODS, Engine
from ..ownership.installed import InstalledEffect
from ..ownership.pieces import STATES
from ..ownership.slots import is_listed, state_paths
from ..ownership.workspace import Workspace


def crowding_notes(
    workspace: Workspace, installed: InstalledEffect, export: Export, options: Options
) -> list[Message]:
    if options.target is Engine.IKEMEN or workspace.definition.needs_ikemen:
        return []
    others = [
        (block.entry.numbers.get("explods", 0), block.name)
        for path in state_paths(workspace)
        if is_listed(workspace.definition, path)
        for block in workspace.blocks(path, STATES)
        if block.identity != installed.identity
    ]
    explods, other = max(others, default=(0, ""))
    if not explods or explods + export.explods <= MAX_EXPLODS:
        return []
    return [
        Message(
            '"{name}" and "{other}" together take up to {count} Explods, and MUGEN draws {limit}. '
            "If they play at the same time, some sprites will be missing. Use fewer in one.",
            name=installed.name,
            other=other,
            count=explods + export.explods,
            limit=MAX_EXPLODS,
        )
    ]
