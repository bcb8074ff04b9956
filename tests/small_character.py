"""A character with three actions, for the tests of the interface."""

import numpy as np

from xyangle_addon.mugen.sff.writer import NewSprite, new_sff

DEFINITION = """[Info]
name = "Boxer"
mugenversion = 1.1
{info}
[Files]
cmd = boxer.cmd
cns = boxer.cns
st = boxer.cns
sprite = boxer.sff
anim = boxer.air
"""
ACTIONS = """; Standing
[Begin Action 0]
0,0, 0,0, -1
; Big fireball
[Begin Action 120]
5,0, 0,0, 4
5,0, 0,0, 4
; Spark
[Begin Action 20]
5,0, 7,-3, -1, H, A
[Begin Action 99]
-1,0, 0,0, -1
"""
COMMANDS = """[Statedef -1]
[State -1, Punch]
type = ChangeState
trigger1 = 0
value = 200
"""
STATES = """[Size]
xscale = {scale}
yscale = {scale}
[Statedef 200]
[State 200, End]
type = ChangeState
trigger1 = Time = 60
value = 0
"""


def picture(width, height, colour):
    return np.full((height, width, 4), (*colour, 255), np.uint8)


def write_character(folder, info="", scale=1):
    """Gives the DEF. Standing is 40 by 100 with the axis at the feet; the others are 30 by 20."""
    folder.mkdir(parents=True, exist_ok=True)
    sprites = [
        NewSprite.from_pixels((0, 0), (20, 100), picture(40, 100, (0, 0, 255))),
        NewSprite.from_pixels((5, 0), (10, 5), picture(30, 20, (255, 0, 0))),
    ]
    (folder / "boxer.sff").write_bytes(new_sff(sprites))
    (folder / "boxer.cmd").write_text(COMMANDS)
    (folder / "boxer.air").write_text(ACTIONS)
    (folder / "boxer.cns").write_text(STATES.format(scale=scale))
    (folder / "boxer.def").write_text(DEFINITION.format(info=info))
    return folder / "boxer.def"


def contents(definition):
    """The bytes of the files beside the DEF, by name."""
    return {path.name: path.read_bytes() for path in definition.parent.iterdir() if path.is_file()}
