"""What all our operators share: errors as reports, and long work that Esc cancels."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.types import Context, Event

from ...messages import Message, UserError, fault_message
from ...progress import Steps, listening
from .faults import checkpoint
from .registry import Registry
from .translation import translated, translated_report

Result = set[Any]

QUIET_SECONDS = 0.4
"""Work that ends sooner than this shows no progress."""
SLICE_SECONDS = 0.25
"""Between slices Blender redraws the viewport, which should not take most of the time."""

before_operators: list[Callable[[], None]] = []
"""Each is called before an operator does its work."""


class Operator(bpy.types.Operator):
    """Subclasses write `run`, and raise UserError for bad input."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def __init_subclass__(cls) -> None:
        """Gives each subclass's own `invoke` the same handling of errors as `run`."""
        super().__init_subclass__()
        if invoke := vars(cls).get("invoke"):

            def guarded_invoke(self: Operator, context: Context, event: Event) -> Result:
                return self.attempt(lambda: invoke(self, context, event))

            cls.invoke = guarded_invoke  # type: ignore[assignment, method-assign]

    def execute(self, context: Context) -> Result:
        def work() -> Result:
            self.prepare(context)
            self.run(context)
            return {"FINISHED"}

        return self.attempt(work)

    def prepare(self, context: Context) -> None:
        for each in before_operators:
            each()
        self._go_back = checkpoint(context.scene)

    def attempt(self, work: Callable[[], Result]) -> Result:
        """Turns any exception into a report. One that we did not foresee also undoes the work."""
        try:
            return work()
        except UserError as error:
            return self.refuse(error)
        except Exception as error:
            if go_back := getattr(self, "_go_back", None):
                go_back()
            return self.refuse(UserError("{fault}", fault=fault_message(error)))

    def tell(self, message: Message) -> None:
        self.report({"INFO"}, translated_report(message))

    def warn(self, message: Message) -> None:
        self.report({"WARNING"}, translated_report(message))

    def refuse(self, error: UserError) -> Result:
        self.report({"ERROR"}, translated_report(error.message))
        return {"CANCELLED"}


_at_work: dict[int, ExitStack] = {}
"""What each unfinished operator has to put back, by its address."""


class LongOperator(Operator):
    """Subclasses write `steps`. Scripts wait for it; a click shows progress and allows Esc.

    Cancelling closes the generator, so its `finally` blocks run. Other input is held back
    meanwhile, since an edit or an undo would change or free the data being read.
    """

    # The redo panel would repeat all the work on each change.
    bl_options = {"UNDO"}

    def steps(self, context: Context) -> Steps[None]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        for _ in self.steps(context):
            pass

    def invoke(self, context: Context, event: Event) -> Result:
        return self.start(context)

    def start(self, context: Context) -> Result:
        if bpy.app.background or context.window is None:
            return Operator.execute(self, context)
        self.prepare(context)
        self._steps = self.steps(context)
        self._done = 0.0
        self._news: list[Message] = []
        result = self.attempt(lambda: self._work(QUIET_SECONDS))
        if "RUNNING_MODAL" in result:
            self._go_modal(context)
        return result

    def _go_modal(self, context: Context) -> None:
        manager, window = context.window_manager, context.window
        afterwards = _at_work[self.as_pointer()] = ExitStack()
        afterwards.callback(redraw, context)
        afterwards.callback(self._steps.close)
        afterwards.callback(
            manager.event_timer_remove, manager.event_timer_add(0.001, window=window)
        )
        window.cursor_modal_set("WAIT")
        afterwards.callback(window.cursor_modal_restore)
        self._show_progress(context)
        afterwards.callback(context.workspace.status_text_set, None)
        manager.modal_handler_add(self)

    def modal(self, context: Context, event: Event) -> Result:
        result: Result = {"CANCELLED"}
        try:
            if event.type == "ESC":
                self.warn(Message("Cancelled."))
            elif event.type == "TIMER":
                result = self.attempt(lambda: self._work(SLICE_SECONDS))
                self._show_progress(context)
            else:
                result = {"RUNNING_MODAL"}
        finally:
            if "RUNNING_MODAL" not in result:
                self.cancel(context)
        return result

    def cancel(self, context: Context) -> None:
        """Blender calls this too, when the file browser or the window closes or a file loads."""
        if afterwards := _at_work.pop(self.as_pointer(), None):
            afterwards.close()

    def _work(self, seconds: float) -> Result:
        deadline = time.monotonic() + seconds
        with listening(self._news.append):
            for done in self._steps:
                self._done = done
                if time.monotonic() > deadline:
                    return {"RUNNING_MODAL"}
        return {"FINISHED"}

    def _show_progress(self, context: Context) -> None:
        done, news = self._done, "".join(map(translated, self._news[-1:]))
        text = translated(Message("{percent}%  (Esc to cancel)", percent=round(100 * done)))

        def draw(header: bpy.types.Header, _context: Context) -> None:
            row = header.layout.row()
            row.ui_units_x = 20
            row.progress(factor=done, text=text, translate=False)
            header.layout.label(text=news, translate=False)

        context.workspace.status_text_set(draw)


class BrowsingOperator(LongOperator):
    """It may first have to ask for its `filepath`."""

    _browsing = False

    def browse(self, context: Context) -> Result:
        self._browsing = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Context) -> Result:
        # The file browser, unlike a dialog, lets an operator run on after `execute`.
        return self.start(context) if self._browsing else super().execute(context)


def redraw(context: Context) -> None:
    """Blender does not know when something that only our panels show has changed."""
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def redraw_on_change(_settings: object, context: Context) -> None:
    """The `update` of a property that something in the viewport shows."""
    redraw(context)


def _cancel_all() -> None:
    while _at_work:
        _at_work.popitem()[1].close()


def register(registry: Registry) -> None:
    # Blender drops the running operators of a disabled add-on without calling their `cancel`.
    registry.callback(_cancel_all)
