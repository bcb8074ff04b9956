"""The text of the author's own controllers, and the timeline markers that set them off."""

from collections import defaultdict
from itertools import count
from typing import Any

import bpy
from bpy.types import Context, Event, Scene, Text

from ...export.helper_parts import FIRST_FREE_VAR
from ...export.hits import hitdef_preset
from ...export.own_code import has_controller
from ...messages import Message, UserError
from ...mugen.definition import read_definition
from ...mugen.snd import sound_numbers
from ..common.operator import Operator, Result
from ..common.properties import EnumProperty, IntVectorProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..settings import scene_settings, sprite_settings
from ..settings.moves import character_moves
from ..settings.options import read_options
from ..settings.paths import character_path

_GUIDE = Message(
    "; Every export checks these controllers and adds them to the effect's helper.\n"
    "; var(0) is the effect's tick, from 0. var({first}) and up are yours.\n"
    "; One that is named like a timeline marker runs at that marker, and needs no trigger.\n",
    first=FIRST_FREE_VAR,
)
_sounds: list[tuple[str, str, str]] = []
"""Blender needs the strings of a dynamic enum kept alive."""


def own_text(scene: Scene) -> Text:
    settings = scene_settings(scene)
    if settings.controllers is None:
        settings.controllers = bpy.data.texts.new(f"{read_options(scene).name} controllers")
        settings.controllers.from_string(translated(_GUIDE))
    return settings.controllers


def add_hitdef(scene: Scene) -> None:
    """Unless the author has one."""
    if not has_controller(own_text(scene).as_string(), "hitdef"):
        _append(scene, hitdef_preset(scene_settings(scene).localcoord))


def _append(scene: Scene, code: str) -> None:
    text = own_text(scene)
    text.from_string(f"{text.as_string().rstrip()}\n\n{code}")
    text.cursor_set(len(text.lines) - 1)
    scene.update_tag()


def _add_marker(scene: Scene, name: str, code: str) -> Message:
    """Markers are the scene's, so the name is one that no other effect listens to."""
    taken = {marker.name.casefold() for marker in scene.timeline_markers}
    written = "\n".join(text.as_string() for text in bpy.data.texts).casefold()
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    free = next(
        n for n in names if n.casefold() not in taken and f" {n.casefold()}]" not in written
    )
    _append(scene, f"[State 0, {free}]\n{code}\n")
    scene.timeline_markers.new(free, frame=scene.frame_current)
    return Message('Added the marker "{name}". Move it to change its time.', name=free)


def _add_sound(scene: Scene, group: int, number: int) -> Message:
    code = f"type = PlaySnd\nvalue = {group}, {number}"
    return _add_marker(scene, f"Sound {group}-{number}", code)


def sound_labels(scene: Scene) -> dict[str, str]:
    """Lists a sound once for each move that plays it, as Blender's search menu is narrow."""
    sounds = sound_numbers(read_definition(character_path(scene)).require("sound"))
    users = defaultdict(list)
    for state, move in sorted(character_moves(scene).items()):
        for sound in move.sounds:
            users[sound].append(f"{state} {move.name}")
    return {
        f"{group},{number}" + f",{row}" * bool(row): f"{group}, {number}   {user}".strip()
        for group, number in sounds
        for row, user in enumerate(users[group, number] or [""])
    }


class XYANGLE_OT_add_sound(Operator):
    bl_idname = "xyangle.add_sound"
    bl_label = "Add Sound"
    bl_description = "Add a marker on this frame that plays one of the character's sounds"
    bl_options = {"UNDO"}
    bl_property = "sound"

    sound: str = EnumProperty(items=lambda _operator, _context: _sounds, options={"SKIP_SAVE"})
    value: Any = IntVectorProperty(size=2, options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Result:
        _sounds[:] = [(key, label, "") for key, label in sound_labels(context.scene).items()]
        if not _sounds:
            raise UserError("The character has no sounds.")
        context.window_manager.invoke_search_popup(self)
        return {"FINISHED"}

    def run(self, context: Context) -> None:
        is_picked = self.properties.is_property_set("sound")
        group, number = map(int, self.sound.split(",")[:2]) if is_picked else self.value
        self.tell(_add_sound(context.scene, group, number))


class XYANGLE_OT_add_shake(Operator):
    bl_idname = "xyangle.add_shake"
    bl_label = "Add Shake"
    bl_description = "Add a marker on this frame that shakes the screen"

    def run(self, context: Context) -> None:
        height = round(-4 * scene_settings(context.scene).localcoord / 320)
        code = f"type = EnvShake\ntime = 12\nampl = {height}"
        self.tell(_add_marker(context.scene, "Shake", code))


class XYANGLE_OT_edit_controllers(Operator):
    bl_idname = "xyangle.edit_controllers"
    bl_label = "Edit Controllers"
    bl_description = (
        "Open the effect's own controllers in a Text Editor. An effect with an attack box gets a "
        "HitDef to start from"
    )
    bl_options = {"UNDO"}

    def run(self, context: Context) -> None:
        text = own_text(context.scene)
        if any(map(attacks, effect_objects(context))):
            add_hitdef(context.scene)
        if not bpy.app.background:
            editor = _text_editor(context)
            editor.text, editor.top = text, 0


def effect_objects(context: Context) -> list[bpy.types.Object]:
    settings = scene_settings(context.scene)
    if settings.source == "SELECTED":
        return list(context.view_layer.objects.selected)
    return list(settings.collection.all_objects) if settings.collection else []


def attacks(obj: bpy.types.Object) -> bool:
    return sprite_settings(obj).box in ("ATTACK", "BOTH")


def _text_editor(context: Context) -> Any:
    """One that is open, or else a new window."""
    windows = context.window_manager.windows
    areas = (area for window in windows for area in window.screen.areas)
    area = next((area for area in areas if area.type == "TEXT_EDITOR"), None)
    if area is None:
        bpy.ops.wm.window_new()
        area = windows[-1].screen.areas[0]
        area.ui_type = "TEXT_EDITOR"
        editor: Any = area.spaces.active
        editor.show_syntax_highlight = False  # It would take the text for Python.
    return area.spaces.active


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_add_sound, XYANGLE_OT_add_shake, XYANGLE_OT_edit_controllers)
