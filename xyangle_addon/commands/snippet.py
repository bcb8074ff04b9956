"""`xyangle snippet`: controllers that convert angles inside the game."""

import argparse
import sys
from typing import Any

from ..export import ranges
from . import number_in
from .convert import add_systems


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("snippet", help="print code that converts angles in the game")
    add_systems(parser)
    inputs = parser.add_mutually_exclusive_group(required=True)
    inputs.add_argument("--read-fvar", type=int, metavar="A", help="read fvar(A) to fvar(A+2)")
    inputs.add_argument("--read", nargs=3, metavar="EXPR", help="read three CNS expressions")
    parser.add_argument(
        "--write-fvar", type=int, required=True, metavar="B", help="write fvar(B) to fvar(B+2)"
    )
    parser.add_argument(
        "--scratch-fvar", type=int, metavar="S", help="hold the expressions in fvar(S) to fvar(S+2)"
    )
    parser.add_argument("--format", type=str.lower, choices=("cns", "zss"), default="cns")
    parser.add_argument(
        "--use", choices=("explod", "modify"), help="append an Explod or a ModifyExplod"
    )
    number = number_in(int, ranges.NUMBER)
    parser.add_argument("--anim", type=number, metavar="N", help="the Explod's anim")
    parser.add_argument("--id", type=number, metavar="N", dest="explod_id", help="the Explod's ID")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..export.options import Format
    from ..export.snippet import Use, snippet
    from ..geometry.euler import Angles

    numbers = {
        name: value for name in ("anim", "explod_id") if (value := getattr(args, name)) is not None
    }
    text = snippet(
        Angles(args.source),
        Angles(args.target),
        args.read_fvar if args.read is None else tuple(args.read),
        args.write_fvar,
        scratch=args.scratch_fvar,
        format=Format(args.format),
        use=Use(args.use or "nothing"),
        **numbers,
    )
    sys.stdout.write(text.replace("\r\n", "\n"))  # The stream makes the platform's line ends.
    return 0
