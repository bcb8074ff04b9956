"""`build.py bench`. Each case runs in a Blender of its own, so that none warms another."""

import argparse
import os
import platform
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .. import blenders
from ..host import ToolError, output

CASES = {
    "frames": "rendering",
    "untuned": "rendering",
    "live": "rendering",
    "growing": "rendering",
    "angles": "targets",
    "fitted": "targets",
    "heavy": "targets",
    "convert": "targets",
    "scaling": "targets",
    "memory": "targets",
    "size": "sizes",
    "export": "interfaces",
    "playback": "interfaces",
    "character": "interfaces",
}
"""Each is a function in that module."""
ROW = "bench row:"
"""Tells the results from what else Blender prints."""


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="build.py bench")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}")
    parser.add_argument("--blender", type=int, choices=blenders.SERIES, help="4.x or 5.x")
    parser.add_argument("--repeat", type=int, default=3, help="keep the best of this many runs")
    args = parser.parse_args(arguments)
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    blender = blenders.for_tests(args.blender) if args.blender else blenders.any_blender()
    if blender is None:
        raise ToolError(f"Found no Blender {args.blender}.x.")
    blender = blender.with_test_packages()

    version = blender.ask("bpy.app.version_string + ', numpy ' + numpy.__version__")
    print(f"Blender {version}, {platform.machine()}, {os.cpu_count()} cores, best of {args.repeat}")
    print("\n| Case | Measured | Target | Met |\n|---|---|---|---|", flush=True)
    for case in args.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            command = blender.calling("tools.bench.measure", case, folder, str(max(args.repeat, 1)))
            printed = output(*command, env=blenders.profile(Path(folder, "profile")))
        for line in printed.splitlines():
            if ROW in line:
                print(line.partition(ROW)[2], flush=True)
    return 0
