"""The command line, as `xyangle` and as `blender -c xyangle`."""

import argparse
import os
import sys
from collections.abc import Sequence

from .commands import check, convert, export, play, remove, snippet
from .messages import UserError


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, 1 for bad input, or 2 for bad usage."""
    parser = argparse.ArgumentParser(
        prog="xyangle", description="3D sprite effects for MUGEN 1.1 and Ikemen GO."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (export, convert, snippet, check, play, remove):
        command.add_parser(commands)
    try:
        args = parser.parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except SystemExit as usage:  # It must not reach Blender, which wants a number back.
        return int(usage.code or 0)
    except UserError as error:
        print(f"xyangle: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
