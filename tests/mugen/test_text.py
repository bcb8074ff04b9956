import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.messages import UserError
from xyangle_addon.mugen import text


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
