import re
from pathlib import Path

import pytest

from xyangle_addon.messages import UserError
from xyangle_addon.mugen.air import read_air
from xyangle_addon.mugen.definition import parse_definition, read_definition

from .test_text import MISJUDGED_BY_OLD_NORMALIZER

DEF = """[Info]
; 表示の能力
name = "hero" ; ソ
mugenversion = 1.1
localcoord = 640, 480
[Files]
st10 = c.cns
st2 = sub\\b.cns
st = a.cns
st3 =
ai
anim = a.air
"""
AIR = "[Begin Action 5]\n;\n1,2, 3,-4, 5, h, as128d64 ; 表\nLoopstart\n1,3, 0,0, 2\n"
STYLES = {
    "Shift-JIS": lambda text: text.encode("cp932"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "upper case": lambda text: text.upper().replace("HERO", "hero").encode(),
    "tight": lambda text: re.sub(r" ?([=,;]) ?", r"\1", text).rstrip().encode(),
    "loose": lambda text: re.sub(r"(?m)([=,\[\]]|^)", r" \t\1 ", text).encode() + b"\x1a",
}


@pytest.mark.parametrize("style", STYLES)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, style):
    (tmp_path / "Sub").mkdir()
    states = [tmp_path / name for name in ("A.cns", "Sub/b.CNS", "c.cns")]
    for path in states:
        path.touch()
    (tmp_path / "a.def").write_bytes(STYLES[style](DEF))
    (tmp_path / "a.air").write_bytes(STYLES[style](AIR))
    found = read_definition(tmp_path / "a.def")
    assert (found.name, found.mugen_version, found.localcoord) == ("hero", 1.1, (640, 480))
    assert found.state_files == states
    action = read_air(found.require("anim"))[5]
    first, second = action.frames
    assert (first.key, first.offset, first.flip_x, first.alpha) == (
        (1, 2),
        (3, -4),
        True,
        (128, 64),
    )
    assert (second.ticks, action.loop_start) == (2, 1)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("能力\\表ソ.sff", "cp932"),  # The second byte of 能, 表 and ソ is a backslash.
        ("能力\\表ソ.sff", "utf-8"),
        ("ＦＸ\\炎.sff", "cp932"),
        ("그림\\주인공.sff", "cp949"),
        ("animação\\É.sff", "cp1252"),
    ],
)
def test_names_resolve_in_any_code_page(tmp_path, name, encoding):
    target = tmp_path / name.replace("\\", "/")
    target.parent.mkdir()
    target.touch()
    (tmp_path / "a.def").write_bytes(f"[Files]\nsprite = .\\{name}".encode(encoding))
    assert read_definition(tmp_path / "a.def").require("sprite") == target


def test_common_states_are_found_in_the_games_data(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/common1.cns").touch()
    found = parse_definition(
        "[Files]\nst = gone.cns\nstcommon = common1.cns", tmp_path / "chars/a/a.def"
    )
    assert found.state_files == [tmp_path / "data/common1.cns"]
    assert found.missing_state_files == ["gone.cns"]
    with pytest.raises(UserError, match=r"st = gone\.cns"):
        found.require("st")


@pytest.mark.parametrize(
    ("written", "version"),
    [
        *(("1.0", 1), ('"1.1"', 1.1), ("01.04.14", 1.04)),
        *(("04,14,2002", 0), ("1,14,2002", 0), ("01,04,2002", 0), ("2002.04.14", 0), ("", 0)),
    ],
)
def test_a_date_is_no_version(written, version):
    found = parse_definition(f"[Info]\nmugenversion = {written}\n[Files]\nst = a", Path("a.def"))
    assert (found.mugen_version, found.localcoord) == (version, (320, 240))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[SceneDef]\nspr = a.sff", "not the DEF"), ("[Info]\nlocalcoord=0,0\n[Files]\nst=a", "0,0")],
)
def test_other_files_are_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_definition(text, Path("a.def"))


@pytest.mark.parametrize("spelling", [b"\xfb\xfc", b"\xee\xe0"], ids=["Windows", "NEC"])
def test_a_letter_with_two_spellings(tmp_path, spelling):
    (tmp_path / "髙.sff").touch()
    (tmp_path / "a.def").write_bytes(b"[Files]\nsprite = " + spelling + b".SFF")
    assert read_definition(tmp_path / "a.def").require("sprite").name == "髙.sff"


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("しゃがみ強パンチ", "cp932"),
        ("ジャンプ弱キック＿表ソ", "cp932"),
        ("★KFM★", "utf-8"),
        pytest.param("앉아서 강한 주먹 공격", "cp949", marks=MISJUDGED_BY_OLD_NORMALIZER),
    ],
)
def test_names_and_labels_can_be_read(tmp_path, words, encoding):
    text = f'[Info]\nname = "{words}"\n[Files]\nanim = a.air'
    (tmp_path / "a.def").write_bytes(text.encode(encoding))
    (tmp_path / "a.air").write_bytes(f";{words}\n[Begin Action 0]\n0,0,0,0,1".encode(encoding))
    assert read_definition(tmp_path / "a.def").name == words
    assert read_air(tmp_path / "a.air")[0].label == words


def test_a_language_replaces_the_whole_list_of_files():
    text = "[ja.Files]\nst = ja.cns\n[Files]\nst = a.cns\nanim = a.air\n[JA.files]\nst = late.cns"
    found = parse_definition(text, Path("a.def"))
    assert found.files == {"st": "a.cns", "anim": "a.air"}
    assert [(d.section, d.files) for d in found.localized] == [("ja.files", {"st": "ja.cns"})]


@pytest.mark.parametrize(
    ("line", "needs"), [("st = a.ZSS", True), ("st = b.cns", True), ("stcommon = b.cns", False)]
)
def test_zss_states_mean_ikemen(tmp_path, line, needs):
    (tmp_path / "b.cns.zss").touch()
    assert parse_definition(f"[Files]\nanim = a\n{line}", tmp_path / "a.def").needs_ikemen == needs
