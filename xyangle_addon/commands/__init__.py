"""The subcommands. Each module has `add_parser(commands)`, whose parser sets `run`."""

import argparse
import re


def accept_negative_numbers(parser: argparse.ArgumentParser) -> None:
    """Otherwise argparse takes -1e-05 and -30. for options."""
    parser._negative_number_matcher = re.compile(r"-\.?\d")
