"""Import CNS: its operators and its panel."""

from typing import Any

import bpy
from bpy.types import Context, Event

from ...effect.model import MAX_TICKS
from ...importing.recover import recover
from ...importing.sources import drawing_controllers, pasted_content, state_content
from ...install.placing.imported import fingerprints_at
from ...messages import Message, UserError
from ...mugen.character import Character
from ...mugen.player.content import Content, make_content
from ...progress import Steps, part
from ..common.layout import AdvancedPanel, paragraph
from ..common.operator import LongOperator, Operator, Result
from ..common.properties import BoolProperty, EnumProperty, IntProperty, StringProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..settings import scene_settings
from ..settings.effect import NO_MOVE
from ..settings.options import read_options
from ..settings.paths import character_path
from .scene import Builder

_state_items: list[tuple[str, str, str]] = []
"""Blender needs the strings of a dynamic enum kept alive."""


class ImportSettings(bpy.types.PropertyGroup):
    max_ticks: int = IntProperty(
        name="Max Ticks",
        description="Stop an import after this many ticks. A loop is found if it comes round twice",
        default=600,
        min=1,
        max=MAX_TICKS,
    )
    hits: bool = BoolProperty(
        name="As If It Hit",
        description="Let every HitDef land, so that effects which wait for a hit are imported too",
    )


def import_settings(context: Any) -> ImportSettings:
    settings: ImportSettings = context.window_manager.xyangle_import
    return settings


class ImportOperator(LongOperator):
    def add(
        self,
        context: Context,
        name: str,
        content: Content,
        state: int | None,
        character: Character | None,
        move: int = NO_MOVE,
    ) -> Steps[None]:
        assert context.scene is not None
        settings, options = import_settings(context), read_options(context.scene)
        found = yield from part(
            recover(content, state, options, settings.max_ticks, settings.hits), 0, 0.7
        )
        builder = Builder(context.scene, content, character)
        collection = yield from part(
            builder.build(name, found, NO_MOVE if settings.hits else move), 0.7, 1
        )
        if move != NO_MOVE and collection == scene_settings(context.scene).collection:
            scene_settings(context.scene).imported_explods = " ".join(
                fingerprints_at(found.origins)
            )
        context.view_layer.update()
        for obj in context.view_layer.objects:
            obj.select_set(collection in obj.users_collection)
        context.view_layer.objects.active = next(iter(context.view_layer.objects.selected), None)
        notes = (builder.kept_settings(found) if found.sprites else []) + found.notes
        for note in notes:
            self.warn(note)
        if not found.sprites:
            self.warn(
                Message(
                    "No Explod or helper was drawn. Only the player was imported, as a guide. "
                    "{cause}",
                    cause=found.cause,
                )
            )
            return
        report = Message(
            'Imported into "{name}". Sprites: {count}. Ticks: {ticks}.',
            count=len(found.sprites),
            ticks=found.ticks,
            name=collection.name,
        )
        if not builder.is_first:
            report = Message("{report} To export them all, export that collection.", report=report)
        if notes:
            self.warn(Message("{report} The Info editor lists what may differ.", report=report))
        else:
            self.tell(report)


class XYANGLE_OT_import_state(ImportOperator):
    bl_idname = "xyangle.import_state"
    bl_label = "Import State"
    bl_description = (
        "Play a state of the character, and add its Explods and helpers as keyed planes"
    )

    state: int = IntProperty(name="State")

    def steps(self, context: Context) -> Steps[None]:
        character = Character(character_path(context.scene))
        content = state_content(character, self.state)
        yield from self.add(
            context, f"State {self.state}", content, self.state, character, self.state
        )


class XYANGLE_OT_pick_state(Operator):
    bl_idname = "xyangle.pick_state"
    bl_label = "Import State"
    bl_description = XYANGLE_OT_import_state.bl_description
    bl_options = {"INTERNAL"}
    bl_property = "state"

    state: str = EnumProperty(name="State", items=lambda _operator, _context: _state_items)

    def invoke(self, context: Context, event: Event) -> Result:
        states = make_content(character=Character(character_path(context.scene))).states
        counts = {n: drawing_controllers(s) for n, s in states.items() if n is not None and n >= 0}
        if not counts:
            raise UserError("The character has no states. Check the files in its DEF.")
        _state_items.clear()
        for number in sorted(counts, key=lambda number: (not counts[number], number)):
            label = Message("{number}  (effects: {count})", number=number, count=counts[number])
            _state_items.append(
                (str(number), translated(label) if counts[number] else str(number), "")
            )
        context.window_manager.invoke_search_popup(self)
        return {"FINISHED"}

    def run(self, context: Context) -> None:
        operators: Any = bpy.ops
        operators.xyangle.import_state("INVOKE_DEFAULT", True, state=int(self.state))


class XYANGLE_OT_import_code(ImportOperator):
    bl_idname = "xyangle.import_code"
    bl_label = "Paste Code"
    bl_description = "Play the CNS code on the clipboard, and add its Explods as keyed planes"

    code: str = StringProperty(name="Code", options={"HIDDEN", "SKIP_SAVE"})

    def steps(self, context: Context) -> Steps[None]:
        settings = scene_settings(context.scene)
        character = Character(character_path(context.scene)) if settings.character else None
        text = self.code or context.window_manager.clipboard
        content, state = pasted_content(text, character, settings.localcoord)
        yield from self.add(context, "Pasted", content, state, character)


class XYANGLE_PT_import(AdvancedPanel):
    bl_label = "Import CNS"

    def draw(self, context: Context) -> None:
        assert self.layout is not None
        layout, chosen = self.layout, bool(scene_settings(context.scene).character)
        if not chosen:
            paragraph(layout, context, Message("Choose a character to get its states and sprites."))
            layout.operator("xyangle.choose_character", icon="FILE_FOLDER")
        row = layout.row()
        row.enabled = chosen
        row.operator(XYANGLE_OT_pick_state.bl_idname, icon="VIEWZOOM")
        layout.operator(XYANGLE_OT_import_code.bl_idname, icon="PASTEDOWN")
        layout.prop(import_settings(context), "max_ticks")
        layout.prop(import_settings(context), "hits")


def register(registry: Registry) -> None:
    registry.add_settings(ImportSettings, "xyangle_import", bpy.types.WindowManager)
    registry.add_classes(
        XYANGLE_OT_import_state, XYANGLE_OT_pick_state, XYANGLE_OT_import_code, XYANGLE_PT_import
    )
