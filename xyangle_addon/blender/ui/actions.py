"""Adding a sprite from the character's actions, through a list that can be searched."""

from typing import Any

import bpy
from bpy.types import Context, Event, UILayout

from ...messages import Message, UserError
from ...mugen.character import Character
from ..common.operator import Result
from ..common.properties import CollectionProperty, IntProperty, StringProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..scene.action_planes import action_plane
from ..settings import scene_settings
from ..settings.paths import character_path
from .sprites import AddOperator, effect_collection, place
from .thumbnails import Thumbnails

_shown: list[Thumbnails] = []
"""The thumbnails of the list opened last. Blender may draw it once more after it closes."""


def _fill(chooser: "ActionChooser", _context: Context | None = None) -> None:
    words = chooser.search.casefold().split()
    chooser.rows.clear()
    for number, action in sorted(_shown[0].character.actions.items()) if _shown else ():
        name = f"{number}  {action.label}"
        if action.frames and all(word in name.casefold() for word in words):
            row = chooser.rows.add()
            row.name, row.anim = name, number
    # Typing 20 means action 20 rather than 120.
    exact = (index for index, row in enumerate(chooser.rows) if str(row.anim) in words)
    chooser.index = next(exact, 0)


class ActionRow(bpy.types.PropertyGroup):
    anim: int = IntProperty()


class ActionChooser(bpy.types.PropertyGroup):
    search: str = StringProperty(
        name="Search",
        description="An action's number, or words from the comment above it in the AIR",
        options={"TEXTEDIT_UPDATE"},
        update=_fill,
    )
    rows: Any = CollectionProperty(type=ActionRow)
    index: int = IntProperty(name="Anim")

    @property
    def anim(self) -> int | None:
        return int(self.rows[self.index].anim) if 0 <= self.index < len(self.rows) else None


def _chooser(context: Any) -> ActionChooser:
    chooser: ActionChooser = context.window_manager.xyangle_actions
    return chooser


class XYANGLE_UL_actions(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, _context: Any, layout: UILayout, _data: Any, row: Any, _icon: int, _of: Any, _key: str
    ) -> None:
        layout.label(text=row.name, icon_value=_shown[0].icon(row.anim), translate=False)

    def draw_filter(self, _context: Context, _layout: UILayout) -> None:
        """Draws nothing, since the search field is above the list."""


def _add(context: Context, anim: int) -> None:
    character = Character(character_path(context.scene))
    per_unit = scene_settings(context.scene).pixels_per_unit
    # `effect_collection` may create one, so it is called only once the action has loaded.
    plane = action_plane(character, anim, context.scene.collection, per_unit)
    context.scene.collection.objects.unlink(plane)
    effect_collection(context).objects.link(plane)
    place(context, [plane])


class XYANGLE_OT_add_action(AddOperator):
    bl_idname = "xyangle.add_action"
    bl_label = "Add Action by Number"
    bl_description = "Add one of the character's actions as a sprite"

    anim: int = IntProperty(name="Anim", description="The action's number in the AIR", min=0)

    def run(self, context: Context) -> None:
        _add(context, self.anim)


class XYANGLE_OT_browse_actions(AddOperator):
    bl_idname = "xyangle.browse_actions"
    bl_label = "Add from Character"
    bl_description = "Add one of the character's actions as a sprite"
    bl_options = {"UNDO"}

    def invoke(self, context: Context, event: Event) -> Result:
        character = Character(character_path(context.scene))
        character.actions, character.sff  # noqa: B018 (now, while an error can be shown)
        _close_thumbnails()
        _shown.append(Thumbnails(character))
        _chooser(context).search = ""
        return context.window_manager.invoke_props_dialog(
            self, width=520, confirm_text="Add Sprite"
        )

    def draw(self, context: Context) -> None:
        chooser = _chooser(context)
        split = self.layout.split(factor=0.62)
        listing, picture = split.column(), split.column()
        search = listing.row()
        search.activate_init = True
        search.prop(chooser, "search", text="", icon="VIEWZOOM", placeholder="Number or name")
        listing.template_list("XYANGLE_UL_actions", "", chooser, "rows", chooser, "index", rows=12)
        if chooser.anim is None:
            picture.label(text="No action matches")
            return
        picture.box().template_icon(_shown[0].icon(chooser.anim), scale=9)
        picture.label(text=translated(_describe(chooser.anim)), translate=False)

    def run(self, context: Context) -> None:
        anim = _chooser(context).anim
        if anim is None:
            raise UserError("No action is chosen. Click one in the list.")
        _add(context, anim)


def _describe(anim: int) -> Message:
    character = _shown[0].character
    found = character.first_frame(anim)
    if found is None:
        return Message("It shows no sprite")
    (width, height), count = found[1].size, len(character.actions[anim].frames)
    return Message("{width} x {height}, frames: {count}", width=width, height=height, count=count)


def _close_thumbnails() -> None:
    while _shown:
        _shown.pop().close()


def register(registry: Registry) -> None:
    registry.add_classes(
        ActionRow, XYANGLE_UL_actions, XYANGLE_OT_add_action, XYANGLE_OT_browse_actions
    )
    registry.add_settings(ActionChooser, "xyangle_actions", bpy.types.WindowManager)
    registry.callback(_close_thumbnails)
