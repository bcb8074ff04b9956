"""The folder in which Try It puts its copy of the character."""

import os
import threading

import pytest

from xyangle_addon.export.options import Options
from xyangle_addon.install.trial.launch import try_it
from xyangle_addon.messages import UserError

from .characters import art, effect

RING = Options(name="ring")


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the engine is a script")
def test_try_it_starts_no_thread_and_sweeps_old_copies(hero, tmp_path):
    (engine := tmp_path / "game/ikemen").write_text("#!/bin/sh\nsleep 0.2\n")
    engine.chmod(0o755)
    old, recent = (tmp_path / f"game/chars/xyangle-try-{name}" for name in ("00000000", "11111111"))
    for folder in (old, recent):
        folder.mkdir()
        (folder / "3_hero.sff").touch()
    os.utime(old, (1e9, 1e9))
    threads = set(threading.enumerate())
    trial = try_it(effect(art(1)), RING, hero, engine)
    assert set(threading.enumerate()) == threads
    assert trial.poll(timeout=60)
    assert (old.exists(), recent.exists()) == (False, True)


def test_try_it_gives_up_at_once_where_chars_is_protected(hero, tmp_path, monkeypatch):
    """Windows calls such a folder writable until something is written."""
    make, tries = os.mkdir, []

    def protected(path, *arguments):
        if "xyangle-try-" not in str(path):
            return make(path, *arguments)
        tries.append(path)
        assert len(tries) < 100
        raise PermissionError(13, "Access is denied")

    (program := tmp_path / "game/ikemen").touch()
    monkeypatch.setattr(os, "mkdir", protected)
    with pytest.raises(UserError, match=r"Cannot write .*chars"):
        try_it(effect(art(1)), RING, hero, program)
