"""Exports that render, beside Render Animation with the same engine and samples."""

import io
import shutil
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.render.cache import cache_folder
from xyangle_addon.blender.export.run import finish, install_steps, sample_steps

from ..demo.character import write_character
from . import rendered_scenes as scenes
from .interfaces import export_command, operator
from .measure import Bench, duration, faster, row, stopwatch, ten_times
from .rendered_scenes import confetti, pebble, prism, seals

FRAMES, LIVE_TICKS = 30, 60
TUNED = (
    *((scenes.pebble, 60), (scenes.meteor, 24), (scenes.whirlwind, 60), (scenes.backdrop, 24)),
    *((scenes.bloom, 24), (scenes.halo, 60), (scenes.embers, 60), (scenes.ribbon, 24)),
)
UNTUNED = ((scenes.flame, 24), (scenes.totem, 60), (scenes.shockwave, 24))

context: Any = bpy.context


def choose_all(bench: Bench) -> Path:
    """Selects everything, and gives a new character to export it to."""
    for obj in context.scene.objects:
        obj.select_set(obj.type == "MESH" and not obj.hide_select)
    original, copy = bench.folder / "original", bench.folder / "character"
    if not original.exists():
        write_character(original)
    shutil.rmtree(copy, ignore_errors=True)
    (definition,) = Path(shutil.copytree(original, copy)).glob("*.def")
    context.scene.xyangle.character = str(definition)
    context.scene.xyangle.effect_name = "bench"
    return definition


def install(definition: Path) -> None:
    finish(install_steps(context, read_job(context, installing=True), definition))


def first_export(bench: Bench) -> Path:
    shutil.rmtree(cache_folder(), ignore_errors=True)
    install(definition := choose_all(bench))
    return definition


def render_animation(bench: Bench) -> float:
    """Once only, as it takes far the longest."""
    context.scene.render.filepath = str(bench.folder / "frames" / "f")
    return stopwatch(partial(bpy.ops.render.render, animation=True))


def trimmed_png_bytes(bench: Bench) -> int:
    from PIL import Image

    stored = io.BytesIO()
    for path in (bench.folder / "frames").iterdir():
        with Image.open(path) as picture:
            picture.crop(picture.getbbox()).save(stored, "PNG")
    return stored.tell()


def frames(bench: Bench) -> None:
    ratios = [_against_render_animation(bench, *scene) for scene in TUNED]
    mean = statistics.geometric_mean(ratios)
    row(f"Geometric mean of those {len(ratios)}", f"{mean:.1f}x", "10x", mean >= 10)


def untuned(bench: Bench) -> None:
    for scene in UNTUNED:
        _against_render_animation(bench, *scene)


def _against_render_animation(bench: Bench, build: Callable[[int], None], rate: int) -> float:
    build(FRAMES)
    context.scene.render.fps = rate
    (ours,), theirs = bench.seconds(partial(first_export, bench)), render_animation(bench)
    case = f"First export with Frames: {build.__name__}, {FRAMES} frames at {rate} fps"
    faster(case, ours, "Render Animation", theirs, 5)
    return theirs / ours


def after_a_change(export: Callable[[], object]) -> None:
    context.scene.xyangle.first_id += 1
    export()


def live(bench: Bench) -> None:
    for build in (prism, seals):
        build(LIVE_TICKS)
        theirs, (ours,) = render_animation(bench), bench.seconds(partial(first_export, bench))
        case = f"First export, Live: {build.__name__}, {LIVE_TICKS} ticks"
        faster(case, ours, "Render Animation", theirs, 20)

        empty = choose_all(bench).with_suffix(".sff").stat().st_size
        definition = first_export(bench)
        added = definition.with_suffix(".sff").stat().st_size - empty
        ratio = trimmed_png_bytes(bench) / added
        row("Its sprites", f"{ratio:.0f}x smaller than trimmed PNG frames", "20x", ratio >= 20)

        exports = (partial(install, definition), partial(operator, "export_to_character"))
        again, clicked = bench.seconds(*(partial(after_a_change, each) for each in exports))
        faster("Again, after a change of the first ID", again, "Render Animation", theirs, 20)
        faster("The same from the panel", clicked, "Render Animation", theirs, 20)
        command = partial(export_command(bench), "--into", definition)
        command()
        (restarted,) = bench.seconds(command)
        faster("The same in a new Blender", restarted, "Render Animation", theirs, 20)

    sprites = finish(sample_steps(context, read_job(context))).sprites
    seals(LIVE_TICKS, [sprite.art.cels[0].pixels for sprite in sprites])
    (plain,) = bench.seconds(partial(after_a_change, partial(install, first_export(bench))))
    measured = f"{again / plain:.2f}x the time with plain images ({duration(plain)})"
    row("Again: seals", measured, "2x", again < 2 * plain)


def growing(bench: Bench) -> None:
    cases = {
        "faces of a Live solid, from 9": lambda times: prism(LIVE_TICKS, 9 * times - 2),
        "ticks of Frames, from 3": lambda times: pebble(3 * times),
        "particles, from 9": lambda times: confetti(LIVE_TICKS, 9 * times),
    }
    for case, build in cases.items():
        ten_times(bench, case, build, partial(first_export, bench))
