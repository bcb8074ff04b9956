"""Following an effect that was renamed in Blender since it was installed."""

from dataclasses import replace

from ...messages import UserError
from ..errors import IsCopy
from .installed import InstalledEffect, find_installed, installed_names
from .marks import renamed
from .record import Origin
from .workspace import Workspace


def earlier_install(workspace: Workspace, name: str, origin: Origin | None) -> InstalledEffect:
    """Returns the install that has the effect's ID, under any name, or else the one of this name.

    An author may also choose other objects and type a new name to make a second effect. So under
    another name, the ID counts only if the objects agree.
    """
    named = find_installed(workspace, name)
    if not origin or not origin.id or named.id == origin.id:
        return named
    for other in (find_installed(workspace, each) for each in installed_names(workspace)):
        if other.id == origin.id and other.origin and origin.has_same_objects(other.origin):
            return other
    return named


def refuse_if_copy(installed: InstalledEffect, name: str, origin: Origin | None) -> None:
    """Raises if it came from another copy of the scene. Without an ID in the record that is not
    known, and only a new name is asked about."""
    if not origin or not (former := installed.origin) or installed.id != origin.id:
        return
    if origin.copy != former.copy if former.id else installed.name != name:
        raise IsCopy(
            'The character\'s effect "{name}" may come from another copy of this scene, and this '
            "one would take its place. To keep both, they need different names.",
            name=installed.name,
        )


def rename(workspace: Workspace, old: InstalledEffect, name: str) -> InstalledEffect:
    """Puts the new name in its marks and the record, so that it keeps its numbers and sprites."""
    if find_installed(workspace, name).is_there:
        raise UserError(
            'This effect is installed as "{former}", and the character has another named "{name}". '
            "Remove one of them first, or choose another name.",
            former=old.name,
            name=name,
        )
    for block in filter(None, (old.actions, old.states, *old.starters)):
        path = block.path
        workspace.edit(
            path, renamed(workspace.text(path), block.entry.kind, path, block.identity, name)
        )
        workspace.record.drop(block.entry)
        workspace.record.put(replace(block.entry, name=name))
    return find_installed(workspace, name)
