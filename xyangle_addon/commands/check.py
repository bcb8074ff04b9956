"""`xyangle check`: what would stop MUGEN 1.1, or draw wrongly in it."""

import argparse
import sys
from pathlib import Path
from typing import Any, TextIO

from ..messages import Message, UserError
from ..mugen.engine import Engine
from ..mugen.problem import Problem, grouped


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("check", help="find what would stop MUGEN 1.1 or draw wrongly")
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a state file, controllers to paste, or a DEF for all of its state files",
    )
    add_engine_option(parser)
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
            found, unchecked = _check_file(path, args)
        except UserError as error:
            print(f"xyangle: {error}", file=sys.stderr)
            unreadable = True
        else:
            print_problems(found, sys.stdout)
            problems += found
            for message in unchecked:
                print(message, file=sys.stderr)
    errors = sum(problem.fatal for problem in problems)
    if not args.engine and any("Ikemen" in problem.message.template for problem in problems):
        hint = Message(
            "These errors are MUGEN 1.1's. If the code is only for Ikemen, add --engine ikemen."
        )
        print(hint, file=sys.stderr)
    if problems or not unreadable:
        summary = Message(
            "Errors: {errors}. Warnings: {warnings}.",
            errors=errors,
            warnings=len(problems) - errors,
        )
        print(summary, file=sys.stderr)
    return int(unreadable or bool(problems))


def print_problems(problems: list[Problem], stream: TextIO) -> None:
    for problem in grouped(problems):
        place = f"{problem.file}:{problem.line}" if problem.line else problem.file
        print(f"{place}: {'error' if problem.fatal else 'warning'}: {problem.message}", file=stream)


def _check_file(path: Path, args: argparse.Namespace) -> tuple[list[Problem], list[Message]]:
    """Returns the file's problems, and notes on what was not checked."""
    from ..install.ownership.damage import check_installed
    from ..mugen.character import Character
    from ..mugen.check import check_character, check_text
    from ..mugen.cns import is_zss
    from ..mugen.text import read_text, sections

    zss = []
    if path.suffix.lower() == ".def":
        character = Character(path)
        engine = chosen_engine(args, character.definition.needs_ikemen)
        problems = [*check_character(character.definition, engine), *check_installed(character)]
        zss = [file.name for file in character.definition.state_files if is_zss(file)]
    elif is_zss(path):
        raise UserError('"{path}" is ZSS, which is not checked. Give a CNS file.', path=path)
    else:
        text, engine = read_text(path), chosen_engine(args, needs_ikemen=False)
        if not any(each.name.startswith(("state", "data", "command")) for each in sections(text)):
            raise UserError(
                '"{path}" has no [Statedef] or [State] section. Give a state file or a DEF.',
                path=path,
            )
        problems = check_text(text, str(path), engine)
    if engine is Engine.MUGEN:
        return problems, []
    scope = Message(
        '"{path}" was checked for Ikemen. '
        "Its expressions and the names of its triggers and controllers were not checked.",
        path=path.name,
    )
    skipped = Message("ZSS is not checked: {files}.", files=", ".join(zss))
    return problems, [scope, skipped] if zss else [scope]
