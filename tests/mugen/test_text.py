import charset_normalizer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.messages import UserError
from xyangle_addon.mugen import text
from xyangle_addon.mugen.air import parse_air
from xyangle_addon.mugen.cns import read_state_files
from xyangle_addon.mugen.definition import read_definition

MISJUDGED_BY_OLD_NORMALIZER = pytest.mark.xfail(
    charset_normalizer.__version__.startswith("2.0."),
    reason="The charset_normalizer of Blender 4.2 mistakes short Chinese and Korean texts.",
    strict=True,
)


@given(st.binary())
def test_any_bytes_survive_decoding(data):
    decoded = text.decode(data)
    assert text.encode(decoded) == data
    assert text.readable(decoded).encode("utf-8") == data.decode("utf-8", "replace").encode()


def test_sections_lose_comments_and_keep_line_numbers():
    loose, first, second = text.sections(
        "stray\r[ State  1, A ] junk\r\n; a\x85\u2028b = 1\n\tKey\t= 1 ; c\nkey = 2\nbare\n"
        "[open\n\x1a"
    )
    assert loose.lines == [(1, "stray")]
    assert (first.name, first.line, first.values()) == ("state 1, a", 2, {"key": "1"})
    assert [line.number for line in first.lines] == [4, 5, 6]
    assert (second.name, second.lines) == ("open", [])


@pytest.mark.parametrize(
    ("value", "number"), [(" 12px", 12), ("-3.9", -3), ("+007", 7), ("0", 0), ("", 0), ("１", 0)]
)
def test_leading_integer(value, number):
    assert text.leading_integer(value) == number


def test_what_is_not_text_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.cns"
    with pytest.raises(UserError, match="Cannot read"):
        text.read_text(path)
    with pytest.raises(UserError, match="not a file"):
        text.read_text(tmp_path)
    path.write_text("[Data]", "utf-16")
    with pytest.raises(UserError, match="UTF-16"):
        text.read_text(path)
    monkeypatch.setattr(text, "MAX_TEXT_BYTES", 4)
    with pytest.raises(UserError, match="too large"):
        text.read_text(path)


@pytest.mark.parametrize(("line", "count"), [("0,0,0,0,1\r", 600_001), ("0" * 99 + "\n", 170_000)])
def test_text_that_would_not_fit_in_memory_is_refused(tmp_path, line, count):
    (path := tmp_path / "a.air").write_bytes(line.encode() * count)
    with pytest.raises(UserError, match=r"too (many|large)"):
        text.read_text(path)


def test_state_files_have_the_limit_together(tmp_path):
    (tmp_path / "a.def").write_text("[Files]\nst = a.cns\nst0 = b.cns\n")
    for name in ("a.cns", "b.cns"):
        (tmp_path / name).write_bytes(b"\n" * 400_000)
    with pytest.raises(UserError, match="in all"):
        list(read_state_files(read_definition(tmp_path / "a.def")))


@pytest.mark.parametrize(
    ("code_page", "comments"),
    [
        ("cp932", "立ち,しゃがみ,前に歩く,後ろに歩く,ジャンプの開始,弱パンチ,強キック,勝利ポーズ"),
        pytest.param(
            "gbk",
            "站立,蹲下,向前走,向后走,开始跳跃,轻拳攻击,重脚攻击,胜利的姿势,被打中的动作",
            marks=MISJUDGED_BY_OLD_NORMALIZER,
        ),
        pytest.param(
            "cp949",
            "서기,앉기,앞으로 걷기,뒤로 걷기,점프 시작,약한 펀치,강한 킥,승리 포즈",
            marks=MISJUDGED_BY_OLD_NORMALIZER,
        ),
        ("cp1252", "Animación de victoria rápida,Golpe débil,Caída después del golpe,Provocación"),
        ("cp1251", "Стойка,Приседание,Шаг вперед,Шаг назад,Начало прыжка,Слабый удар рукой,Победа"),
    ],
)
def test_comments_are_shown_in_their_own_code_page(code_page, comments):
    labels = comments.split(",")
    air = "".join(f"; {label}\n[Begin Action {n}]\n" for n, label in enumerate(labels))
    actions = parse_air(text.decode(air.encode(code_page)))
    assert [action.label for action in actions.values()] == labels
