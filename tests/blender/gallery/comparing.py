"""An export beside Blender's own render of the whole screen, through Set Up Scene's camera."""

import bpy
import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.blender.settings import GUIDE
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

BOUND = 10
DARK, LIGHT, BLACK = (24, 26, 36), (200, 205, 215), (0, 0, 0)


def export():
    """As a user would: with everything selected, and the default settings."""
    scene = bpy.context.scene
    scene.frame_set(1)
    job = read_job(bpy.context, things=[thing for thing in scene.objects if not thing.get(GUIDE)])
    return finish(sample_steps(bpy.context, job)), job.options


def ticks_to_compare(effect, count=3):
    last = len(effect.frames) - 1
    return sorted({round(last * (2 * part + 1) / (2 * count)) for part in range(count)})


def blender_render(frame, path, glows, samples=32):
    scene = bpy.context.scene
    scene.render.film_transparent = True
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.render.image_settings.color_mode = "RGB" if glows else "RGBA"
    scene.render.filepath = str(path)
    for earlier in range(1, round(frame) + 1):
        scene.frame_set(earlier)
    bpy.ops.render.render(write_still=True)


def light_evenly():
    """What "their own colour" is, as a render."""
    world = bpy.context.scene.world = bpy.data.worlds.new("White")
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    for material in bpy.data.materials:
        if shader := material.node_tree and material.node_tree.nodes.get("Principled BSDF"):
            shader.inputs["Specular IOR Level"].default_value = 0


def laid_over(path, background):
    pixels = np.asarray(Image.open(path).convert("RGBA"), np.float32)
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + np.float32(background) * (1 - alpha)


def error(ours, theirs, background):
    """Where either shows something, after a blur of one screen pixel: the mean of the largest
    channel's error."""
    both = np.array([ours, theirs], np.float32) - np.float32(background)
    rows, columns = np.nonzero(np.abs(both).max(axis=(0, 3)) > 1)
    if not len(rows):
        return 0.0
    both = both[
        :, max(rows.min() - 4, 0) : rows.max() + 5, max(columns.min() - 4, 0) : columns.max() + 5
    ]
    both = gaussian_filter(both, (0, 1, 1, 0))
    shown = np.abs(both).max(axis=(0, 3)) > 2
    return float(np.abs(both[0] - both[1]).max(axis=2)[shown].mean()) if shown.any() else 0.0


def worst_error(effect, options, renders, glows, folder=None):
    """`renders` has a file for each tick to compare. The pairs are saved in `folder`."""
    clip, errors = play_effect(effect, options), []
    for background in [BLACK] if glows else [DARK, LIGHT]:
        rasteriser = Rasteriser(clip, background=background)
        for tick, path in renders.items():
            ours, theirs = rasteriser.render(tick), laid_over(path, background)
            errors.append(error(ours, theirs, background))
            if folder and errors[-1] == max(errors):
                pair = np.hstack([theirs.round().astype(np.uint8), ours])
                Image.fromarray(pair).save(folder / "pair.png", compress_level=1)
    return max(errors)
