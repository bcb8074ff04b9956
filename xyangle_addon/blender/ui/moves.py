"""The list of moves that start the effect, and the fields that say when it starts and ends."""

from itertools import count
from typing import Any

from bpy.types import Context, Event, Scene, UILayout

from ...install.ownership.workspace import real
from ...install.placing.moves import startable
from ...messages import Message, UserError
from ...mugen.cns import is_zss
from ...mugen.parameters import FIRST_OWN_STATE
from ..common.layout import labelled
from ..common.operator import Operator, Result, before_operators
from ..common.properties import EnumProperty, IntProperty, read_values, write_values
from ..common.registry import Registry
from ..scene.performer import choose_move, timing_notes
from ..settings import scene_settings
from ..settings.effect import NO_MOVE, MoveSettings
from ..settings.moves import character_moves, follow_retiming, known_move, move_rows
from ..settings.paths import character_path

_TIME = "Time"
"""The trigger's name, in every language."""
_items: dict[object, list[tuple[str, str, str]]] = {}
"""Blender needs the strings of a dynamic enum kept alive."""


class MoveOperator(Operator):
    bl_options = {"INTERNAL", "UNDO"}

    row: int = IntProperty(min=0, options={"HIDDEN", "SKIP_SAVE"})
    """A place in the list of moves. One past its end adds a move."""

    def choose(self, context: Context, state: int) -> None:
        scene, settings = context.scene, scene_settings(context.scene)
        rows = move_rows(settings)
        if state != NO_MOVE:
            move = startable(character_path(scene), character_moves(scene), state)
        if self.row and rows and state == NO_MOVE:
            settings.more_moves.remove(self.row - 1)
        elif 0 < self.row < len(rows):
            rows[self.row].move = state
        elif self.row and rows:
            # Light, medium and hard usually show the same pictures at different speeds.
            added, first = settings.more_moves.add(), known_move(scene, settings.move)
            added.move, added.start_time = state, settings.start_time
            if first and 0 < (element := first.element_at(added.start_time)) <= len(move.elements):
                added.start_time += move.elements[element - 1] - first.elements[element - 1]
        elif state == NO_MOVE and len(rows) > 1:
            values = read_values(rows[1], MoveSettings)
            choose_move(scene, rows[1].move)
            write_values(settings, values)
            settings.more_moves.remove(0)
        elif performance := choose_move(scene, state):
            ticks = len(performance.poses) - 1
            told = Message("State {move} takes {ticks} ticks.", move=state, ticks=ticks)
            if paused := [tick for tick, pose in enumerate(performance.poses) if pose.pause]:
                told = Message(
                    "{told} To play in its pause, start by Time = {time}.",
                    told=told,
                    time=paused[0] - 1,
                )
            self.tell(told)
            for note in timing_notes(character_path(scene), performance.options):
                self.warn(note)
            if is_zss(move.path):
                self.warn(Message("It is ZSS, so he plays only its animation, and not its code."))
        follow_retiming()


class XYANGLE_OT_set_move(MoveOperator):
    bl_idname = "xyangle.set_move"
    bl_label = "Forget Move"
    bl_description = "Go on without this move. The next export takes the effect's starter out of it"
    bl_options = {"UNDO"}

    state: int = IntProperty(default=NO_MOVE, min=NO_MOVE, options={"HIDDEN", "SKIP_SAVE"})

    def run(self, context: Context) -> None:
        self.choose(context, self.state)


class XYANGLE_OT_choose_move(MoveOperator):
    bl_idname = "xyangle.choose_move"
    bl_label = "Choose Move"
    bl_description = (
        "Pick a state that starts the effect, or with + one more. The character performs the first "
        "on the timeline, and Export to Character adds a starter to each"
    )
    bl_property = "state"

    state: str = EnumProperty(name="State", items=lambda _self, _context: _items.get("moves", []))

    def invoke(self, context: Context, event: Event) -> Result:
        moves, folder = character_moves(context.scene), real(character_path(context.scene).parent)
        own = [n for n, m in moves.items() if m.thrower is None and m.path.is_relative_to(folder)]
        if not own:
            raise UserError("The character has no states. Check the files in its DEF.")
        own.sort(key=lambda number: (number < FIRST_OWN_STATE, number))
        _items["moves"] = [(str(number), f"{number}  {moves[number].name}", "") for number in own]
        context.window_manager.invoke_search_popup(self)
        return {"FINISHED"}

    def run(self, context: Context) -> None:
        self.choose(context, int(self.state))


