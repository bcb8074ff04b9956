"""Putting the effect into the character, taking it out, and trying it in the game."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Event

from ...install.errors import IsCopy
from ...install.installer import installed_id, remove
from ...install.loose import FOR_SPRMAKE, write_folder
from ...install.plan import Installed
from ...install.restore import backups_of, restore
from ...install.trial.launch import Trial, try_it
from ...messages import Message, UserError
from ...progress import Steps
from ..common.faults import guarded
from ..common.layout import paragraph
from ..common.operator import Result
from ..common.properties import BoolProperty, StringProperty, browsed_path
from ..common.registry import Registry
from ..export.job import read_job
from ..export.run import character_steps, install_steps, sample_steps
from ..settings import scene_settings
from ..settings.identity import keep_id, new_id
from ..settings.options import read_options
from ..settings.paths import character_path, resolve_path
from .consent import AskingOperator
from .preferences import is_first_offer, preferences
from .questions import REPLACE, Question, ask
from .results import CONVERT, ExportOperator, ExportResult

_POLL_SECONDS = 1.0

_trials: list[Trial] = []


def install_outcome(installed: Installed) -> ExportResult:
    export = installed.export
    lines = [installed.report, *installed.facts, *export.forms, export.report]
    if installed.backup:
        lines.append(
            Message('The old files are in "{folder}".', folder=installed.backup.parent.name)
        )
    is_plain_action = any(art.scale for art in installed.anims)
    starter = export.starter if installed.move is None and not is_plain_action else ""
    return ExportResult(
        lines, installed.notes, starter, wants_sff2=installed.wants_sff2, triggers=export.triggers
    )


def install_active_effect(
    context: Context, *consents: bool, keep_both: bool = False
) -> Steps[Installed]:
    """Installs it, and stores its name and ID. `consents` are those of `install_steps`."""
    settings = scene_settings(context.scene)
    path, job = character_path(context.scene), read_job(context, installing=True)
    effect_id = new_id() if keep_both or not settings.effect_id else settings.effect_id
    if effect_id != settings.effect_id:
        job = job.with_id(effect_id)
    installed = yield from install_steps(context, job, path, *consents)
    # Saving the .blend under another name must not rename the effect.
    settings.effect_name = job.options.name
    keep_id(settings, effect_id)
    return installed


def name_is_taken(context: Context) -> bool:
    """Says whether the character has another effect of the active one's name."""
    found = installed_id(character_path(context.scene), read_options(context.scene).name)
    return found not in ("", scene_settings(context.scene).effect_id)


class CharacterOperator(AskingOperator):
    overwrite_edits: bool = BoolProperty(
        name="Overwrite Edits",
        description="Go on even if the effect's code in the character was edited by hand",
        options={"HIDDEN", "SKIP_SAVE"},
    )


