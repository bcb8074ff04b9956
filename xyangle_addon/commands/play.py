"""`xyangle play`: where a state puts its sprites on each tick."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..export.ranges import Range
from ..mugen.engine import FVAR_COUNT, Screen
from . import number_in
from .check import add_engine_option, chosen_engine, print_problems

if TYPE_CHECKING:
    from ..mugen.player.quads import Quad

MAX_TICKS = 1_000_000
_MAX_PIXELS = 100_000


def add_parser(commands: Any) -> None:
    parser = commands.add_parser("play", help="run a state and list what each tick draws")
    add = parser.add_argument
    add("character", type=Path, metavar="CHAR.def")
    add("--state", type=int, required=True, metavar="N")
    add("--ticks", type=number_in(int, Range(min=1, max=MAX_TICKS)), default=60, metavar="T")
    add_engine_option(parser)
    add("--facing", type=int, choices=(1, -1), default=1)
    add(
        "--size",
        type=number_in(int, Range(min=1, max=_MAX_PIXELS)),
        nargs=2,
        default=Screen().size,
        metavar=("WIDTH", "HEIGHT"),
        help="of the game window (default: 1280 720)",
    )
    add(
        "--axis",
        type=number_in(float, Range(min=-_MAX_PIXELS, max=_MAX_PIXELS)),
        nargs=2,
        metavar=("X", "Y"),
        help="the character's place in screen pixels (default: where a round starts)",
    )
    add(
        "--zoom", type=number_in(float, Range(min=0.01, max=100)), default=1.0, help="of the camera"
    )
    add("--seed", type=int, default=0, help="of Random")
    add(
        "--fvar",
        type=number_in(float, Range(min=-1e30, max=1e30)),
        nargs=2,
        action="append",
        default=[],
        metavar=("INDEX", "VALUE"),
        help="set one of the character's fvars first",
    )
    add(
        "--helper",
        action=argparse.BooleanOptionalAction,
        help="start the state in a helper (default: if it is written for one)",
    )
    add("--hit", action="store_true", help="play the move as if it hit")
    add("--standing", action="store_true", help="list the character's own sprite in action 0 too")
    add("--json", action="store_true")
    parser.set_defaults(run=run, usage_error=parser.error)


def run(args: argparse.Namespace) -> int:
    from ..mugen.character import Character
    from ..mugen.player.content import make_content
    from ..mugen.player.player import Player
    from ..mugen.player.setup import Setup

    if any(index not in range(FVAR_COUNT) for index, _ in args.fvar):
        args.usage_error(f"--fvar takes an index from 0 to {FVAR_COUNT - 1}")
    fvars = {int(index): value for index, value in args.fvar}
    axis = args.axis and tuple(args.axis)
    character = Character(args.character)
    engine = chosen_engine(args, character.definition.needs_ikemen)
    setup = Setup(
        engine, tuple(args.size), args.facing, axis, args.zoom, args.seed, fvars, args.hit
    )
    player = Player(make_content(character=character), setup, args.state, args.helper)
    for tick, quads in enumerate(player.play(args.ticks)):
        listed = [quad for quad in quads if args.standing or quad.kind != "player" or quad.anim]
        if args.json:
            entry = json.dumps({"tick": tick, "quads": list(map(_as_json, listed))})
            print("," if tick else '{"ticks": [', entry, sep="")
        else:
            sys.stdout.writelines(_as_row(tick, quad) for quad in listed)
    if args.json:
        notes = [{"file": n.file, "line": n.line, "message": str(n.message)} for n in player.notes]
        print(f'], "notes": {json.dumps(notes)}}}')
    print_problems(player.notes, sys.stderr)
    return 0


def _as_json(quad: "Quad") -> dict[str, object]:
    return {
        "id": "player" if quad.kind == "player" else quad.id,
        "corners": [[round(x, 3), round(y, 3)] for x, y in quad.corners.tolist()],
        "kind": quad.kind,
        "anim": quad.anim,
        "sprite": quad.sprite,
        "priority": quad.priority,
        "blend": quad.blend or "none",
        "alpha": quad.alpha,
        **({"black": True} if quad.black else {}),
        **({"darkened": True} if quad.darkened else {}),
        **({"zclipped": True} if quad.clipped else {}),
    }


def _as_row(tick: int, quad: "Quad") -> str:
    name = quad.kind if quad.kind == "player" else f"{quad.kind} {quad.id}"
    corners = " ".join(f"({x:.2f}, {y:.2f})" for x, y in quad.corners.tolist())
    blend = f"  {quad.blend} {quad.alpha[0]},{quad.alpha[1]}" if quad.blend else ""
    return f"tick {tick}  {name}  sprite {quad.sprite[0]},{quad.sprite[1]}  {corners}{blend}\n"
