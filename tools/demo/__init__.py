"""`build.py demo`, inside Blender: the examples as .blend, CNS, a character and a preview."""

import shutil
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from xyangle_addon.blender.examples import EXAMPLES
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import export_steps, finish, install_steps, sample_steps
from xyangle_addon.blender.settings import scene_settings
from xyangle_addon.geometry.arrays import Pixels
from xyangle_addon.preview.clip import Clip
from xyangle_addon.preview.movie import Movie, write_movie
from xyangle_addon.preview.playback import play_effect

from ..inside import PLANE_EXAMPLES, enable_addon, open_example
from .character import BUTTONS, SHOW_STATE, Move, write_character

FIRST_STATE = 7000
NUMBERS_EACH = 100
PREVIEWED, TILE = 4, 200


def stage(side: int) -> Pixels:
    """Returns a dusk sky over hills, so that the effects are seen on light and on dark."""
    down, across = np.indices((side, side)) / side
    sky = [
        np.interp(down, (0, 0.45, 0.75), stops)
        for stops in ((24, 80, 225), (32, 95, 170), (80, 160, 150))
    ]
    picture = np.dstack(sky)
    for height, waves, colour in ((0.7, 1, (70, 70, 115)), (0.8, 2, (38, 44, 72))):
        picture[down > height + 0.04 * np.sin(2 * np.pi * waves * across + waves)] = colour
    return np.asarray(picture, np.uint8)


def main(arguments: list[str]) -> None:
    enable_addon()
    folder = Path(arguments[0])
    moves = [
        Move(name, FIRST_STATE + index * NUMBERS_EACH, example.ticks)
        for index, (name, example) in enumerate(EXAMPLES.items())
    ]
    shutil.rmtree(folder / "gimbal", ignore_errors=True)
    definition = write_character(folder / "gimbal", moves)

    context = bpy.context
    clips: list[Clip] = []
    operators: Any = bpy.ops.xyangle  # type: ignore[attr-defined]
    assert context.preferences is not None
    context.preferences.filepaths.save_version = 0
    for move in moves:
        scene, collection = open_example(move.name)
        # Without a GPU, EEVEE takes seconds for each picture.
        scene.render.engine = "CYCLES"  # type: ignore[assignment]
        settings = scene_settings(scene)
        settings.source, settings.collection = "COLLECTION", collection
        operators.set_up_scene()
        operators.choose_character(filepath=str(definition))
        settings.self_contained, settings.find_free_state = True, False
        settings.state = settings.first_anim = settings.first_id = move.state
        settings.path = f"//{move.name}.cns"
        settings.character = f"//{definition.relative_to(folder).as_posix()}"
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{move.name}.blend"), compress=True)

        job = read_job(context)
        if move.name in PLANE_EXAMPLES:
            finish(export_steps(context, job, folder / f"{move.name}.cns"))
        export = finish(install_steps(context, job, definition)).export
        if len(clips) < PREVIEWED:
            clips.append(play_effect(finish(sample_steps(context, job)), job.options))
        print(f"{move.name}: {export.report}", *export.forms, *export.notes, sep="\n  ", flush=True)
    finish(write_movie(folder / "preview.gif", Movie(clips, PREVIEWED * TILE, stage(2 * TILE))))

    print(f"\nIn {folder}:")
    print("  CNS        ", *(f"{name}.cns" for name in PLANE_EXAMPLES))
    print("  Scenes     ", *(f"{move.name}.blend" for move in moves))
    print("  Preview     preview.gif")
    print("  Character   gimbal: copy it to the chars of a stock MUGEN 1.1, run `mugen gimbal kfm`")
    buttons = ", ".join(BUTTONS)
    print(f"              {buttons} play the first six; start (state {SHOW_STATE}) plays all.")
