"""Small states, written in a line or two."""

from xyangle_addon.mugen.air import parse_air
from xyangle_addon.mugen.player.content import Box, make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

ACTIONS = """
[Begin Action 100]
100,0, 0,0, -1
[Begin Action 105]
100,0, 0,0, 4
[Begin Action 106]
100,0, 0,0, 2
Loopstart
101,0, 0,0, 3
100,0, 0,0, 1
[Begin Action 107]
100,0, 0,0, 4, , AS0D256, 1, 1, 0
Interpolate Offset
Interpolate Blend
Interpolate Scale
Interpolate Angle
100,0, 8,0, -1, , AS256D256, 3, 1, 40
[Begin Action 108]
777,0, 0,0, -1
[Begin Action 109]
100,0, 0,0, 3
Clsn1: 1
Clsn1[0] = 0,0,9,9
100,0, 0,0, 4
[Begin Action 110]
[Begin Action 111]
100,0, 0,0, 3
100,0, 0,0, 4
"""
SPRITES = {(100, 0): Box((64, 40), (16, 30)), (101, 0): Box((30, 50), (25, 5))}


def controller(kind, trigger="1", **parameters):
    lines = [f"{key} = {value}\n" for key, value in parameters.items()]
    return f"[State 0]\ntype = {kind}\ntrigger1 = {trigger}\n" + "".join(lines)


def explod(trigger="Time = 0", **parameters):
    usual = {"anim": 100, "id": 1, "postype": "p1", "removetime": -1}
    return controller("Explod", trigger, **usual | parameters)


def start(text, state=None, **setup):
    """At two screen pixels to a local one, with the character at (180, 380)."""
    content = make_content(text, parse_air(ACTIONS), SPRITES)
    return Player(content, Setup(**{"size": (640, 480), "axis": (180, 380)} | setup), state)


def value_of(expression, ticks=1, before="", **setup):
    player = start(before + controller("VarSet", fv=0, value=expression), **setup)
    for _ in range(ticks):
        player.advance()
    return player.root.fvars[0]
