"""Exporting the code to a file, the clipboard or a text block."""

from pathlib import Path

import bpy
from bpy.types import Context, Event

from ...export import ranges
from ...export.build import Export
from ...export.options import Format
from ...install.errors import WouldReplace
from ...messages import Message, UserError
from ...progress import Steps
from ..common.layout import paragraph
from ..common.operator import Result
from ..common.properties import BoolProperty, IntProperty, StringProperty, browsed_path
from ..common.registry import Registry
from ..export.job import ExportJob, read_job
from ..export.run import export_steps, format_of
from ..settings import scene_settings
from ..settings.options import read_options
from ..settings.paths import resolve_path
from .consent import AskingOperator
from .paths import to_remember
from .questions import Question, ask
from .results import ExportOperator, ExportResult
from .texts import to_clipboard, to_text_block

PLAIN_ENDINGS = (".st", ".txt")


def can_export_again(scene: bpy.types.Scene) -> bool:
    """Whether there is a remembered file, and one that suits the format."""
    settings = scene_settings(scene)
    return bool(settings.path) and format_of(Path(settings.path)) in (None, Format[settings.format])


def text_outcome(where: Message, export: Export) -> ExportResult:
    return ExportResult(
        [where, export.report], export.notes, export.starter, triggers=export.triggers
    )


class FileExportOperator(AskingOperator):
    filepath: str = browsed_path()
    filter_glob: str = StringProperty(default="*.cns;*.zss;*.csv;*.st;*.txt", options={"HIDDEN"})
    check_existing: bool = BoolProperty(default=True, options={"HIDDEN"})

    def draw(self, context: Context) -> None:
        hint = Message("The ending picks the format: .cns, .zss or .csv.")
        paragraph(self.layout, context, hint, "INFO")

    def destination(self, context: Context) -> Path:
        settings = scene_settings(context.scene)
        path = resolve_path(self.filepath or settings.path)
        if path.is_dir():
            raise UserError('"{path}" is a folder. Give the file a name.', path=path)
        if format_of(path) or path.suffix.lower() in PLAIN_ENDINGS:
            return path
        return Path(f"{path}.{Format[settings.format].value}")

    def browse(self, context: Context) -> Result:
        options, last = read_options(context.scene), scene_settings(context.scene).path
        suggested = bpy.path.abspath(last) or str(Path(bpy.data.filepath).parent / options.name)
        if not can_export_again(context.scene):
            stem = suggested.rpartition(".")[0] if last else suggested
            suggested = f"{stem}.{options.format.value}"
        self.filepath = suggested
        return super().browse(context)

    def confirm(self, question: Message, button: Message, **answer: object) -> Result:
        hint = Message(
            "{cause} To add the effect to a character, use Export to Character.", cause=question
        )
        answer["filepath"] = str(self.destination(bpy.context))
        return ask(Question(hint, button, "xyangle.export", answer))

    def steps(self, context: Context) -> Steps[None]:
        path = self.destination(context)
        job = yield from self.write(context, read_job(context), path)
        settings = scene_settings(context.scene)
        settings.path, settings.format = to_remember(path), job.options.format.name

    def write(self, context: Context, job: ExportJob, path: Path) -> Steps[ExportJob]:
        job = job.with_options(format=format_of(path) or job.options.format)
        export = yield from export_steps(context, job, path, self.overwrite)
        self.conclude(context, text_outcome(Message('Wrote "{name}".', name=path.name), export))
        return job


class XYANGLE_OT_export(FileExportOperator):
    bl_idname = "xyangle.export"
    bl_label = "Export Again"
    bl_description = "Write the same file as last time"

    def invoke(self, context: Context, event: Event) -> Result:
        if self.filepath or can_export_again(context.scene):
            return self.start(context)
        return self.browse(context)


class XYANGLE_OT_export_file(FileExportOperator):
    bl_idname = "xyangle.export_file"
    bl_label = "Export to File"
    bl_description = "Write the code to a file. Its ending picks the format: .cns, .zss or .csv"

    def invoke(self, context: Context, event: Event) -> Result:
        read_job(context)  # Nobody should choose a file only to hear that nothing is selected.
        return self.browse(context)


class XYANGLE_OT_export_collection(FileExportOperator):
    """What Blender runs for an exporter in a collection's properties."""

    bl_idname = "xyangle.export_collection"
    bl_label = "MUGEN Effect"
    bl_description = "Write this collection as an effect, with the settings of the XYangle tab"
    bl_options = {"INTERNAL"}

    collection: str = StringProperty(options={"HIDDEN"})
    number: int = IntProperty(
        name="First Number",
        description="The state, first anim and first ID of this collection's effect, so that it "
        "does not clash with the others. 0 uses those of the XYangle tab",
        **ranges.NUMBER,
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "number")

    def steps(self, context: Context) -> Steps[None]:
        collection: bpy.types.Collection | None = bpy.data.collections.get(self.collection)
        if collection is None or not self.filepath:
            raise UserError("The exporter needs a collection and a file path.")
        path = self.destination(context)
        job = read_job(context, collection=collection).with_options(name=collection.name)
        if number := self.number:
            state = None if job.options.state is None else number
            job = job.with_options(state=state, first_anim=number, first_id=number)
        try:
            yield from self.write(context, job, path)
        except WouldReplace as error:  # Blender runs its exporters without a chance to ask.
            raise UserError(
                '"{path}" holds text that no export wrote. Choose another file.', path=path
            ) from error


class XYANGLE_OT_copy(ExportOperator):
    bl_idname = "xyangle.copy"
    bl_label = "Copy Code"
    bl_description = "Copy the code, to paste into your character's files"
    bl_options = set()

    def steps(self, context: Context) -> Steps[None]:
        export = yield from export_steps(context, read_job(context))
        self.conclude(context, text_outcome(to_clipboard(context, export.text), export))


class XYANGLE_OT_export_text(ExportOperator):
    bl_idname = "xyangle.export_text"
    bl_label = "Write to Text Block"
    bl_description = "Put the code in a text block, to read in Blender's Text Editor"

    def steps(self, context: Context) -> Steps[None]:
        job = read_job(context)
        export = yield from export_steps(context, job)
        name = f"{job.options.name}.{job.options.format.value}"
        self.conclude(context, text_outcome(to_text_block(context, name, export.text), export))


def register(registry: Registry) -> None:
    registry.add_classes(
        XYANGLE_OT_export,
        XYANGLE_OT_export_file,
        XYANGLE_OT_export_collection,
        XYANGLE_OT_copy,
        XYANGLE_OT_export_text,
    )
