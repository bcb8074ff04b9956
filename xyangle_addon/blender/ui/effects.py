"""The list of a scene's effects: adding one, removing one, and exporting them all."""

from functools import partial
from typing import Any

import bpy
from bpy.types import Context, UILayout

from ...export.options import Options
from ...messages import Message, UserError, listed
from ...progress import Steps, part
from ..common.operator import Operator
from ..common.properties import EnumProperty
from ..common.registry import Registry
from ..common.translation import translated_report
from ..export.job import file_name_for, read_job
from ..export.run import export_steps
from ..settings import scene_settings
from ..settings.effect import name_of
from ..settings.effect_list import (
    active_effect,
    add_effect,
    effect_list,
    effects_of,
    export_collection,
    remove_effect,
    require_own_collections_and_names,
    show_active_effect,
    started_first,
)
from ..settings.paths import claim_file, resolve_path
from .character import install_active_effect, install_outcome, name_is_taken
from .export_text import can_export_again, text_outcome
from .results import ExportOperator, ExportResult, keep_result


class XYANGLE_OT_add_effect(Operator):
    bl_idname = "xyangle.add_effect"
    bl_label = "Add Effect"
    bl_description = "Start another effect in this file, with its own collection and settings"

    def run(self, context: Context) -> None:
        scene, settings = context.scene, scene_settings(context.scene)
        add_effect(scene, Options.name)
        collection = bpy.data.collections.new(settings.effect_name.capitalize())
        scene.collection.children.link(collection)
        export_collection(scene, collection)
        show_active_effect(scene)


class XYANGLE_OT_remove_effect(Operator):
    bl_idname = "xyangle.remove_effect"
    bl_label = "Remove Effect"
    bl_description = "Forget this effect's settings. Its objects and the character stay as they are"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return len(effects_of(context.scene)) > 1

    def run(self, context: Context) -> None:
        remove_effect(context.scene)


def _into_character(context: Context) -> Steps[ExportResult]:
    if name_is_taken(context):
        raise UserError(
            'The character has an effect named "{name}" already. Give this one another name, or '
            "press Export to Character to replace it.",
            name=name_of(scene_settings(context.scene)),
        )
    return install_outcome((yield from install_active_effect(context)))


def _to_own_file(context: Context, written: set[str]) -> Steps[ExportResult]:
    job, settings = read_job(context), scene_settings(context.scene)
    chosen = settings.path if can_export_again(context.scene) else f"//{file_name_for(job)}"
    path = resolve_path(chosen)
    claim_file(path, written)
    export = yield from export_steps(context, job, path)
    settings.path = chosen
    return text_outcome(Message('Wrote "{name}".', name=path.name), export)


class XYANGLE_OT_export_all(ExportOperator):
    bl_idname = "xyangle.export_all"
    bl_label = "Export All"
    bl_description = "Export every effect in the list, each with its own settings"

    to: str = EnumProperty(
        items=[
            ("CHARACTER", "Character", "", 0),
            ("FILES", "File", "", 1),
        ],
        options={"HIDDEN"},
    )

    def steps(self, context: Context) -> Steps[None]:
        """An effect that fails does not hold up the rest. Each keeps its own Result."""
        scene = context.scene
        require_own_collections_and_names(scene)
        to_own_file = partial(_to_own_file, written=set())
        export = _into_character if self.to == "CHARACTER" else to_own_file
        names, errors = [name_of(effect) for effect in effects_of(scene)], {}
        for done, index in enumerate(started_first(scene)):
            name = names[index]
            with active_effect(scene, index):
                try:
                    shares = done / len(names), (done + 1) / len(names)
                    result = yield from part(export(context), *shares)
                    self.conclude(context, result)
                except UserError as error:
                    errors[name] = error.message
                    keep_result(context, ExportResult(error=error.message))
        if errors:
            failure = Message(
                "Not exported: {names}. {cause}",
                names=listed(list(errors)),
                cause=next(iter(errors.values())),
            )
            self.report({"ERROR"}, translated_report(failure))
        else:
            self.tell(Message("Exported {names}.", names=listed(names)))


class XYANGLE_UL_effects(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: Context,
        layout: UILayout,
        _data: Any,
        _stored: Any,
        _icon: int,
        _active_data: Any,
        _active_key: str,
        index: int,
    ) -> None:
        layout.label(text=name_of(effects_of(context.scene)[index]), translate=False)

    def draw_filter(self, _context: Context, _layout: UILayout) -> None:
        """The list is short."""


def draw_effects(layout: UILayout, context: Context) -> None:
    """The active effect's name, under the list if there are several."""
    effects, settings = effect_list(context.scene), scene_settings(context.scene)
    if effects.stored:
        layout.template_list("XYANGLE_UL_effects", "", effects, "stored", effects, "active", rows=2)
    row = layout.row(align=True)
    row.prop(settings, "effect_name", placeholder=name_of(settings))
    row.operator(XYANGLE_OT_add_effect.bl_idname, text="", icon="ADD")
    if effects.stored:
        row.operator(XYANGLE_OT_remove_effect.bl_idname, text="", icon="REMOVE")


def draw_export_all(row: UILayout, context: Context) -> None:
    """Beside the button that does the same for one effect."""
    if effect_list(context.scene).stored:
        narrow = row.row(align=True)
        narrow.ui_units_x = 2.2
        narrow.operator(XYANGLE_OT_export_all.bl_idname, text="All").to = "CHARACTER"


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_OT_add_effect, XYANGLE_OT_remove_effect, XYANGLE_OT_export_all, XYANGLE_UL_effects
    )
