"""The cases that have a target, each beside what an author would use otherwise."""

from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import export_steps, finish, sample_steps
from xyangle_addon.export.options import Format
from xyangle_addon.geometry import euler
from xyangle_addon.geometry.frames import points_to_screen, rotation_to_screen

from .measure import Bench, duration, faster, growth, row, ten_times
from .scenes import add_dependencies, add_heavy_mesh, keyed_planes

context: Any = bpy.context


def frames() -> range:
    return range(context.scene.frame_start, context.scene.frame_end + 1)


def floor() -> None:
    scene = context.scene
    for frame in frames():
        scene.frame_set(frame)


def plain_script(folder: Path) -> None:
    scene, objects, lines = context.scene, context.selected_objects, []
    for frame in frames():
        scene.frame_set(frame)
        for obj in objects:
            x, y, z = obj.matrix_world.to_euler()
            lines.append(f"{obj.name},{frame},{x:.4f},{y:.4f},{z:.4f}\n")
    (folder / "plain.csv").write_text("".join(lines), encoding="utf-8")


def gltf(folder: Path) -> None:
    bpy.ops.export_scene.gltf(filepath=str(folder / "scene.glb"), use_selection=True)


def export_angles(folder: Path) -> None:
    job = read_job(context).with_options(format=Format.CSV)
    finish(export_steps(context, job, folder / "angles.csv"))


def export_effect(folder: Path) -> None:
    finish(export_steps(context, read_job(context).with_options(state=7000), folder / "effect.cns"))


def angles(bench: Bench) -> None:
    keyed_planes(64, 600)
    works = (partial(work, bench.folder) for work in (export_angles, gltf, plain_script))
    ours, theirs, plain, least = bench.seconds(*works, floor)
    case = "Angles only (CSV), 64 planes by 600 ticks"
    row(case, f"{ours / least:.2f}x the floor of {duration(least)}", "1.4x", ours <= 1.4 * least)
    faster("", ours, "glTF", theirs, 6)
    row("", f"glTF is {theirs / least:.1f}x the floor, the plain script {plain / least:.1f}x")


def fitted(bench: Bench) -> None:
    keyed_planes(64, 600)
    ours, theirs = bench.seconds(partial(export_effect, bench.folder), partial(gltf, bench.folder))
    faster("Fitted effect, checked and written, 64 by 600", ours, "glTF", theirs, 6)


def worst_difference() -> float:
    """Between the sampled sprites and plain stepping: matrix entries, and Blender units."""
    job = read_job(context)
    sprites = finish(sample_steps(context, job)).sprites
    objects = [context.scene.objects[sprite.name] for sprite in sprites]
    stepped = []
    for frame in frames():
        context.scene.frame_set(frame)
        stepped.append([np.array(obj.matrix_world) for obj in objects])
    worst = 0.0
    for sprite, world in zip(sprites, np.swapaxes(stepped, 0, 1), strict=True):
        turn = world[:, :3, :3] / np.linalg.norm(world[:, :3, :3], axis=1, keepdims=True)
        moved = sprite.position / job.source.pixels_per_unit - points_to_screen(world[:, :3, 3])
        worst = max(worst, abs(sprite.rotation - rotation_to_screen(turn)).max(), abs(moved).max())
    return worst


def heavy(bench: Bench) -> None:
    for mixed in (False, True):
        planes = keyed_planes(8, 300)
        if mixed:
            add_dependencies(planes)
        (alone,) = bench.seconds(floor)
        add_heavy_mesh()
        works = (export_angles, export_effect, plain_script, gltf)
        table, effect, plain, theirs = bench.seconds(*(partial(w, bench.folder) for w in works))
        kind = "with a rigid body, drivers and a constraint" if mixed else "keyed"
        faster(f"8 planes ({kind}) beside a heavy mesh, CSV", table, "the plain script", plain, 10)
        faster("", table, "glTF", theirs, 10)
        faster("The same as a fitted effect", effect, "glTF", theirs, 10)
        row("", f"the mesh makes stepping {bench.seconds(floor)[0] / alone:.0f}x slower")
        worst = worst_difference()
        row("", f"differs from plain stepping by {worst:.1e}", "float32 rounding", worst < 1e-5)


def convert(bench: Bench) -> None:
    from scipy.spatial.transform import Rotation

    triples = np.random.default_rng(0).uniform(-180, 180, (1_000_000, 3))
    ours, theirs = bench.seconds(
        lambda: euler.convert(triples, euler.Angles.XYZ, euler.Angles.YXY),
        lambda: Rotation.from_euler("XYZ", triples, degrees=True).as_euler("YXY", degrees=True),
    )
    faster("Converting 1,000,000 triples", ours, "SciPy", theirs, 1)


def scaling(bench: Bench) -> None:
    work = partial(export_effect, bench.folder)
    ten_times(bench, "ticks, from 20 planes by 360", lambda n: keyed_planes(20, 360 * n), work)
    ten_times(bench, "planes, from 20 by 360", lambda n: keyed_planes(20 * n, 360), work)


def memory(bench: Bench) -> None:
    keyed_planes(200, 3600)
    floor()
    megabytes = growth(partial(export_effect, bench.folder))
    row(
        "200 sprites by 3,600 ticks", f"{megabytes:.0f} MB above Blender", "500 MB", megabytes < 500
    )
