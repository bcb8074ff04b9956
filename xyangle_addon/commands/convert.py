"""`xyangle convert`: triples of angles from one system to the other."""

import argparse
import math
import sys
import unicodedata
from io import TextIOWrapper
from itertools import islice
from typing import Any, cast

from ..messages import UserError
from . import accept_negative_numbers

_LINES_AT_ONCE = 65_536
_MAX_LINE = 1000
_MAX_DEGREES = 1e9


def add_systems(parser: argparse.ArgumentParser) -> None:
    for flag, name in (("--from", "source"), ("--to", "target")):
        parser.add_argument(flag, dest=name, required=True, type=str.lower, choices=("xyz", "yxy"))


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("convert", help="convert angles between XYZ and YXY")
    add_systems(parser)
    parser.add_argument(
        "angles", nargs="*", metavar="A B C", help="degrees; without them, a triple a line on stdin"
    )
    accept_negative_numbers(parser)
    parser.set_defaults(run=run, usage_error=parser.error)


def run(args: argparse.Namespace) -> int:
    import numpy as np

    from ..geometry.euler import Angles, convert

    if args.angles and len(args.angles) != 3:
        args.usage_error("give three angles, or none to read standard input")
    if args.angles:
        lines = enumerate([" ".join(args.angles)], 1)
    else:
        stream = cast(TextIOWrapper, sys.stdin)
        stream.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)
        lines = enumerate(iter(lambda: stream.readline(_MAX_LINE + 1), ""), 1)
    while block := list(islice(lines, _LINES_AT_ONCE)):
        numbers = [value for number, line in block for value in _triple(line, number)]
        angles = convert(np.reshape(numbers, (-1, 3)), Angles(args.source), Angles(args.target))
        values = (angles.round(6) + 0.0).ravel().tolist()
        sys.stdout.write("%.9g %.9g %.9g\n" * len(angles) % tuple(values))
    return 0


def _triple(line: str, number: int) -> list[float]:
    """Reads three numbers, or none from a blank line. A Japanese IME's wide digits count."""
    text = unicodedata.normalize("NFKC", line).replace("−", "-")
    words = text.replace(",", " ").split()
    try:
        values = [float(word) for word in words]
    except ValueError:
        values = [math.nan]
    usable = len(values) == 3 and sum(map(abs, values)) < _MAX_DEGREES and len(line) <= _MAX_LINE
    if values and not usable:
        raise UserError(
            'Line {line}: "{text}" is not three angles. Write degrees, such as 30 -12.5 0.',
            line=number,
            text=text.strip()[:60],
        )
    return values
