"""An export replaces only what an export wrote. `released/exports` are the first release's."""

import shutil
from pathlib import Path

import pytest

from xyangle_addon.export.build import build
from xyangle_addon.export.options import Format, Options
from xyangle_addon.install.errors import WouldReplace
from xyangle_addon.install.exported_files import write_export
from xyangle_addon.install.installer import install
from xyangle_addon.install.loose import write_folder

from .characters import STATE, art, change, contents, effect

RELEASED = Path(__file__).parent / "released/exports"
TEXTS = sorted(path.name for path in RELEASED.iterdir() if path.suffix != ".png")
NEW = b"; XYangle effect new\r\n"
ADDITIONS = {
    ".cns": [
        STATE.format(7001),
        "[State 0, mine]\ntype = PlaySnd\ntrigger1 = 1\nvalue = 5, 0\n",
        "[State 0, glow]\ntype = Explod\ntrigger1 = 1\nanim = 5\n",
        "ontop = 1\n",
        "; 音を足す\n",
    ],
    ".zss": ["[StateDef 7001; physics: N;]\n", "playSnd{value: 5, 0}\n", "# mine\n"],
    ".csv": ["total,,,=SUM(D2:D5)\n"],
}


def assert_guarded(path):
    before = path.read_bytes()
    with pytest.raises(WouldReplace, match=path.name):
        write_export(path, NEW)
    assert path.read_bytes() == before
    assert (write_export(path, NEW, overwrite=True) / path.name).read_bytes() == before
    assert path.read_bytes().startswith(NEW)


def assert_only_additions_are_guarded(path):
    data = path.read_bytes()
    for saved in (data, b"\xef\xbb\xbf" + data.replace(b"\r\n", b"\n") + b"\n"):
        path.write_bytes(saved)
        write_export(path, NEW)
        assert path.read_bytes().startswith(NEW)
    for addition in ADDITIONS[path.suffix]:
        path.write_bytes(data + addition.encode("cp932"))
        assert_guarded(path)


@pytest.mark.parametrize("name", ["hero.cns", "hero_xyangle.cns"])
def test_a_characters_state_files_are_guarded(hero, name):
    install(effect(art(1)), Options(name="ring"), hero)
    assert_guarded(hero.with_name(name))


@pytest.mark.parametrize("name", TEXTS)
def test_exports_without_a_checksum_are_asked_about(tmp_path, name):
    assert_guarded(Path(shutil.copy(RELEASED / name, tmp_path)))


@pytest.mark.parametrize("kind", Format)
def test_exports_of_today(tmp_path, kind):
    path = tmp_path / f"effect.{kind.value}"
    for ticks in (4, 5):
        data = build(effect(art(1), ticks=ticks), Options(format=kind, state=7000)).data
        assert write_export(path, data) is None
    assert list(tmp_path.glob("[!.]*")) == [path]
    assert_only_additions_are_guarded(path)


def test_one_changed_number_shows(tmp_path):
    write_export(path := tmp_path / "a.cns", build(effect(art(1)), Options()).data)
    change(path, b"anim = 7000", b"anim = 7001")
    assert_guarded(path)


def test_one_changed_number_shows_in_a_table(tmp_path):
    table = build(effect(art(1)), Options(format=Format.CSV)).data
    write_export(path := tmp_path / "a.csv", table)
    assert path.read_bytes() == table
    change(path, b"plane 0,1,", b"plane 0,11,")
    assert_guarded(path)


def test_loose_files_are_guarded_together(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "loose")
    write_folder(effect(art(2)), Options(name="ring"), folder, overwrite=True)
    change(folder / "xyangle_ring.air", b"0,0, -1", b"0,0, 9")
    before = contents(folder)
    with pytest.raises(WouldReplace, match=r"xyangle_ring\.air"):
        write_folder(effect(art(3), ticks=9), Options(name="ring"), folder)
    assert contents(folder) == before
    assert write_folder(effect(art(3)), Options(name="ring"), folder, overwrite=True).backup
