"""An export beside the truth: what Blender would show with the stage behind the effect."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from xyangle_addon.blender.common.compat import compositor
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.blender.settings import GUIDE
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

BOUND = 10
GLOW_BOUND = 22
"""The engines cannot mix in linear light, so what glows or is translucent has more room."""
STAGES = {"black": (0, 0, 0), "navy": (20, 30, 70), "grey": (128,) * 3, "sky": (170, 205, 235)}
FEWEST_PIXELS = 50


def export(**source):
    """As a user would: with everything selected, and the default settings."""
    scene = bpy.context.scene
    scene.frame_set(scene.frame_start)
    job = read_job(bpy.context, objects=[thing for thing in scene.objects if not thing.get(GUIDE)])
    return finish(sample_steps(bpy.context, job.with_source(**source))), job.options


def ticks_to_compare(effect, count=3):
    """Returns ticks from all over the range that fall on whole frames."""
    whole = np.flatnonzero(effect.frames % 1 == 0)
    return sorted({int(whole[len(whole) * (2 * n + 1) // (2 * count)]) for n in range(count)})


def linear_render(frame, samples=8):
    """Returns Blender's render through the camera: linear, premultiplied, bottom row first."""
    scene = bpy.context.scene
    scene.render.film_transparent = True
    scene.eevee.taa_render_samples = samples
    if hasattr(scene, "cycles"):
        scene.cycles.samples, scene.cycles.film_transparent_glass = samples, True
    for earlier in range(scene.frame_start, round(frame) + 1):
        scene.frame_set(earlier)
    bpy.ops.render.render()
    with tempfile.TemporaryDirectory() as folder:
        scene.render.image_settings.file_format = "OPEN_EXR"
        scene.render.image_settings.color_mode = "RGBA"
        bpy.data.images["Render Result"].save_render(path := f"{folder}/render.exr")
        image = bpy.data.images.load(path)
        values = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(values)
        values = values.reshape(image.size[1], image.size[0], 4)
        bpy.data.images.remove(image)
    return values


def displayed(linear):
    """Applies the view transform to (height, width, 3). The result has its top row first."""
    scene = bpy.context.scene
    image = bpy.data.images.new("Linear", linear.shape[1], linear.shape[0], float_buffer=True)
    image.pixels.foreach_set(np.insert(linear, 3, 1, axis=2).astype(np.float32).ravel())
    scene.render.image_settings.file_format, scene.render.dither_intensity = "BMP", 0
    with tempfile.TemporaryDirectory() as folder:
        image.save_render(path := f"{folder}/shown.bmp")
        bpy.data.images.remove(image)
        with Image.open(path) as picture:
            return np.asarray(picture.convert("RGB"))


def linear_stages():
    """Returns the light that the view transform shows as each stage's colour."""
    wanted = np.float32([list(STAGES.values())])
    light = (wanted / 255) ** 2.2
    for _ in range(16):
        if np.abs((shown := displayed(light)) - wanted).max() == 0:
            break
        light *= ((wanted + 4) / (shown + 4.0)) ** 1.5
    return light[0]


def truths(frame, samples, part):
    """Returns Blender's picture on each stage. To save time, it renders only the `part` of the
    screen (left, top, right, bottom) if a small render shows nothing outside that."""
    scene, (left, top, right, bottom) = bpy.context.scene, part
    render, width, height = scene.render, scene.render.resolution_x, scene.render.resolution_y
    if render.engine == "CYCLES" and not render.use_compositing:
        render.resolution_percentage = 10
        rows, columns = np.nonzero(linear_render(frame, 4)[::-1].any(axis=2))
        render.resolution_percentage, render.use_border = 100, True
        render.border_min_x = min(left, columns.min(initial=width) * 10 - 20) / width
        render.border_max_x = max(right, columns.max(initial=0) * 10 + 30) / width
        render.border_max_y = 1 - min(top, rows.min(initial=height) * 10 - 20) / height
        render.border_min_y = 1 - max(bottom, rows.max(initial=0) * 10 + 30) / height
        render.use_border = render.border_min_x < render.border_max_x
    linear, render.use_border = linear_render(frame, samples)[::-1], False
    is_shown = linear.any(axis=2)
    shown = np.append(linear[is_shown], np.zeros((-is_shown.sum() % 512 + 512, 4)), axis=0)
    pictures = np.empty((len(STAGES), height, width, 3), np.uint8)
    for picture, stage, light in zip(pictures, STAGES.values(), linear_stages(), strict=True):
        mixed = (shown[:, :3] + (1 - shown[:, 3:]) * light).reshape(-1, 512, 3)
        picture[:] = stage
        picture[is_shown] = displayed(mixed[::-1]).reshape(-1, 3)[: is_shown.sum()]
    return pictures


