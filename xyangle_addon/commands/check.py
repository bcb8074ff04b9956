"""`xyangle check`: what would stop MUGEN 1.1, or draw wrongly in it."""

import argparse
import sys
from pathlib import Path
from typing import Any, TextIO

from ..messages import Message, UserError
from ..mugen.engine import Engine
from ..mugen.problem import Problem


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("check", help="find what would stop MUGEN 1.1 or draw wrongly")
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a state file, controllers to paste, or a DEF for all of its state files",
    )
    parser.set_defaults(run=run)


def add_engine_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        type=str.lower,
        choices=[engine.value for engine in Engine],
        help="default: the one that the DEF names, or else mugen",
    )


def chosen_engine(args: argparse.Namespace, needs_ikemen: bool) -> Engine:
    return Engine(args.engine or ("ikemen" if needs_ikemen else "mugen"))


def run(args: argparse.Namespace) -> int:
    problems: list[Problem] = []
    unreadable = False
    for path in args.files:
        try:
            found = _check_file(path)
        except UserError as error:
            print(f"xyangle: {error}", file=sys.stderr)
            unreadable = True
        else:
            print_problems(found, sys.stdout)
            problems += found
    if problems or not unreadable:
        errors = sum(problem.fatal for problem in problems)
        summary = Message(
            "Errors: {errors}. Warnings: {warnings}.",
            errors=errors,
            warnings=len(problems) - errors,
        )
        print(summary, file=sys.stderr)
    return int(unreadable or bool(problems))


def print_problems(problems: list[Problem], stream: TextIO) -> None:
    for problem in problems:
        place = f"{problem.file}:{problem.line}" if problem.line else problem.file
        print(f"{place}: {'error' if problem.fatal else 'warning'}: {problem.message}", file=stream)


def _check_file(path: Path) -> list[Problem]:
    from ..mugen.check import check_character, check_text
    from ..mugen.definition import read_definition
    from ..mugen.text import read_text, sections

    if path.suffix.lower() == ".def":
        return check_character(read_definition(path))
    if path.suffix.lower() == ".zss":
        raise UserError('"{path}" is ZSS, which only Ikemen reads. Give a CNS file.', path=path)
    text = read_text(path)
    if not any(section.name.startswith(("state", "data", "command")) for section in sections(text)):
        raise UserError(
            '"{path}" has no [Statedef] or [State] section. Give a state file or a DEF.', path=path
        )
    return check_text(text, str(path))