class XYANGLE_OT_set_start_time(MoveOperator):
    bl_idname = "xyangle.set_start_time"
    bl_label = "Animation Element"
    bl_description = (
        "Start the effect as this element of the move's animation begins. It then keeps to that "
        "element when you retime the move"
    )
    bl_property = "time"

    time: str = EnumProperty(items=lambda _self, _context: _items.get("elements", []))

    def invoke(self, context: Context, event: Event) -> Result:
        move = character_moves(context.scene)[self._row(context).move]
        times = {time: number for number, time in enumerate(move.elements, 1)}
        _items["elements"] = [(str(t), f"AnimElem {n}  (Time {t})", "") for t, n in times.items()]
        context.window_manager.invoke_search_popup(self)
        return {"FINISHED"}

    def run(self, context: Context) -> None:
        self._row(context).start_time = int(self.time)
        follow_retiming()

    def _row(self, context: Context) -> MoveSettings:
        return move_rows(scene_settings(context.scene))[self.row]


class XYANGLE_OT_add_loop_markers(Operator):
    bl_idname = "xyangle.add_loop_markers"
    bl_label = "Add Loop Markers"
    bl_description = (
        "Cut the timeline into a start, a loop and an end. The part between the two markers "
        "repeats until End When holds or the move ends"
    )

    def run(self, context: Context) -> None:
        scene, settings = context.scene, scene_settings(context.scene)
        frames: Any = scene if settings.use_scene_range else settings
        third, markers = (frames.frame_end + 1 - frames.frame_start) // 3, scene.timeline_markers
        places = {
            "loop_start": frames.frame_start + third,
            "loop_end": frames.frame_end + 1 - third,
        }
        for key, frame in places.items():
            title = key.replace("_", " ").title()
            names = (f"{title} ({number})" if number > 1 else title for number in count(1))
            name = next(name for name in names if name not in markers)
            setattr(settings, key, markers.new(name, frame=frame).name)
        settings.loop = settings.self_contained = True


def draw_moves(layout: UILayout, scene: Scene) -> None:
    settings, choose = scene_settings(scene), XYANGLE_OT_choose_move.bl_idname
    if not (rows := move_rows(settings)):
        layout.operator(choose, icon="VIEWZOOM")
        return
    for index, each in enumerate(rows):
        move = known_move(scene, each.move)
        line, name = layout.row(align=True), f"{each.move}  {move.name if move else ''}"
        line.operator(choose, text=name, translate=False, icon="VIEWZOOM").row = index
        line.operator(XYANGLE_OT_set_move.bl_idname, text="", icon="X").row = index
        line = layout.row(align=True)
        line.prop(each, "start_time", text=_TIME, translate=False)
        if move and (element := move.element_at(each.start_time)):
            late = each.start_time - move.elements[element - 1]
            text = f"Elem {element}" + f" +{late}" * bool(late)
            pick = XYANGLE_OT_set_start_time.bl_idname
            line.operator(pick, text=text, translate=False, icon="DOWNARROW_HLT").row = index
    line.operator(choose, text="", icon="ADD").row = len(rows)


def draw_start_and_end(layout: UILayout, scene: Scene) -> None:
    settings, column = scene_settings(scene), layout.column(align=True)
    for key, example in (("start_when", "MoveHit"), ("end_when", 'Command != "hold_x"')):
        column.label(text=settings.bl_rna.properties[key].name)
        column.prop(settings, key, text="", placeholder=example, translate=False)
    labelled(layout, settings, "ending")
    column = layout.column(align=True)
    if settings.loop and (settings.loop_start or settings.loop_end):
        for key in ("loop_start", "loop_end"):
            column.prop_search(settings, key, scene, "timeline_markers", text="", icon="MARKER_HLT")
    else:
        column.operator(XYANGLE_OT_add_loop_markers.bl_idname, icon="MARKER_HLT")
    column = layout.column(align=True)
    column.label(text="Hold Still During")
    for key in ("freeze_in_hit_pause", "freeze_in_pause", "freeze_in_super_pause"):
        column.prop(settings, key)
    layout.prop(settings, "play_own_pauses")


def register(registry: Registry) -> None:
    registry.append_to(before_operators, follow_retiming)
    registry.add_classes(
        XYANGLE_OT_set_move,
        XYANGLE_OT_choose_move,
        XYANGLE_OT_set_start_time,
        XYANGLE_OT_add_loop_markers,
    )
