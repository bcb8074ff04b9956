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
    from ..install.installer import installed_effects, remove

    names = installed_effects(args.character)
    if args.name is None:
        sys.stdout.writelines(f"{name}\n" for name in names)
        return 0
    # A name may be given as it was listed, with escapes for the letters that the console lacks.
    spelled = (name for name in names if _escaped(name) == _escaped(args.name))
    name = args.name if args.name in names else next(spelled, args.name)
    removed = remove(args.character, name, overwrite_edits=args.overwrite_edits)
    print(removed.report, *removed.notes, sep="\n", file=sys.stderr)
    return 0


def _escaped(name: str) -> bytes:
    return name.encode("ascii", "backslashreplace")
