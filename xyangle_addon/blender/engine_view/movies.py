"""Saving what the engine view shows as an animated picture or a video."""

from pathlib import Path

import bpy
from bpy.types import Context, Event

from ...messages import Message, UserError
from ...preview.movie import Movie, write_movie
from ...progress import Steps, part
from ..common.operator import BrowsingOperator, Result
from ..common.properties import (
    RELATIVE_PATH,
    BoolProperty,
    EnumProperty,
    IntProperty,
    StringProperty,
)
from ..common.registry import Registry
from ..export.job import read_job
from ..settings.options import read_options
from ..settings.paths import resolve_path
from .settings import view_settings
from .video import write_video
from .view import new_view

_SUFFIXES = (".gif", ".png", ".mp4")


class XYANGLE_OT_save_movie(BrowsingOperator):
    bl_idname = "xyangle.save_movie"
    bl_label = "Save Movie"
    bl_description = "Save the effect as the game will draw it: a GIF, an animated PNG or an MP4"
    bl_options = set()

    check_existing: bool = BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: str = StringProperty(default="*.gif;*.png;*.mp4", options={"HIDDEN"})
    kind: str = EnumProperty(
        name="Format",
        items=[
            ("GIF", "GIF", "Plays almost anywhere. 30 frames a second and 255 colours", 0),
            ("PNG", "APNG", "An animated PNG, with every tick and every colour", 1),
            ("MP4", "MP4", "An H.264 video at 60 frames a second", 2),
        ],
    )
    filepath: str = StringProperty(name="File", subtype="FILE_PATH", options=RELATIVE_PATH)
    width: int = IntProperty(
        name="Width", description="Of the picture, in pixels", default=480, min=16, max=3840
    )
    crop: bool = BoolProperty(
        name="Close-Up",
        description="Show only the part of the screen that the effect uses",
        default=True,
    )

    def invoke(self, context: Context, event: Event) -> Result:
        assert context.scene is not None
        self.filepath = self.filepath or bpy.path.clean_name(read_options(context.scene).name)
        self._ending = ""
        self.check(context)
        return self.browse(context)

    def check(self, context: Context) -> bool:
        """Keeps the format and the name's ending in step, whichever of them was changed."""
        typed, ending = self.filepath, Path(self.filepath).suffix
        if not typed or typed.endswith(("/", "\\")):
            return False
        if ending.lower() not in _SUFFIXES:
            ending = ""
        elif ending.lower() != getattr(self, "_ending", ""):
            self.kind = ending[1:].upper()
        self._ending = f".{self.kind.lower()}"
        if ending.lower() != self._ending:
            self.filepath = typed.removesuffix(ending) + self._ending
        return bool(self.filepath != typed)

    def steps(self, context: Context) -> Steps[None]:
        path = resolve_path(self.filepath)
        if path.suffix.lower() not in _SUFFIXES:
            raise UserError('"{path}" must end in .gif, .png or .mp4.', path=path)
        settings = view_settings(context)
        controls, background = settings.controls(), settings.background_levels()
        view = yield from part(new_view(context, read_job(context), {}), 0, 0.1)
        yield from part(view.play(controls), 0.1, 0.2)
        write = write_video if path.suffix.lower() == ".mp4" else write_movie
        yield from part(write(path, Movie([view.clip], self.width, background, self.crop)), 0.2, 1)
        self.tell(Message('Saved "{path}".', path=path))


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_save_movie)
