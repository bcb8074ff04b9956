"""Builds, shows and tests XYangle. Needs only Python 3.11 or later: see docs/development.md."""

import argparse
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("build.py needs Python 3.11 or later.")

from tools import archive, bench, blenders, checks
from tools.host import DIST, ToolError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("zip", help="write the extension to dist/ (the default)")
    commands.add_parser("demo", help="export the examples, and a character that plays them")
    commands.add_parser("lint", help="run ruff, mypy and the import check")
    test = commands.add_parser("test", help="run the tests; further options go to pytest")
    test.add_argument("--suite", action="append", choices=checks.SUITES, help="only this one")
    commands.add_parser("bench", help="measure speed and size", add_help=False)
    args, rest = parser.parse_known_args()
    if rest and args.command not in ("test", "bench"):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")

    match args.command:
        case "demo":
            return blenders.any_blender().call("tools.demo", DIST / "demo")
        case "lint":
            return checks.lint()
        case "test":
            return checks.test(args.suite or checks.SUITES, rest)
        case "bench":
            return bench.main(rest)
        case _:
            print(archive.write_zip(DIST))
            return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ToolError as error:
        sys.exit(str(error))
