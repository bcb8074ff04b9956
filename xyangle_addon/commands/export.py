"""`xyangle export`: a .blend's effect as code, or into a character."""

import argparse
import sys
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..export import ranges
from ..messages import Message, UserError, with_flags
from ..mugen.engine import TICKS_PER_SECOND, Engine
from ..progress import finish, listening
from . import accept_negative_numbers, number_in, require_blender

if TYPE_CHECKING:
    from ..blender.export.job import ExportJob

_OF_ONE_EFFECT = ("name", "object", "bone", "collection", "state", "anim", "id")
_STEERING = ("yaw", "pitch", "roll", "scale")


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="export a .blend's effect",
        description="Settings that are not given come from the .blend.",
    )
    accept_negative_numbers(parser)
    parser.set_defaults(run=run)
    switch = argparse.BooleanOptionalAction
    count, frame = number_in(int, ranges.NUMBER), number_in(int, ranges.FRAME)
    side, place = number_in(int, ranges.SCREEN_SIDE), number_in(float, ranges.POSITION)

    parser.add_argument(
        "blend", nargs="?", type=Path, help="the .blend, unless Blender has it open"
    )
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--out", metavar="PATH", help="the file to write, or - for standard output")
    add("--into", metavar="CHAR.def", help="the character to install the effect in")
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="replace a file that no export wrote, or another effect of the same name",
    )
    parser.add_argument("--overwrite-edits", action="store_true", help="--into: replace hand edits")
    parser.add_argument(
        "--convert-sff", action="store_true", help="--into: turn an SFF 1 into an SFF 2"
    )
    parser.add_argument(
        "--take-out-explods", action="store_true", help="--into: those that were imported"
    )

    add = parser.add_mutually_exclusive_group().add_argument
    add("--effect", metavar="NAME", help="one of the .blend's effects, in place of the active one")
    add("--all", action="store_true", help="every effect of the .blend; --out is then a folder")

    add = parser.add_argument_group("what to export").add_argument
    add("--object", action="append", default=[], metavar="NAME", help="may be repeated")
    add("--bone", action="append", default=[], nargs=2, metavar=("ARMATURE", "BONE"))
    add("--collection", metavar="NAME")
    add("--frames", nargs=2, type=frame, metavar=("FIRST", "LAST"))
    add("--fit", action="store_true", help="place the game round the effect, as Fit does")
    add("--frame-is-tick", action="store_true", help="ignore the frame rate")
    add("--pixels-per-unit", type=number_in(float, ranges.PIXELS_PER_UNIT), metavar="K")
    add("--character", type=Path, metavar="CHAR.def", help="where to look up anims' sizes and axes")
    add("--sprite-budget", type=number_in(float, ranges.SPRITE_BUDGET), metavar="MB")
    add("--no-cache", action="store_true", help="render every picture afresh")
    add("--sharpness", type=number_in(int, ranges.SHARPNESS), metavar="PERCENT", help="of pictures")
    add("--frame-step", type=number_in(int, ranges.FRAME_STEP), metavar="TICKS", help="of pictures")
    add("--eight-bit", action=switch, help="new sprites with 255 colours, as MUGEN 1.0 needs")
    add("--plain-action", action=switch, help="--into: one action, for projanim or sparkno")
    add("--rotation-only", action=switch)
    add("--offset", nargs=2, type=place, metavar=("X", "Y"), help="the pos for --rotation-only")

    add = parser.add_argument_group("target").add_argument
    add("--format", type=str.lower, choices=("cns", "zss", "csv"), help="default: PATH's ending")
    add("--engine", type=str.lower, choices=("mugen", "ikemen"))
    add("--size", nargs=2, type=side, metavar=("WIDTH", "HEIGHT"), help="of the game's window")
    add("--localcoord", type=side, metavar="WIDTH")
    add("--orthographic", action=switch, dest="ikemen_orthographic", help="Ikemen only")
    add(
        "--focal-length",
        type=number_in(float, ranges.FOCAL_LENGTH),
        metavar="F",
        help="Ikemen only",
    )

    add = parser.add_argument_group("code").add_argument
    add("--name", help="of the effect")
    add("--anim", type=count, dest="first_anim", metavar="N", help="the first action number")
    add("--id", type=count, dest="first_id", metavar="N", help="the first Explod ID")
    add("--start-time", type=number_in(int, ranges.START_TIME), metavar="TICK")
    add("--loop", action=switch)
    add("--loop-frames", nargs=2, type=frame, metavar=("START", "END"), help="as loop markers")
    add("--keyframes", action=switch, help="a value for each tick in place of fitted curves")
    add("--decimals", type=number_in(int, ranges.DECIMALS), metavar="N")
    add("--tolerance", type=number_in(float, ranges.TOLERANCE), metavar="PIXELS")
    add(
        "--yxy-fvar",
        type=number_in(int, ranges.YXY_FVAR),
        metavar="N",
        help="write YXY to fvars from N, and convert in game",
    )
    add("--explod-budget", type=number_in(int, ranges.EXPLOD_BUDGET), metavar="N")

    add = parser.add_argument_group("self-contained effect").add_argument
    add("--state", type=count, metavar="N", help="a Helper with stateno = N plays it")
    add("--find-free-state", action="store_true", help="--into: whatever the .blend says")
    add("--paste", action="store_true", help="controllers to paste, whatever the .blend says")
    add(
        "--move",
        type=_move,
        action="append",
        dest="moves",
        metavar="STATE[:TIME]",
        help="--into: add a starter to this state; may be repeated",
    )
    add("--when", dest="start_when", metavar="CONDITION", help="start only once this holds")
    add("--end-when", metavar="CONDITION", help="end once this holds")
    add("--no-move", action="store_true", help="no starter, whatever the .blend says")
    add("--anchor", type=str.lower, choices=("player", "stage", "opponent", "screen"))
    add("--follow", action=switch, help="the same as --anchor player, or stage")
    add("--speed", metavar="EXPRESSION", help="pixels a tick forward, on the stage")
    add("--speed-up", metavar="EXPRESSION", help="pixels a tick upward, on the stage")
    add("--on-contact", type=str.lower, choices=("go-on", "end", "next"))
    add("--hit-by", type=str.lower, choices=("auto", "projectiles", "attacks"), help="hurt boxes")
    add("--next-effect", metavar="NAME", help="what --on-contact next starts")
    add("--ending", type=str.lower, choices=("auto", "state", "hit", "never"))
    for pause in ("hit-pause", "pause", "super-pause"):
        add(f"--freeze-in-{pause}", action=switch)
    add("--play-own-pauses", action=switch, help="those that the move makes, such as a super's")
    for name in _STEERING:
        add(f"--{name}", metavar="EXPRESSION", help=f"steer the {name} at run time")
    add("--pivot", nargs=2, type=place, metavar=("X", "Y"), help="what steering turns about")


