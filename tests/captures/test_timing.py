from ..mugen.player import start
from . import DATA, load


def test_mugen_timing():
    text = (DATA / "mugen/timing.cns").read_text(encoding="ascii")
    before, marker, helpers = text.partition("[Statedef 1001]")
    seen = load("mugen/timing.json")
    found = {}
    for question in seen:
        probe = f"[State 0]\ntype = VarSet\ntrigger1 = 1\nfvar(39) = {question}\n"
        player = start(before + probe + marker + helpers, 1000)
        list(player.play(21))
        found[question] = player.root.fvars[39]
    assert found == seen
