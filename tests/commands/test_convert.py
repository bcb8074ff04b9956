import io
import sys

import pytest

from xyangle_addon.cli import main

CONVERT = ["convert", "--from", "xyz", "--to", "yxy"]
ARTICLE = pytest.approx([-79.8516, -36.5947, 129.9779], abs=1e-4)


def feed(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("words", [["30", "40", "50"], ["-3.3e2", "40.", "50"]])
def test_arguments(words, capsys):
    assert main(CONVERT + words) == 0
    assert [float(word) for word in capsys.readouterr().out.split(" ")] == ARTICLE


@pytest.mark.parametrize(
    "line",
    ["30 40 50\n", "\ufeff30,40,50\r\n\r\n", " 30\t40, 50", "\r30 40 50\r", "３０　４０　５０\n"],
)
def test_lines_as_people_type_them(line, monkeypatch, capsys):
    feed(monkeypatch, line.encode())
    assert main(CONVERT) == 0
    assert [float(word) for word in capsys.readouterr().out.split(" ")] == ARTICLE


@pytest.mark.parametrize(
    "line", [b"1 2", b"1 2 x", b"nan 0 0", b"1,5 2,5 3,5", b"\xff\xfe", b"1 " * 9000]
)
def test_a_bad_line_is_named(line, monkeypatch, capsys):
    feed(monkeypatch, b"0 0 0\n" + line)
    assert main(CONVERT) == 1
    assert "Line 2" in capsys.readouterr().err


@pytest.mark.parametrize("words", [[], [*CONVERT, "1", "2"], ["convert", "--from", "zxy"]])
def test_bad_usage(words):
    assert main(words) == 2


def test_snippet(capsys):
    words = ["snippet", "--from", "yxy", "--to", "xyz", "--read-fvar", "0", "--write-fvar"]
    assert main([*words, "3"]) == 0
    assert capsys.readouterr().out.count("type = ") == 1
    assert main([*words, "2"]) == 1
