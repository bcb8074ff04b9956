"""The command line, as `xyangle` and as `blender -c xyangle`."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence

from .commands import angles, check, convert, export, play, remove, restore, snippet
from .install.errors import NeedsConsent
from .messages import UserError, fault_message, with_flags


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, 1 for bad input, 2 for bad usage, or 3 for a fault of our own."""
    parser = argparse.ArgumentParser(
        prog="xyangle", description="3D sprite effects for MUGEN 1.1 and Ikemen GO."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (angles, export, convert, snippet, check, play, remove, restore):
        command.add_parser(commands)
    for stream in (sys.stdout, sys.stderr):
        # A Windows console may lack the letters of a Japanese name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        args = parser.parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except SystemExit as usage:  # It must not reach Blender, which wants a number back.
        return int(usage.code or 0)
    except NeedsConsent as error:
        flag = error.consent.replace("_", "-")
        print(f"xyangle: {error} To go on, add --{flag}.", file=sys.stderr)
        return 1
    except UserError as error:
        print(f"xyangle: {with_flags(error.message)}", file=sys.stderr)
        return 1
    except OSError as error:
        # Python flushes standard output once more on exit, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return 0
        print(f"xyangle: {error}", file=sys.stderr)
        return 1
    except Exception as error:
        print(f"xyangle: {fault_message(error)}", file=sys.stderr)
        return 3
    return status


def _is_closed_pipe(error: OSError) -> bool:
    is_invalid_write = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid_write)
