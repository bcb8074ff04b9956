"""The moves that start an effect, and what the character's files say about them."""

from contextlib import suppress
from pathlib import Path

import bpy

from ...install.disk.transaction import Stamp, stamp
from ...install.ownership.opening import open_character
from ...install.placing.moves import Move, moves_of
from ...messages import UserError
from .effect import NO_MOVE, EffectSettings, MoveSettings
from .effect_list import effects_of
from .paths import character_path

_latest: dict[Path, tuple[dict[Path, Stamp], dict[int, Move]]] = {}
"""The moves of one character, with the stamps of the files that they were read from."""


def move_rows(effect: EffectSettings) -> list[MoveSettings]:
    """Returns the effect's moves. The first, which the scene shows, is the effect itself."""
    return [] if effect.move == NO_MOVE else [effect, *effect.more_moves]


def character_moves(scene: bpy.types.Scene) -> dict[int, Move]:
    """Reads them only when a file has changed, as the panel asks on every redraw."""
    path = character_path(scene)
    if path not in _latest or any(stamp(f) != was for f, was in _latest[path][0].items()):
        workspace = open_character(path)
        files = (path, workspace.air_path, *workspace.definition.state_files)
        _latest.clear()
        _latest[path] = {f: stamp(f) for f in files}, moves_of(workspace, workspace.definition)
    return _latest[path][1]


def known_move(scene: bpy.types.Scene, number: int) -> Move | None:
    """Returns None if the character cannot be read. An export then says why."""
    with suppress(UserError):
        return character_moves(scene).get(number)
    return None


def follow_retiming() -> None:
    """Keeps each time on its animation element, after the author has changed the AIR."""
    scene = bpy.context.scene
    if not (scene and scene.is_property_set("xyangle")):
        return
    for row in (row for effect in effects_of(scene) for row in move_rows(effect)):
        if move := known_move(scene, row.move):
            *was, element = row.element
            if was == [row.move, row.start_time] and 0 < element <= len(move.elements):
                row.start_time = move.elements[element - 1]
            row.element = row.move, row.start_time, move.element_beginning(row.start_time)
