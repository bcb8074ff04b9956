"""Choosing the move that the effect belongs to."""

from bpy.types import Context, Event, Scene, UILayout

from ...importing.performance import move_names
from ...messages import Message, UserError
from ...mugen.character import Character
from ..common.operator import Operator, Result
from ..common.properties import EnumProperty, IntProperty
from ..common.registry import Registry
from ..common.translation import translated
from ..scene.performer import choose_move
from ..settings import scene_settings
from ..settings.effect import NO_MOVE
from ..settings.paths import character_path

_items: list[tuple[str, str, str]] = []
"""Blender needs the strings of a dynamic enum kept alive."""


def _choose(operator: Operator, context: Context, state: int) -> None:
    if state != NO_MOVE:
        character_path(context.scene)  # It raises if there is none.
    if performance := choose_move(context.scene, state):
        ticks = len(performance.character_poses) - 1
        operator.tell(Message("State {move} takes {ticks} ticks.", move=state, ticks=ticks))


class XYANGLE_OT_set_move(Operator):
    bl_idname = "xyangle.set_move"
    bl_label = "Forget Move"
    bl_description = "Go on without a move. The next export takes the effect's starter out of it"
    bl_options = {"UNDO"}

    state: int = IntProperty(default=NO_MOVE, min=NO_MOVE, options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Context) -> None:
        _choose(self, context, self.state)


class XYANGLE_OT_choose_move(Operator):
    bl_idname = "xyangle.choose_move"
    bl_label = "Choose Move"
    bl_description = (
        "Pick the state that starts the effect. The character performs it on the timeline, and "
        "Export to Character adds the starter to it"
    )
    bl_options = {"INTERNAL", "UNDO"}
    bl_property = "state"

    state: str = EnumProperty(name="State", items=lambda _operator, _context: _items)

    def invoke(self, context: Context, event: Event) -> Result:
        try:
            names = move_names(Character(character_path(context.scene)))
        except UserError as error:
            return self.refuse(error)
        if not names:
            return self.refuse(
                UserError("The character has no states. Check the files in its DEF.")
            )
        _items[:] = [(str(number), f"{number}  {name}", "") for number, name in names.items()]
        context.window_manager.invoke_search_popup(self)
        return {"FINISHED"}

    def run(self, context: Context) -> None:
        _choose(self, context, int(self.state))


def draw_move(layout: UILayout, scene: Scene) -> None:
    settings = scene_settings(scene)
    if settings.move == NO_MOVE:
        layout.operator(XYANGLE_OT_choose_move.bl_idname, icon="VIEWZOOM")
        return
    row = layout.row(align=True)
    name = translated(Message("Move {move}", move=settings.move))
    row.operator(XYANGLE_OT_choose_move.bl_idname, text=name, translate=False, icon="VIEWZOOM")
    row.operator(XYANGLE_OT_set_move.bl_idname, text="", icon="X")
    layout.prop(settings, "start_time")


def register(registry: Registry) -> None:
    registry.add_classes(XYANGLE_OT_set_move, XYANGLE_OT_choose_move)