def _move(text: str) -> tuple[int, int | None]:
    state, colon, time = text.partition(":")
    number = number_in(int, ranges.NUMBER)(state)
    return number, number_in(int, ranges.START_TIME)(time) if colon else None


def run(args: argparse.Namespace) -> int:
    require_blender("export")
    from ..blender import command

    if args.all and (flag := next((f for f in _OF_ONE_EFFECT if _is_given(args, f)), None)):
        raise UserError("--{flag} is for one effect. Leave it out, or use --effect.", flag=flag)
    if args.out and (args.convert_sff or args.find_free_state):
        raise UserError("--convert-sff and --find-free-state are for a character. Use --into.")
    command.open_blend(args.blend)
    written: set[str] = set()
    with closing(command.chosen_effects(args.effect, args.all)) as effects, listening(_say):
        for _ in effects:
            _export(args, written)
    return 0


def _say(message: Message) -> None:
    print(with_flags(message), file=sys.stderr, flush=True)


def _is_given(args: argparse.Namespace, flag: str) -> bool:
    return getattr(args, f"first_{flag}", getattr(args, flag, None)) not in (None, [])


def _export(args: argparse.Namespace, written: set[str]) -> None:
    from ..blender import command
    from ..blender.export import run as exporting
    from ..blender.export.fitting import fit_steps
    from ..blender.export.job import file_name_for
    from ..blender.settings.paths import claim_file, resolve_path

    def read() -> "ExportJob":
        job = command.named_job(args.object, args.bone, args.collection, args.out is None)
        return _with_options(_with_source(job, args), args)

    if args.fit:
        finish(fit_steps(command.context(), read()))
    job = read()
    if args.out is None:
        consents = args.overwrite_edits, args.overwrite, args.convert_sff, args.take_out_explods
        job = job.with_id("") if args.name else job
        installed = finish(
            exporting.install_steps(command.context(), job, resolve_path(args.into), *consents)
        )
        export = installed.export
        told = [*export.forms, *installed.notes, installed.report, *installed.facts]
        if installed.wants_sff2:
            told.append(
                Message("For the true picture, add --convert-sff. It then needs MUGEN 1.1.")
            )
    else:
        path = None if args.out == "-" else resolve_path(args.out)
        if path and args.all:
            path /= file_name_for(job)
            claim_file(path, written)
        export = finish(exporting.export_steps(command.context(), job, path, args.overwrite))
        told = [*export.notes, export.report]
    told += (Message("{asked}: {code}", asked=a, code=c) for a, c in export.triggers.items())
    has_starter = args.out is None and (job.options.move is not None or job.options.plain_action)
    printed = export.text if args.out == "-" else "" if has_starter else export.starter
    sys.stdout.write(printed.replace("\r\n", "\n"))
    print(*map(with_flags, told), sep="\n", file=sys.stderr)


