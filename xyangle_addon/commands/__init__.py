"""The subcommands. Each module has `add_parser(commands)`, whose parser sets `run`."""

import argparse
import importlib.util
import math
import re
import sys
from collections.abc import Callable
from typing import Any

from ..export.ranges import Range
from ..messages import UserError


def require_blender(command: str) -> None:
    if "bpy" not in sys.modules and importlib.util.find_spec("bpy") is None:
        raise UserError(
            "Exporting needs Blender. Run: blender FILE.blend -c xyangle {command} ... "
            "Or install the bpy package.",
            command=command,
        )


def accept_negative_numbers(parser: argparse.ArgumentParser) -> None:
    """Otherwise argparse takes -1e-05 and -30. for options."""
    parser._negative_number_matcher = re.compile(r"-\.?\d")


def number_in(kind: type, allowed: Range) -> Callable[[str], Any]:
    """The `type` of an argument."""
    least, most = allowed["min"], allowed["max"]

    def parse(text: str) -> Any:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            wanted = "a whole number" if kind is int else "a number"
            raise argparse.ArgumentTypeError(f'"{text}" is not {wanted} from {least} to {most}')
        return value

    return parse
