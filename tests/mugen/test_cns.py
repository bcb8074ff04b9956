from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.cns import read_cns
from xyangle_addon.mugen.expression.tree import Number, Word
from xyangle_addon.mugen.text import decode

from .player import start

CLEAN = """[Statedef 1000]
type = S
anim = 100
[State 1000, ring]
type = Explod
triggerall = StateType != A
trigger1 = Time = 0
trigger2 = Time = [ 2 , 3 )
anim = 106
postype = p1
pos = ScreenPos x / 4 , - 80
trans = addalpha
alpha = 100 , 200
[State 1000, count]
type = VarAdd
trigger1 = 1
fvar( 2 ) = 1.5
[State 1000, turn]
type = ModifyExplod
trigger1 = AnimElem = 1 , > 0
xangle = fvar( 2 ) * 10
trans = add
"""


def picture(text):
    player = start(text, 1000)
    ticks = [[(quad.pose, quad.sprite, quad.alpha) for quad in quads] for quads in player.play(5)]
    return ticks, player.notes, check_text(text)


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "cp932", "gbk", "euc_kr"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \t\r\n"]),
    st.sampled_from([str, str.upper, str.lower, str.swapcase]),
    st.sampled_from([" ", "  ", "\t", ""]),
    st.sampled_from(["", " ; 表示 = [1]", ";十"]),
    st.sampled_from(["", "\t"]),
)
def test_a_file_as_people_save_it_plays_the_same(encoding, end, case, gap, comment, indent):
    lines = [
        line if line[0] == "[" or "screenpos" in line.lower() else line.replace(" ", gap)
        for line in case(CLEAN).splitlines()
    ]
    saved = end.join(indent + line + comment for line in lines).encode(encoding)
    expected = picture(CLEAN)
    assert [len(tick) for tick in expected[0]] == [2, 2, 3, 3, 3]
    assert picture(decode(saved)) == expected


def test_structure():
    text = "[State 0, loose]\ntype = Null\ntrigger1 = 1\n[Statedef -2, always]\n[Data]\nlife = 1\n"
    text += "[State ]\ntrigger2 = 3\ntrigger1 = 1\ntrigger1 = 2\nType = HitDef\nattr = S, NA!?\n"
    [loose, state], problems = read_cns(text + "id = 1\nid = 2\nno value\nsparkno =\n", "a.cns")
    assert (loose.number, loose.controllers[0].label, problems) == (None, "loose", [])
    [hit] = state.controllers
    assert (state.number, state.file, state.line, hit.line, hit.kind) == (
        -2,
        "a.cns",
        4,
        7,
        "HitDef",
    )
    assert hit.triggers == [[Number(1), Number(2)], [Number(3)]]
    assert hit.parameters == {"attr": (Word("S, NA!?"),), "id": (Number(1),)}


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.binary(max_size=3)), max_size=8))
def test_damaged_text_gets_printable_problems(edits):
    data = bytearray(CLEAN.encode())
    for place, replacement in edits:
        data[place : place + 1] = replacement
    for problem in check_text(decode(bytes(data)), "a.cns"):
        assert str(problem.located).encode().startswith(b"a.cns:")
