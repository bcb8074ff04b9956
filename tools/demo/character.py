"""A whole character: the actions and sprites that MUGEN asks for, and a move for each effect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xyangle_addon.blender.examples.workshop import DETAIL
from xyangle_addon.files import write_file
from xyangle_addon.geometry.arrays import Pixels
from xyangle_addon.mugen.sff.writer import NewSprite, new_sff

from .robot import GROUND, POSES, SIZE, draw

TEMPLATES = Path(__file__).parent / "gimbal"
BUTTONS = "abcxyz"
SHOW_STATE = 1000
FIRST_MOVE = 1100
CAST = 1000

PASSING = {
    "stand": (5, 12, 47, 140, 142, 5005, 5006, 5007, 5015, 5016, 5017),
    "crouch": (6, 10, 40, 121, 141, 151, 5020, 5021, 5022, 5025, 5026, 5027, 5120),
    "guard": (120, 122, 150),
    "hit": (5000, 5001, 5002, 5010, 5011, 5012, 5030),
    "down": (5080, 5100, 5170),
}
"""Actions whose end the common states wait for, by pose."""
HELD = {
    "stand": (41, 5040, 5200, 5210),
    "crouch": (11, 131),
    "forward": (20, 42, 100),
    "back": (21, 43, 105),
    "guard": (130, 132, 152),
    "cast": (180, CAST),
    "hit": (5050, 5070, 5300),
    "down": (5090, 5110, 5160),
}
THROWN = {
    "hit": dict.fromkeys((5000, 5001, 5002, 5010, 5011, 5012, 5020, 5070, 5071, 5072), 3),
    "down": {5030: 6, 5031: 6, 5032: 6, 5040: 3, 5041: 3, 5042: 3},
}
"""Sprites that other characters' throws show: how many of each group, numbered in tens."""
BOB = (0, -1, -2, -2, -1, 0)


@dataclass(frozen=True)
class Move:
    name: str
    state: int
    """The effect's own."""
    ticks: int


def at_local_size(pixels: Pixels) -> Pixels:
    """Character sprites are drawn a pixel for a pixel. The mean is weighted by alpha."""
    blocks = pixels.reshape(SIZE[1], DETAIL, SIZE[0], DETAIL, 4).astype(float)
    alpha = blocks[..., 3:].mean(axis=(1, 3))
    colour = (blocks[..., :3] * blocks[..., 3:]).mean(axis=(1, 3)) / np.maximum(alpha, 1e-9)
    return np.array(np.rint(np.dstack([colour, alpha])), np.uint8)


def sprites() -> Iterator[NewSprite]:
    axis = (SIZE[0] // 2, SIZE[1] // 2 + GROUND)
    for number, (name, pose) in enumerate(POSES.items()):
        pixels = at_local_size(draw(pose))
        yield NewSprite.from_pixels((0, number), axis, pixels)
        for group, count in THROWN.get(name, {}).items():
            # A group's last digit says where it is held: by the feet, the middle or the head.
            held = (axis[0], axis[1] - group % 10 * (35 if name == "hit" else 9))
            yield from (NewSprite.from_pixels((group, 10 * n), held, pixels) for n in range(count))
    standing = draw(POSES["stand"])
    yield NewSprite.from_pixels((9000, 0), (0, 0), at_local_size(standing)[15:40, 42:67])
    yield NewSprite.from_pixels((9000, 1), (0, 0), standing[15:155, 94:214])


def actions() -> Iterator[str]:
    def action(number: int, pose: str, frames: Sequence[tuple[int, int]]) -> str:
        top = -round(POSES[pose].height + (0 if pose == "down" else 38))
        box = f"Clsn2Default: 1\n Clsn2[0] = -16, {top}, 18, 0\n"
        lines = (f"0,{list(POSES).index(pose)}, 0,{y}, {ticks}\n" for y, ticks in frames)
        return f"[Begin Action {number}]\n{box}{''.join(lines)}"

    yield action(0, "stand", [(y, 8) for y in BOB])
    for table, ticks in ((PASSING, 4), (HELD, -1)):
        for pose, numbers in table.items():
            yield from (action(number, pose, [(0, ticks)]) for number in numbers)


def casting_state(number: int, moves: Sequence[Move]) -> str:
    """Plays the first move, then goes on to the next state if there are more."""
    move = moves[0]
    after = number + 1 if len(moves) > 1 else 0
    return f"""
[Statedef {number}]
type = S
physics = S
anim = {CAST}
velset = 0, 0
ctrl = 0

[State {number}, {move.name}]
type = Helper
trigger1 = Time = 0
stateno = {move.state}
postype = p1

[State {number}, done]
type = ChangeState
trigger1 = Time = {move.ticks}
value = {after}
ctrl = {int(not after)}
"""


def write_character(folder: Path, moves: Sequence[Move] = ()) -> Path:
    """Returns its DEF. The effects' own states are still to be installed."""
    texts = {path.suffix: path.read_text(encoding="ascii") for path in TEMPLATES.iterdir()}
    texts[".air"] = "\n".join(actions())
    entries = {"start": SHOW_STATE} if moves else {}
    for index in range(len(moves)):
        texts[".cns"] += casting_state(SHOW_STATE + index, moves[index:])
    for index, (button, move) in enumerate(zip(BUTTONS, moves, strict=False)):
        entries[button] = FIRST_MOVE + index
        texts[".cns"] += casting_state(entries[button], [move])
    for button, state in entries.items():
        texts[".cmd"] += (
            f'\n[State -1, {button}]\ntype = ChangeState\ntrigger1 = command = "{button}"\n'
            f"trigger1 = ctrl && StateType = S\nvalue = {state}\n"
        )
    folder.mkdir(parents=True)
    for suffix, text in texts.items():
        write_file(folder / f"gimbal{suffix}", text.replace("\n", "\r\n").encode("ascii"))
    write_file(folder / "gimbal.sff", new_sff(list(sprites())))
    return folder / "gimbal.def"
