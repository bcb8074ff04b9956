"""Encoding a movie as MP4 with Blender's own FFmpeg, through a scene made for the purpose."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...files import replacing
from ...messages import UserError
from ...mugen.engine import TICKS_PER_SECOND
from ...mugen.png import write_png
from ...preview.movie import Movie
from ...progress import Steps
from ..common.compat import set_media_type, strips_of


def write_video(path: Path, movie: Movie) -> Steps[None]:
    if not bpy.app.ffmpeg.supported:  # type: ignore[attr-defined]
        raise UserError("This Blender cannot write video. Save a GIF or an animated PNG.")
    with replacing(path) as stream, tempfile.TemporaryDirectory() as scratch:
        stills = [Path(scratch, f"{tick:06}.png") for tick in range(movie.ticks)]
        for tick, still in enumerate(stills):
            still.write_bytes(write_png(np.insert(movie.picture(tick), 3, 255, axis=2)))
            yield tick / movie.ticks
        video = Path(scratch, "video.mp4")
        scene = bpy.data.scenes.new("XYangle Video")
        try:
            _set_up(scene, stills, movie.size, video)
            bpy.ops.render.render(animation=True, scene=scene.name)
        except RuntimeError as error:
            raise UserError("Blender could not encode the video: {cause}", cause=error) from error
        finally:
            bpy.data.scenes.remove(scene)
        with video.open("rb") as encoded:
            shutil.copyfileobj(encoded, stream)


def _set_up(scene: Any, stills: list[Path], size: tuple[int, int], video: Path) -> None:
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.fps, render.filepath, render.dither_intensity = TICKS_PER_SECOND, str(video), 0
    scene.frame_start, scene.frame_end = 1, len(stills)
    with suppress(TypeError):  # A colour configuration may have no such view.
        scene.view_settings.view_transform = "Standard"
    set_media_type(render.image_settings, "VIDEO")
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format, render.ffmpeg.codec = "MPEG4", "H264"
    render.ffmpeg.constant_rate_factor = "HIGH"
    strips = strips_of(scene.sequence_editor_create())
    strip = strips.new_image("Effect", str(stills[0]), channel=1, frame_start=1)
    for still in stills[1:]:
        strip.elements.append(still.name)
