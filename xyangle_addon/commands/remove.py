"""`xyangle remove`: take an installed effect out of a character, or list those that it holds."""

import argparse
import sys
from pathlib import Path
from typing import Any


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("remove", help="take an installed effect out of a character")
    parser.add_argument("character", type=Path, metavar="CHAR.def")
    parser.add_argument("name", nargs="?", metavar="NAME", help="without it, list the effects")
    parser.add_argument(
        "--overwrite-edits", action="store_true", help="go on even if it was edited by hand"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..install.errors import EditedByHand
    from ..install.installer import installed_effects, remove
    from ..messages import UserError

    if args.name is None:
        sys.stdout.writelines(f"{name}\n" for name in installed_effects(args.character))
        return 0
    try:
        removed = remove(args.character, args.name, overwrite_edits=args.overwrite_edits)
    except EditedByHand as error:
        raise UserError("{cause} To go on, add --overwrite-edits.", cause=error.message) from error
    print(removed.report, *removed.notes, sep="\n", file=sys.stderr)
    return 0
