"""Set Up Scene, Fit, and choosing the character."""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Event, Scene

from ...messages import Message, UserError
from ...mugen.character import Character
from ...mugen.engine import TICKS_PER_SECOND
from ...progress import Steps
from ..common.operator import LongOperator, Operator, Result
from ..common.properties import StringProperty, browsed_path
from ..common.registry import Registry
from ..export.fitting import fit_steps
from ..export.job import ExportJob, read_job
from ..scene import guides, performer
from ..scene.content import hide_start_up_cube, own_objects, use_standard_view
from ..settings import scene_settings
from ..settings.effect import screen_listeners
from ..settings.paths import resolve_path
from .paths import to_remember

FACTORY_RANGE = (1, 250)
_FITTED = Message('The game now lies round the effect. To adjust it, move, turn or scale "Game".')


def _look_through_camera(area: Any, scene: Scene) -> None:
    """Fits the game's screen between the toolbar and the sidebar, which lie over the view."""
    regions = {region.type: region for region in area.regions}
    whole, left, right = regions["WINDOW"], regions["TOOLS"].width, regions["UI"].width
    across, down = scene_settings(scene).game_size
    width = 0.92 * min(whole.width - left - right, whole.height * across / down)
    share = max(width / max(whole.width, 1), 0.1)
    view = area.spaces.active
    camera = guides.find(scene, guides.CAMERA)
    view.use_local_camera = camera != scene.camera
    view.camera = camera
    view.region_3d.view_perspective = "CAMERA"
    # At zoom z, Blender's camera frame takes (sqrt(2) + z / 50)**2 / 4 of the view's width.
    view.region_3d.view_camera_zoom = 50 * (2 * share**0.5 - 2**0.5)
    view.region_3d.view_camera_offset = ((right - left) / (4 * share * max(whole.width, 1)), 0)
    view.shading.color_type = "TEXTURE"  # Or Solid shading would show sprites as grey cards.
    view.shading.type = "MATERIAL"


def _whole_scene(context: Context) -> ExportJob:
    if not (objects := own_objects(context.scene)):
        raise UserError("The scene is empty, so there is nothing to fit.")
    return read_job(context, objects=objects)


class XYANGLE_OT_set_up_scene(LongOperator):
    bl_idname = "xyangle.set_up_scene"
    bl_label = "Set Up Scene"
    bl_description = (
        "Add a camera that sees what the game does, the screen's outline, the ground and the "
        "player's axis. An empty scene gets 60 frames a second, and any other keeps its settings"
    )

    def steps(self, context: Context) -> Steps[None]:
        scene, area = context.scene, context.area
        is_empty, is_new = not own_objects(scene), guides.find(scene, guides.CAMERA) is None
        # Examples, imports and added sprites have a collection, and are in their place already.
        if is_new and not is_empty and not scene_settings(scene).collection:
            with suppress(UserError):  # Fit itself says why, when it is pressed.
                if (yield from fit_steps(context, _whole_scene(context), if_off_screen=True)):
                    self.tell(_FITTED)
        guides.set_up(scene)
        if is_empty:
            _start_afresh(scene)
        elif is_new:  # The character stays out of the artist's own renders.
            guides.own_collection(scene).hide_render = True
        if area and area.type == "VIEW_3D":
            _look_through_camera(area, scene)


def _start_afresh(scene: Scene) -> None:
    if (scene.frame_start, scene.frame_end) == FACTORY_RANGE:
        scene.frame_end = TICKS_PER_SECOND
    scene.render.fps, scene.render.fps_base = TICKS_PER_SECOND, 1
    scene.sync_mode, scene.camera = "FRAME_DROP", guides.find(scene, guides.CAMERA)
    use_standard_view(scene)
    guides.follow_settings(scene)


class XYANGLE_OT_fit(LongOperator):
    bl_idname = "xyangle.fit"
    bl_label = "Fit"
    bl_description = (
        "Place the game round the effect, as your camera sees it: in front of the player, and "
        "about as large as he is. None of your objects moves"
    )

    def steps(self, context: Context) -> Steps[None]:
        scene = context.scene
        try:
            guides.placement(scene)
        except UserError:
            guides.move_game(scene, np.eye(4))
        try:
            yield from fit_steps(context, read_job(context))
        except UserError:  # Nothing that shows is chosen.
            yield from fit_steps(context, _whole_scene(context))
        guides.set_up(scene)
        self.tell(_FITTED)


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
            hide_start_up_cube(context)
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
    registry.add_classes(XYANGLE_OT_fit)
    registry.append_to(screen_listeners, guides.follow_settings)
