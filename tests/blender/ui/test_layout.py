import blf
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.blender.common.layout import wrap


@given(st.text("Wi /\n角度。", max_size=120), st.integers(30, 300))
def test_wrapping_fits_every_line_and_loses_no_letter(text, width):
    blf.size(0, 11)
    lines = list(wrap(text, width))
    assert all(blf.dimensions(0, line.rstrip())[0] <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


def test_wrapping_keeps_words_whole_and_full_stops_with_their_sentence():
    blf.size(0, 11)
    assert list(wrap("one two three", blf.dimensions(0, "one two th")[0])) == ["one two", "three"]
    assert list(wrap("角度です。", blf.dimensions(0, "角度です")[0])) == ["角度で", "す。"]
