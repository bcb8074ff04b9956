import errno
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from xyangle_addon import files
from xyangle_addon.export.options import Format, Options
from xyangle_addon.install.disk import transaction
from xyangle_addon.install.installer import install, installed_effects, remove
from xyangle_addon.messages import UserError

from .characters import art, assert_loads, change, contents, effect

RING = Options(name="ring")
JOBS = {
    "install": lambda hero: install(effect(art(1)), RING, hero),
    "again": lambda hero: install(effect(art(2), art(3)), RING, hero),
    "as ZSS": lambda hero: install(effect(art(2)), replace(RING, format=Format.ZSS), hero),
    "remove": lambda hero: remove(hero, RING.name),
}


def watch_writes(patch, step, links=True):
    """Calls `step` before each thing that is done to the disk."""

    def watched(function):
        def call(*args, **kwargs):
            step()
            return function(*args, **kwargs)

        return call

    def open_watched(*args):
        stream = watched(open)(*args)
        stream.write = watched(stream.write)
        return stream

    def unlink_watched(path, unlink=os.unlink, **more):
        """Drafts, and Windows' lock file, are tidied away once the change is complete."""
        is_ours = os.path.basename(path).startswith(".xyangle-")
        return (unlink if is_ours else watched(unlink))(path, **more)

    def no_link(*_):
        raise OSError(errno.EPERM, "FAT has no links")

    for name in ("replace", "fsync", "mkdir", "chmod"):
        patch.setattr(os, name, watched(getattr(os, name)))
    patch.setattr(os, "unlink", unlink_watched)
    patch.setattr(os, "link", os.link if links else no_link)
    patch.setattr(files, "open", open_watched, raising=False)


@pytest.fixture(params=JOBS)
def job(request, hero):
    if request.param != "install":
        JOBS["install"](hero)
    return JOBS[request.param]


@pytest.mark.parametrize(
    ("links", "failure"),
    [(False, OSError(errno.ENOSPC, "No space left")), (True, KeyboardInterrupt())],
)
def test_a_failure_at_any_step_changes_nothing(hero, job, monkeypatch, tmp_path, links, failure):
    before = contents(hero.parent)
    for failing in count():
        copy = shutil.copytree(hero.parent, tmp_path / str(failing) / hero.parent.name)
        steps = count()

        def step(steps=steps, failing=failing):
            if next(steps) == failing:
                raise failure

        with monkeypatch.context() as patch:
            watch_writes(patch, step, links)
            try:
                job(copy / hero.name)
            except (UserError, KeyboardInterrupt):
                assert contents(copy) == before
                assert sorted(os.listdir(copy)) == sorted(os.listdir(hero.parent))
        assert_loads(copy / hero.name)
        if next(steps) <= failing:
            break
    assert failing > 15
    assert contents(copy) != before


def test_a_process_killed_at_any_step_leaves_a_character_that_loads(
    hero, job, monkeypatch, tmp_path
):
    moments = []
    with monkeypatch.context() as patch:
        watch_writes(patch, lambda: moments.append(contents(hero.parent)))
        job(hero)
    whole = [{name: data for name, data in m.items() if name[0] != "."} for m in moments]
    distinct = list({tuple(sorted(moment.items())): moment for moment in whole}.values())
    assert len(distinct) >= 3
    for number, moment in enumerate(distinct):
        copy = tmp_path / str(number) / hero.parent.name
        copy.mkdir(parents=True)
        for name, data in moment.items():
            (copy / name).write_bytes(data)
        assert_loads(copy / hero.name)
        JOBS["install"](copy / hero.name)
        assert installed_effects(copy / hero.name) == ["ring"]
        assert_loads(copy / hero.name)


def test_each_export_has_backups_of_its_own(hero):
    kept = {}
    for job in JOBS.values():
        before = contents(hero.parent)
        done = job(hero)
        kept[done.backup] = {
            n: data for n, data in before.items() if contents(hero.parent).get(n) != data
        }
    assert len(kept) == len(JOBS)
    for folder, expected in kept.items():
        copies = (path for path in folder.iterdir() if path.name != "xyangle-backup.json")
        assert {path.name: path.read_bytes() for path in copies} == expected


@pytest.mark.parametrize("suffix", [".def", ".air", ".sff"])
def test_a_read_only_file_stops_everything(hero, suffix):
    before = contents(hero.parent)
    hero.with_suffix(suffix).chmod(0o444)
    with pytest.raises(UserError, match=f'hero{suffix}" is read-only'):
        JOBS["install"](hero)
    assert contents(hero.parent) == before


def test_a_file_saved_meanwhile_is_not_overwritten(hero, monkeypatch):
    commit, before = transaction.commit, contents(hero.parent)

    def save_first(*args):
        change(hero, b"Hero", b"Heroine")
        return commit(*args)

    monkeypatch.setattr(transaction, "commit", save_first)
    with pytest.raises(UserError, match="changed while"):
        JOBS["install"](hero)
    assert contents(hero.parent) == before | {
        "hero.def": before["hero.def"].replace(b"Hero", b"Heroine")
    }


@pytest.mark.parametrize("by_link", [False, True])
def test_files_outside_the_game_are_never_written(hero, tmp_path, by_link):
    outside = hero.with_suffix(".air").rename(tmp_path / "other.air")
    if by_link:
        with suppress(OSError):
            hero.with_suffix(".air").symlink_to(outside)
        if not hero.with_suffix(".air").is_symlink():
            pytest.skip("Windows lets few users make a link, and Wine makes none")
    else:
        change(hero, b"hero.air", b"..\\..\\..\\other.air")
    before = contents(tmp_path)
    with pytest.raises(UserError, match="outside the game"):
        JOBS["install"](hero)
    assert contents(tmp_path) == before


def test_a_file_elsewhere_in_the_game_is_written_and_backed_up(hero, tmp_path):
    shared = hero.with_suffix(".air").rename(tmp_path / "game/data/shared.air")
    change(hero, b"hero.air", b"../../data/shared.air")
    before = shared.read_bytes()
    done = JOBS["install"](hero)
    assert shared.read_bytes() != before
    assert [path.read_bytes() for path in done.backup.rglob("shared.air")] == [before]