def _with_source(job: "ExportJob", args: argparse.Namespace) -> "ExportJob":
    first, last = args.frames or (None, None)
    return job.with_source(
        **_given(
            first_frame=first,
            last_frame=last,
            frames_per_second=TICKS_PER_SECOND if args.frame_is_tick else None,
            pixels_per_unit=args.pixels_per_unit,
            character=args.character,
            uses_cache=not args.no_cache,
        )
    )


def _with_options(job: "ExportJob", args: argparse.Namespace) -> "ExportJob":
    from ..blender import command
    from ..blender.export.run import format_of
    from ..export.options import Anchor, Contact, Ending, Format, HitBy, speed_of

    old = job.options
    changes = {field.name: getattr(args, field.name, None) for field in fields(old)}
    steering = {name: getattr(args, name) for name in _STEERING}
    anchor = args.anchor or {True: "player", False: "stage"}.get(args.follow)
    changes.update(
        format=Format(args.format) if args.format else format_of(Path(args.out or "")),
        engine=args.engine and Engine(args.engine),
        ending=args.ending and Ending(args.ending),
        anchor=Anchor(anchor) if anchor else None,
        on_contact=args.on_contact and Contact(args.on_contact),
        hit_by=args.hit_by and HitBy(args.hit_by),
        ikemen_focal_length=args.focal_length,
        screen=replace(old.screen, **_given(size=args.size, local_width=args.localcoord)),
        steering=replace(old.steering, **_given(pivot=args.pivot, **steering)),
    )
    changes |= {
        k: speed_of(text) for k in ("speed", "speed_up") if (text := changes[k]) is not None
    }
    if args.moves:
        stored = dict(old.moves) if args.start_time is None else {}
        usual = old.start_time if args.start_time is None else args.start_time
        moves = [(s, stored.get(s, usual) if time is None else time) for s, time in args.moves]
        (changes["move"], changes["start_time"]), *changes["more_moves"] = moves
    if args.focal_length and args.ikemen_orthographic is None:
        changes["ikemen_orthographic"] = False
    if args.into and not args.format and old.format is Format.CSV:
        changes["format"] = Format.CNS
    job = job.with_options(**_given(**changes))
    if args.loop is False and not args.loop_frames:
        job = job.with_options(loop_frames=None)
    if job.options.loop_frames:
        job = job.with_options(loop=False)
    if (args.focal_length or args.ikemen_orthographic) and job.options.target is Engine.MUGEN:
        raise UserError("Only Ikemen GO has a choice of projection. Add --engine ikemen.")
    if args.next_effect and args.out:
        job = job.with_options(next_state=command.state_of_effect(args.next_effect))
    job = job.with_options(move=None) if args.no_move else job
    return job.with_options(state=None) if args.paste or args.find_free_state else job


def _given(**values: Any) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in values.items()
        if value is not None
    }
