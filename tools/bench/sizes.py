"""How much smaller fitted code is than a controller for each sprite and tick."""

from statistics import geometric_mean

import bpy
import numpy as np

from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.effect.model import Blend, Sprite
from xyangle_addon.export.build import build
from xyangle_addon.geometry.euler import Angles, from_matrix
from xyangle_addon.geometry.projection import shrink
from xyangle_addon.mugen.engine import FULL_ALPHA

from ..inside import PLANE_EXAMPLES, open_example
from .measure import Bench, row
from .scenes import keyed_planes

KEYED_SCENES = 3
TARGET = 10


def bytes_at_a_controller_a_tick(sprite: Sprite, focal_length: float) -> int:
    """A lean rival: plain numbers, only what changes, no comments and no run-time depth terms."""
    near = shrink(sprite.position[:, 2:], focal_length)
    angles = from_matrix(sprite.rotation, Angles.XYZ).round(2)
    tracks = {
        "postype = p1\r\npos": (sprite.position[:, :2] * near).round(2),
        "scale": (sprite.scale * near).round(3),
        "sprpriority": -sprite.position[:, 2:].round(),
        **dict(zip(Angles.XYZ.names, angles.T[..., None], strict=True)),
    }
    tracks = {key: track for key, track in tracks.items() if (track != track[0]).any()}
    if sprite.blend is not Blend.NORMAL or (sprite.opacity < 1).any():
        source = (sprite.opacity * FULL_ALPHA).round()
        tracks["trans = addalpha\r\nalpha"] = np.column_stack([source, FULL_ALPHA - source])
    return sum(
        len(f"[State 0]\r\ntype = ModifyExplod\r\ntrigger1 = Time = {tick}\r\nid = 7000\r\n\r\n")
        + sum(
            len(f"{key} = {', '.join(f'{value:g}' for value in track[tick])}\r\n")
            for key, track in tracks.items()
        )
        for tick in np.flatnonzero(sprite.visible)
    )


def ratio(case: str) -> float:
    job = read_job(bpy.context).with_options(state=7000)
    effect = finish(sample_steps(bpy.context, job))
    ours = len(build(effect, job.options).data)
    theirs = sum(bytes_at_a_controller_a_tick(s, job.options.focal_length) for s in effect.sprites)
    measured = f"{theirs / ours:.1f}x smaller ({ours / 1000:.0f} kB, {theirs / 1000:.0f} kB)"
    row(f"Size of {case}", measured, "never larger", ours <= theirs)
    return theirs / ours


def size(_: Bench) -> None:
    ratios = []
    for name in PLANE_EXAMPLES:
        open_example(name)
        ratios.append(ratio(f"the {name} example"))
    for seed in range(KEYED_SCENES):
        keyed_planes(48, 480, seed)
        ratios.append(ratio(f"48 keyed planes by 480 ticks, seed {seed}"))
    mean = geometric_mean(ratios)
    row("Size, geometric mean", f"{mean:.1f}x smaller", f"{TARGET}x", mean >= TARGET)
