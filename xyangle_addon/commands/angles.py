"""`xyangle angles`: what Copy Keyframes gives, on standard output or in a file."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ..export import ranges
from ..export.options import Format
from ..messages import with_flags
from ..progress import finish
from . import accept_negative_numbers, number_in, require_blender


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "angles",
        help="print XYZ and YXY angles as keyframes",
        description="Without --object or --bone, it takes what is selected in the .blend.",
    )
    accept_negative_numbers(parser)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("blend", nargs="?", type=Path, help="the .blend, unless Blender has it open")
    add("--object", action="append", default=[], metavar="NAME", help="may be repeated")
    add("--bone", action="append", default=[], nargs=2, metavar=("ARMATURE", "BONE"))
    add("--frames", nargs=2, type=number_in(int, ranges.FRAME), metavar=("FIRST", "LAST"))
    add("--out", default="-", metavar="PATH", help="a file, in place of standard output")
    add("--format", type=str.lower, choices=("cns", "zss", "csv"), help="default: PATH's ending")
    add("--overwrite", action="store_true", help="replace a file that no export wrote")


def run(args: argparse.Namespace) -> int:
    require_blender("angles")
    from ..blender import command
    from ..blender.export.run import export_steps, format_of
    from ..blender.posing.keyframes import keyframes_job
    from ..blender.settings.paths import resolve_path

    command.open_blend(args.blend)
    job = keyframes_job(command.context(), command.named_objects(args.object, args.bone))
    if args.frames:
        job = job.with_source(first_frame=args.frames[0], last_frame=args.frames[1])
    path = None if args.out == "-" else resolve_path(args.out)
    if chosen := Format(args.format) if args.format else path and format_of(path):
        job = job.with_options(format=chosen)
    export = finish(export_steps(command.context(), job, path, args.overwrite))
    if path is None:
        sys.stdout.write(export.text.replace("\r\n", "\n"))
    print(*map(with_flags, [*export.notes, export.report]), sep="\n", file=sys.stderr)
    return 0