class XYANGLE_OT_export_to_character(CharacterOperator):
    bl_idname = "xyangle.export_to_character"
    bl_label = "Export to Character"
    bl_description = (
        "Add the effect's states, actions and sprites to the character, or update them. "
        "The files that change are backed up"
    )

    convert_sff: bool = BoolProperty(
        name="Convert to SFF 2",
        description="Turn the character's SFF 1 into an SFF 2, which keeps soft pictures smooth "
        "and needs MUGEN 1.1. The old file is backed up",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    keep_both: bool = BoolProperty(
        name="Keep Both",
        description="Install it as a new effect, beside the one that it was copied from",
        options={"HIDDEN", "SKIP_SAVE"},
    )
    take_out_explods: bool = BoolProperty(
        name="Take Out Its Explods",
        description="Turn off the move's own Explods that the effect was imported from, until it "
        "is removed",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        own = properties.bl_rna.properties["convert_sff"].description
        return str(bpy.app.translations.pgettext_tip(own)) if properties.convert_sff else ""

    def invoke(self, context: Context, event: Event) -> Result:
        name = read_options(context.scene).name
        if self.overwrite or not name_is_taken(context):
            return self.start(context)
        question = Message(
            'The character has an effect named "{name}" already. To keep both, cancel and give '
            "this one another name.",
            name=name,
        )
        return self.confirm(question, REPLACE, overwrite=True)

    def refuse(self, error: UserError) -> Result:
        name = read_options(bpy.context.scene).name
        if isinstance(error, IsCopy) and self.was_clicked and error.message.values["name"] != name:
            both = Message("Keep Both"), self.given() | {"keep_both": True}
            answer = self.given() | {"overwrite": True}
            return ask(Question(error.message, REPLACE, self.bl_idname, answer, other_answer=both))
        return super().refuse(error)

    def steps(self, context: Context) -> Steps[None]:
        is_first_time = self.keep_both or not scene_settings(context.scene).effect_id
        consents = self.overwrite_edits, self.overwrite, self.convert_sff, self.take_out_explods
        installed = yield from install_active_effect(context, *consents, keep_both=self.keep_both)
        self.conclude(context, outcome := install_outcome(installed))
        if not self.was_clicked:
            return
        if installed.doubled:
            offer = Message("{report}\n{note}", report=installed.report, note=installed.doubled)
            button = Message("Take Out Its Explods")
            ask(Question(offer, button, self.bl_idname, {"take_out_explods": True}, False))
        elif installed.wants_sff2 and is_first_offer(context, character_path(context.scene)):
            offer = Message(
                "{report}\nIts soft parts will look hard or grainy, as the character has an SFF 1. "
                "As SFF 2 they are smooth, and the character looks the same but needs MUGEN 1.1.",
                report=installed.report,
            )
            ask(Question(offer, CONVERT, self.bl_idname, {"convert_sff": True}, False))
        elif (is_first_time or self.convert_sff) and outcome.starter:
            next_step = Message(
                "{report}\nTo play it, paste its Helper controller into the state of your move.",
                report=installed.report,
            )
            ask(Question(next_step, Message("Copy Helper"), "xyangle.copy_starter", {}, False))


class XYANGLE_OT_remove_from_character(CharacterOperator):
    bl_idname = "xyangle.remove_from_character"
    bl_label = "Remove from Character"
    bl_description = "Take an effect's states, actions and sprites out of the character"
    bl_options = set()

    name: str = StringProperty(
        name="Name", description="Empty means this scene's effect", options={"SKIP_SAVE"}
    )
    confirmed: bool = BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def _effect(self, context: Context) -> str:
        return str(self.name or read_options(context.scene).name)

    def invoke(self, context: Context, event: Event) -> Result:
        if self.confirmed:
            return self.start(context)
        question = Message('Remove "{name}" from the character?', name=self._effect(context))
        return self.confirm(question, Message("Remove It"), confirmed=True)

    def steps(self, context: Context) -> Steps[None]:
        path = character_path(context.scene)
        removed = remove(path, self._effect(context), overwrite_edits=self.overwrite_edits)
        self.conclude(context, ExportResult([removed.report], removed.notes))
        yield 1


class XYANGLE_OT_restore_backup(AskingOperator):
    bl_idname = "xyangle.restore_backup"
    bl_label = "Restore Backup"
    bl_description = "Put the character's files back as they were before this change"
    bl_options = set()

    name: str = StringProperty(options={"HIDDEN", "SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> Result:
        labels = {each.name: each.label for each in backups_of(character_path(context.scene))}
        if self.overwrite or self.name not in labels:
            return self.start(context)
        question = Message(
            "Put the files back as they were on {label}? Whatever was changed in them since is "
            "undone, your own edits too. The present files are backed up first.",
            label=labels[self.name],
        )
        return self.confirm(question, Message("Restore"), overwrite=True)

    def steps(self, context: Context) -> Steps[None]:
        restored = restore(character_path(context.scene), self.name)
        self.conclude(context, ExportResult([restored.report], restored.notes))
        yield 1


class XYANGLE_OT_export_folder(AskingOperator):
    bl_idname = "xyangle.export_folder"
    bl_label = "Export to Folder"
    bl_description = "Write PNG sprites, AIR text, the code and a sprmake2 list, to add by hand"
    bl_options = set()

    directory: str = browsed_path("DIR_PATH")
    filter_folder: bool = BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Context, event: Event) -> Result:
        return self.start(context) if self.overwrite else self.browse(context)

    def steps(self, context: Context) -> Steps[None]:
        folder, job = resolve_path(self.directory), read_job(context, installing=True)
        path: Path | None = None
        if scene_settings(context.scene).character:
            path = character_path(context.scene)
            effect = yield from character_steps(context, job, path, FOR_SPRMAKE)
        else:
            effect = yield from sample_steps(context, job.with_source(sprite_format=FOR_SPRMAKE))
        written = write_folder(effect, job.options, folder, path, overwrite=self.overwrite)
        self.conclude(context, install_outcome(written))


class XYANGLE_OT_try_it(ExportOperator):
    bl_idname = "xyangle.try_it"
    bl_label = "Try It"
    bl_description = (
        "Start the game on a temporary copy of the character, with the effect in a loop. "
        "The first time, choose your mugen.exe or Ikemen_GO.exe"
    )
    bl_options = set()

    filepath: str = browsed_path()

    def invoke(self, context: Context, event: Event) -> Result:
        known = preferences(context).engine_path
        return self.start(context) if known and Path(known).exists() else self.browse(context)

    def draw(self, context: Context) -> None:
        hint = Message("Choose your mugen.exe or Ikemen_GO.exe. It is kept in the preferences.")
        paragraph(self.layout, context, hint, "INFO")

    def steps(self, context: Context) -> Steps[None]:
        chosen = self.filepath or preferences(context).engine_path
        if not chosen:
            raise UserError("Set Game Program in XYangle's preferences first.")
        program, path = resolve_path(chosen), character_path(context.scene)
        job = read_job(context, installing=True)
        effect = yield from character_steps(context, job, path)
        trial = try_it(effect, job.options, path, program, job.origin, job.imported)
        _trials.append(trial)
        if not bpy.app.timers.is_registered(poll_trials):
            bpy.app.timers.register(poll_trials, persistent=True)
        if self.filepath:
            preferences(context).engine_path = str(program.absolute())
            context.preferences.is_dirty = True
        self.conclude(context, ExportResult([trial.report], trial.notes))


@guarded
def poll_trials() -> float | None:
    """A timer, since Blender does not support Python threads that outlive an operator."""
    _trials[:] = [trial for trial in _trials if not trial.poll()]
    return _POLL_SECONDS if _trials else None


def _stop_polling() -> None:
    if bpy.app.timers.is_registered(poll_trials):
        bpy.app.timers.unregister(poll_trials)


def register(registry: Registry) -> None:
    registry.callback(_stop_polling)
    registry.add_classes(
        XYANGLE_OT_export_to_character,
        XYANGLE_OT_remove_from_character,
        XYANGLE_OT_restore_backup,
        XYANGLE_OT_export_folder,
        XYANGLE_OT_try_it,
    )
