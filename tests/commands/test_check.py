import pytest

from xyangle_addon.cli import main

from ..mugen.player import controller, explod
from ..small_character import write_character


def test_a_clean_character(tmp_path, capsys):
    assert main(["check", str(write_character(tmp_path))]) == 0
    assert capsys.readouterr() == ("", "Errors: 0. Warnings: 0.\n")


def test_a_def_stands_for_all_its_state_files(tmp_path, capsys):
    definition = write_character(tmp_path)
    definition.write_text(definition.read_text() + "st1 = MORE.cns\nst2 = gone.cns\nst3 = a.zss\n")
    (tmp_path / "boxer.cns").write_text("[Statedef 1]\n" + explod(trans="add"))
    (tmp_path / "more.cns").write_text("[Statedef 2]\n" + controller("ModifyExplod", id=1))
    (tmp_path / "a.zss").write_text("[StateDef 3]\nnull{}\n")
    assert main(["check", str(definition), "--engine", "mugen"]) == 1
    lines = capsys.readouterr().out.lower().splitlines()
    starts = ["a.zss: error: ", "boxer.def: error: ", "more.cns:2: warning: "]
    for line, expected in zip(lines, starts, strict=True):
        assert line.startswith(str(tmp_path / expected).lower())


IKEMEN = "[Statedef 1]\n" + controller("MapSet", "P2, Life = [1,5] && Map(a)", map='"a"') * 3


def test_an_ikemen_character_is_judged_as_one(tmp_path, capsys):
    definition = write_character(tmp_path, "ikemenversion = 1.0")
    definition.write_text(definition.read_text() + "st3 = a.zss\n")
    (tmp_path / "a.zss").write_text("[StateDef 3]\nnull{}\n")
    (tmp_path / "boxer.cns").write_text(IKEMEN)
    assert main(["check", str(definition)]) == 0
    out, err = capsys.readouterr()
    assert not out and "checked for Ikemen" in err and "ZSS is not checked: a.zss." in err
    (tmp_path / "boxer.cns").write_text(IKEMEN + "[State 1]\ntype = MapSet\n")
    assert main(["check", str(definition)]) == 1
    assert "no trigger1" in capsys.readouterr().out


def test_ikemen_code_in_a_mugen_character_is_named_once(tmp_path, capsys):
    definition = write_character(tmp_path)
    (tmp_path / "boxer.cns").write_text(IKEMEN)
    assert main(["check", str(definition)]) == 1
    out, err = capsys.readouterr()
    assert out.count('"MapSet"') == 1 and "Also on line 7, 11." in out
    assert "--engine ikemen" in err
    assert main(["check", str(tmp_path / "boxer.cns"), "--engine", "ikemen"]) == 0


def test_ikemens_common_states_are_no_fault_of_a_mugen_character(tmp_path, capsys):
    for folder in ("data", "chars/boxer"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "data/common1.cns.zss").write_text("[StateDef 0]\nnull{}\n")
    definition = write_character(tmp_path / "chars/boxer")
    definition.write_text(definition.read_text() + "stcommon = common1.cns\n")
    assert main(["check", str(definition)]) == 0
    definition.write_text(definition.read_text().replace("common1.cns", "common1.cns.zss"))
    assert main(["check", str(definition), "--engine", "mugen"]) == 1
    assert "This is ZSS" in capsys.readouterr().out


def test_the_files_of_another_language_are_checked(tmp_path, capsys):
    definition = write_character(tmp_path)
    definition.write_text(definition.read_text() + "[ja.Files]\nst = ja.cns\n")
    (tmp_path / "ja.cns").write_text("; nothing yet\n")
    assert main(["check", str(definition)]) == 1
    assert "ja.cns: error: This state file has no Statedef" in capsys.readouterr().out


@pytest.mark.parametrize("data", [None, b"", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"some notes\n"])
def test_a_bad_file_does_not_hide_the_next(tmp_path, capsys, data):
    if data is not None:
        (tmp_path / "bad.cns").write_bytes(data)
    (tmp_path / "paste.txt").write_bytes(controller("Null", "\x82\xa0").encode("latin-1"))
    assert main(["check", str(tmp_path / "bad.cns"), str(tmp_path / "paste.txt")]) == 1
    out, err = capsys.readouterr()
    assert "paste.txt:3: error: " in out
    assert "bad.cns" in err
