# mypy: disable-error-code="valid-type"
"""Saving what the engine view shows as an animated picture or a video."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ...messages import Message, UserError
from ...preview.movie import Movie, write_movie
from ...progress import part
from ..jobs import read_job, read_options, resolve_path
from ..operator import Job, Operator, Result, Steps
from .session import session_steps
from .settings import view_settings
from .video import write_video

_SUFFIXES = (".gif", ".png", ".mp4")


class _MovieSettings:
    filepath: StringProperty(name="File", subtype="FILE_PATH")
    width: IntProperty(
        name="Width", description="Of the picture, in pixels", default=480, min=16, max=3840
    )
    crop: BoolProperty(
        name="Close-Up",
        description="Show only the part of the screen that the effect uses",
        default=True,
    )


class WriteMovie(_MovieSettings, Job):
    bl_idname = "xyangle.write_movie"
    bl_label = "Save Movie"
    bl_description = "Save the effect as the game will draw it: a GIF, an animated PNG or an MP4"
    bl_options = {"INTERNAL"}

    def steps(self, context: Context) -> Steps:
        path = resolve_path(self.filepath)
        if path.suffix.lower() not in _SUFFIXES:
            raise UserError('"{path}" must end in .gif, .png or .mp4.', path=path)
        controls = view_settings(context).controls()
        session = yield from part(session_steps(context, read_job(context), controls), 0, 0.2)
        write = write_video if path.suffix.lower() == ".mp4" else write_movie
        yield from part(write(path, Movie([session.clip], self.width, crop=self.crop)), 0.2, 1)
        self.tell(Message('Saved "{path}".', path=path))


class SaveMovie(_MovieSettings, Operator):
    bl_idname = "xyangle.save_movie"
    bl_label = "Save Movie"
    bl_description = WriteMovie.bl_description
    bl_options = set()

    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.gif;*.png;*.mp4", options={"HIDDEN"})
    kind: EnumProperty(
        name="Format",
        items=[
            ("GIF", "GIF", "Plays almost anywhere. 30 frames a second and 255 colours", 0),
            ("PNG", "APNG", "An animated PNG, with every tick and every colour", 1),
            ("MP4", "MP4", "An H.264 video at 60 frames a second", 2),
        ],
    )

    def invoke(self, context: Context, event: Event) -> Result:
        self.filepath = self.filepath or bpy.path.clean_name(read_options(context.scene).name)
        self.check(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:
        """Gives the name the format's ending, so that the browser warns of the right file."""
        typed, ending = self.filepath, Path(self.filepath).suffix
        if typed and not typed.endswith(("/", "\\")):
            stem = typed.removesuffix(ending) if ending.lower() in _SUFFIXES else typed
            self.filepath = f"{stem}.{self.kind.lower()}"
        return bool(self.filepath != typed)

    def run(self, context: Context) -> None:
        operators: Any = bpy.ops
        operators.xyangle.write_movie(
            "INVOKE_DEFAULT", filepath=self.filepath, width=self.width, crop=self.crop
        )