def light_evenly():
    """Makes a render show what "their own colour" is."""
    world = bpy.context.scene.world = bpy.data.worlds.new("White")
    if bpy.app.version < (5, 0):
        world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    for material in bpy.data.materials:
        if shader := material.node_tree and material.node_tree.nodes.get("Principled BSDF"):
            shader.inputs["Specular IOR Level"].default_value = 0
    for obj in bpy.data.objects:
        obj.visible_diffuse = obj.visible_glossy = obj.visible_shadow = False


def error(ours, theirs, stage):
    """Returns the mean of the largest channel's error, where either shows something, after a blur
    of one screen pixel. Returns None if neither does."""
    both = np.array([ours, theirs], np.int16) - np.int16(stage)
    rows, columns = np.nonzero((np.abs(both) > 1).any(axis=(0, 3)))
    if not len(rows):
        return None
    top, left = max(rows.min() - 4, 0), max(columns.min() - 4, 0)
    both = both[:, top : rows.max() + 5, left : columns.max() + 5].astype(np.float32)
    both = gaussian_filter(both, (0, 1, 1, 0))
    shown = np.abs(both).max(axis=(0, 3)) > 2
    return float(np.abs(both[0] - both[1]).max(axis=2)[shown].mean()) if shown.any() else None


def worst_error(effect, options, ticks, samples=8, pair=None, played=None):
    """Returns the error of the worst tick, averaged over the stages, and saves its `pair`.

    `played(tick, stage)` is the game's picture, by default as the interpreter draws it.
    """
    clip, worst, most_shown = play_effect(effect, options), 0, 0
    scene, stages = bpy.context.scene, np.int16(list(STAGES.values()))[:, None, None]
    scene.render.use_compositing &= bool(compositor(scene))
    for tick in ticks:
        corners = clip.frames[tick].corners.reshape(-1, 2)
        part = np.int32([*corners.min(axis=0, initial=1e4), *corners.max(axis=0, initial=0)])
        theirs = truths(effect.frames[tick], samples, part)
        rows, columns = np.nonzero((theirs[::3] != stages[::3]).any(axis=(0, 3)))
        left, top = np.clip(
            [columns.min(initial=part[0]) - 8, rows.min(initial=part[1]) - 8], 0, None
        )
        right, bottom = columns.max(initial=part[2]) + 8, rows.max(initial=part[3]) + 8
        left, top, (right, bottom) = (
            int(left),
            int(top),
            np.minimum([right, bottom], theirs.shape[2:0:-1]).astype(int),
        )
        if right <= left or bottom <= top:
            continue
        theirs = theirs[:, top:bottom, left:right]
        ours = [
            played(tick, stage)[top:bottom, left:right]
            if played
            else Rasteriser(clip, (left, top, right, bottom), background=stage).render(tick)
            for stage in STAGES.values()
        ]
        errors = [e for e in map(error, ours, theirs, STAGES.values()) if e is not None]
        most_shown = max(most_shown, (np.abs(theirs - stages) > 8).any(axis=(0, 3)).sum())
        if errors and np.mean(errors) >= worst:
            worst = float(np.mean(errors))
            if pair:  # Blender's pictures are above, and the game's below.
                Path(pair).parent.mkdir(parents=True, exist_ok=True)
                sheet = np.vstack([np.hstack(row) for row in (theirs, ours)])
                Image.fromarray(sheet).save(pair, compress_level=1)
    assert most_shown >= FEWEST_PIXELS, "Blender's own render shows nothing."
    return worst
