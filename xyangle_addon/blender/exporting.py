"""The export as operators and the command line both run it.

Each function is a generator that yields how much is done, from 0 to 1, and returns its result.
Closing it cancels the work and puts the scene back. Files are written last, in one step.
"""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import bpy

from ..effect.model import Effect
from ..export.build import Export, build
from ..export.options import Format
from ..files import write_file
from ..messages import UserError
from .jobs import ExportJob
from .sampling.sample import sample
from .sampling.stage import is_sampling as is_sampling

if TYPE_CHECKING:
    from ..install.installer import Installed

Result = TypeVar("Result")
Steps = Generator[float, None, Result]

_SAMPLING_SHARE = 0.8


def finish(steps: Steps[Result]) -> Result:
    with closing(steps):
        while True:
            try:
                next(steps)
            except StopIteration as end:
                result: Result = end.value
                return result


def part(steps: Steps[Result], start: float, end: float) -> Steps[Result]:
    """The same work as one stretch of a longer job."""
    with closing(steps):
        while True:
            try:
                done = next(steps)
            except StopIteration as stop:
                result: Result = stop.value
                return result
            yield start + done * (end - start)


def format_of(path: Path) -> Format | None:
    return Format.__members__.get(path.suffix[1:].upper())


def sample_steps(context: bpy.types.Context, job: ExportJob) -> Steps[Effect]:
    return sample(context, job.source, job.options)


def export_steps(
    context: bpy.types.Context, job: ExportJob, path: Path | None = None
) -> Steps[Export]:
    effect = yield from part(sample_steps(context, job), 0, _SAMPLING_SHARE)
    export = build(effect, job.options)
    if path is not None:
        yield 0.99  # The last chance to cancel.
        write_file(path, export.data)
    return export


def character_steps(context: bpy.types.Context, job: ExportJob, definition: Path) -> Steps[Effect]:
    """The effect for this character. Sprites taken from another one are added as pictures."""
    if job.options.format is Format.CSV:
        raise UserError("A character cannot play CSV. Choose CNS or ZSS.")
    source = job.with_source(character=definition).source
    return (yield from sample(context, source, job.options, strict=True))


def install_steps(
    context: bpy.types.Context, job: ExportJob, definition: Path, overwrite_edits: bool = False
) -> Steps["Installed"]:
    from ..install.installer import install

    effect = yield from part(character_steps(context, job, definition), 0, _SAMPLING_SHARE)
    return install(effect, job.options, definition, overwrite_edits=overwrite_edits)
