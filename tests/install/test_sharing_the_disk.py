"""Other exports, virus scanners and a disk that fills up."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from numpy.testing import assert_array_equal

from tools.host import ROOT
from xyangle_addon.export.options import Options
from xyangle_addon.files import write_file
from xyangle_addon.install.installer import install, installed_effects, remove
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character

from .characters import art, contents, effect, make_character, picture

RING = Options(name="ring")
on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")


def test_two_installs_at_once_both_succeed(tmp_path):
    start = threading.Barrier(2)

    def job(hero, seed):
        start.wait()
        return install(effect(art(seed)), Options(name=f"effect {seed}"), hero)

    with ThreadPoolExecutor(2) as pool:
        for pair in range(6):
            hero = make_character(tmp_path / str(pair))
            results = list(pool.map(job, [hero] * 2, (1, 2)))
            assert sorted(installed_effects(hero)) == ["effect 1", "effect 2"]
            character = Character(hero)
            for seed, done in enumerate(results, 1):
                frame, _ = character.first_frame(*done.anims.values())
                assert_array_equal(character.pixels(frame.key), picture(seed))


def test_the_lock_holds_until_its_process_is_killed(hero, monkeypatch):
    script = (
        "import sys, pathlib; from xyangle_addon.install.disk.lock import locked\n"
        "with locked(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    monkeypatch.setattr("xyangle_addon.install.disk.lock._WAIT_SECONDS", 0.2)
    with subprocess.Popen([sys.executable, "-c", script, hero.parent], cwd=ROOT, **pipes) as holder:
        assert holder.stdout.readline()
        with pytest.raises(UserError, match="Another export"):
            install(effect(art(1)), RING, hero)
        holder.kill()
    assert install(effect(art(1)), RING, hero).changed
    assert not list(hero.parent.glob(".*"))


@on_windows
@pytest.mark.parametrize("name", ["hero.sff", "hero.air", "hero_xyangle.cns", "hero.def"])
def test_a_file_that_is_open_for_a_moment_is_waited_for(hero, monkeypatch, name):
    before, rename, scans = contents(hero.parent), os.replace, []

    def scanned_first(source, target):
        if target == hero.with_name(name) and target.exists() and not scans:
            scans.append(threading.Timer(0.3, target.open("rb").close))
            scans[0].start()
        rename(source, target)

    monkeypatch.setattr(os, "replace", scanned_first)
    install(effect(art(1)), RING, hero)
    install(effect(art(2), art(3)), RING, hero)
    assert scans
    threading.Timer(1, hero.with_name(name).open("rb").close).start()
    remove(hero, RING.name)
    assert contents(hero.parent) == before


@on_windows
def test_a_file_that_stays_open_is_named_and_the_rest_are_put_back(hero, monkeypatch):
    """A scanner has the new SFF open just as that has to be put back."""
    before, rename, tries = contents(hero.parent), os.replace, []

    def scanned_on_return(source, target):
        if target == hero.with_suffix(".sff"):
            tries.append(source)
            if len(tries) == 2:
                threading.Timer(0.3, target.open("rb").close).start()
        rename(source, target)

    monkeypatch.setattr(os, "replace", scanned_on_return)
    with (
        hero.open("rb"),
        pytest.raises(UserError, match=r'hero\.def": another program has it open'),
    ):
        install(effect(art(1)), RING, hero)
    assert len(tries) > 2
    assert contents(hero.parent) == before


@on_windows
def test_one_file_waits_too(tmp_path):
    write_file(path := tmp_path / "a.cns", b"old")
    threading.Timer(0.3, path.open("rb").close).start()
    write_file(path, b"new")
    assert path.read_bytes() == b"new"


def test_backups_are_copies_even_when_nothing_can_be_put_back(hero, monkeypatch):
    before, rename, renames = contents(hero.parent), os.replace, []

    def only_the_first(source, target):
        if target.parent == hero.parent:
            renames.append(target)
            if len(renames) > 1:
                raise OSError(5, "Input/output error")
        rename(source, target)

    monkeypatch.setattr(os, "replace", only_the_first)
    with pytest.raises(UserError, match=r'hero\.sff" could not be put back'):
        install(effect(art(1)), RING, hero)
    for name in before:
        with hero.with_name(name).open("r+b") as stream:
            stream.write(b"saved in place")
    kept = {path.name: path.read_bytes() for path in hero.parent.glob("xyangle-backups/*/hero.*")}
    assert kept == {name: before[name] for name in ("hero.air", "hero.def", "hero.sff")}


def test_undoing_leaves_a_file_that_someone_has_saved_since(hero, monkeypatch):
    air, rename = hero.with_suffix(".air"), os.replace

    def fail_at_the_def(source, target):
        if target == hero:
            air.write_bytes(b"saved by the author")
            raise OSError(5, "Input/output error")
        rename(source, target)

    monkeypatch.setattr(os, "replace", fail_at_the_def)
    with suppress(UserError):
        install(effect(art(1)), RING, hero)
    assert air.read_bytes() == b"saved by the author"
