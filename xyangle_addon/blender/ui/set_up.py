"""Set Up Scene, and choosing the character."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Context, Event, Scene

from ...messages import Message, UserError
from ...mugen.character import Character
from ...mugen.engine import TICKS_PER_SECOND
from ..common.operator import Operator, Result
from ..common.properties import StringProperty, browsed_path
from ..common.registry import Registry
from ..scene import guides, performer
from ..settings import scene_settings
from ..settings.effect import screen_listeners
from ..settings.paths import resolve_path
from .paths import to_remember

FACTORY_RANGE = (1, 250)


def _look_through_camera(area: Any, scene: Scene) -> None:
    """Fits the game's screen between the toolbar and the sidebar, which lie over the view."""
    regions = {region.type: region for region in area.regions}
    whole, left, right = regions["WINDOW"], regions["TOOLS"].width, regions["UI"].width
    aspect = scene.render.resolution_x / scene.render.resolution_y
    width = 0.92 * min(whole.width - left - right, whole.height * aspect)
    share = max(width / max(whole.width, 1), 0.1)
    view = area.spaces.active
    view.region_3d.view_perspective = "CAMERA"
    # At zoom z, Blender's camera frame takes (sqrt(2) + z / 50)**2 / 4 of the view's width.
    view.region_3d.view_camera_zoom = 50 * (2 * share**0.5 - 2**0.5)
    view.region_3d.view_camera_offset = ((right - left) / (4 * share * max(whole.width, 1)), 0)
    view.shading.type = "MATERIAL"


class XYANGLE_OT_set_up_scene(Operator):
    bl_idname = "xyangle.set_up_scene"
    bl_label = "Set Up Scene"
    bl_description = (
        "Use 60 frames a second, and add a camera that sees what the game does, the screen's "
        "outline, the ground and the player's axis"
    )

    def run(self, context: Context) -> None:
        scene = context.scene
        rate = scene.render.fps / scene.render.fps_base
        if guides.has_animation(scene):
            if round(rate) != TICKS_PER_SECOND:
                self.warn(
                    Message(
                        "The frame rate was {rate:g} and is now 60, so the keys that you have "
                        "play at another speed. Scale them, or set the rate back.",
                        rate=round(rate, 2),
                    )
                )
        elif (scene.frame_start, scene.frame_end) == FACTORY_RANGE:
            scene.frame_end = TICKS_PER_SECOND
        scene.render.fps, scene.render.fps_base = TICKS_PER_SECOND, 1
        scene.sync_mode = "FRAME_DROP"
        # The other transforms dull a sprite's colours.
        with suppress(TypeError):  # A colour configuration may have no such view.
            scene.view_settings.view_transform = "Standard"  # type: ignore[assignment]
        guides.set_up(scene)
        if context.area and context.area.type == "VIEW_3D":
            _look_through_camera(context.area, scene)


class XYANGLE_OT_choose_character(Operator):
    bl_idname = "xyangle.choose_character"
    bl_label = "Choose Character"
    bl_description = (
        "Pick a character's DEF file, to take its localcoord and engine and to see it standing"
    )
    bl_options = {"UNDO"}

    filepath: str = browsed_path()
    filter_glob: str = StringProperty(default="*.def", options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> Result:
        if self.filepath:
            return self.execute(context)
        self.filepath = bpy.path.abspath(scene_settings(context.scene).character)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Context) -> None:
        path = resolve_path(self.filepath)
        character = Character(path)
        definition, settings = character.definition, scene_settings(context.scene)
        settings.character = to_remember(path)
        settings.localcoord = definition.localcoord[0]
        settings.engine = "IKEMEN" if definition.needs_ikemen else "MUGEN"
        if settings.engine == "MUGEN" and settings.format == "ZSS":
            settings.format = "CNS"
        try:
            guides.show_character(context.scene, character)
            performer.keep_in_step(context.scene, afresh=True)
        except UserError as error:
            self.warn(Message("The character cannot be shown. {cause}", cause=error.message))
        else:
            self.tell(
                Message(
                    "{name}: localcoord {width}.",
                    name=definition.name or path.stem,
                    width=settings.localcoord,
                )
            )


class XYANGLE_OT_forget_character(Operator):
    bl_idname = "xyangle.forget_character"
    bl_label = "Forget Character"
    bl_description = "Go on without a character. Its files stay as they are"

    def run(self, context: Context) -> None:
        scene_settings(context.scene).character = ""
        guides.show_character(context.scene, None)
        performer.keep_in_step(context.scene)


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_OT_set_up_scene, XYANGLE_OT_choose_character, XYANGLE_OT_forget_character
    )
    registry.append_to(screen_listeners, guides.follow_settings)
