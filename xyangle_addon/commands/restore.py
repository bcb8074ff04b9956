"""`xyangle restore`: put a character's files back from a backup, or list its backups."""

import argparse
import sys
from pathlib import Path
from typing import Any


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("restore", help="put a character's files back from a backup")
    parser.add_argument("character", type=Path, metavar="CHAR.def")
    parser.add_argument("backup", nargs="?", metavar="BACKUP", help="without it, list the backups")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..install.restore import backups_of, restore

    if args.backup is None:
        sys.stdout.writelines(f"{b.name}\t{b.label}\n" for b in backups_of(args.character))
        return 0
    restored = restore(args.character, Path(args.backup).name)
    print(restored.report, *restored.notes, sep="\n", file=sys.stderr)
    return 0
