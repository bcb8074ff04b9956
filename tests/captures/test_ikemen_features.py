"""Ikemen's own Explod parameters, as its July 2026 source draws them."""

import numpy as np
import pytest

from xyangle_addon.mugen.character import Character
from xyangle_addon.mugen.engine import Engine
from xyangle_addon.mugen.player.content import make_content
from xyangle_addon.mugen.player.player import Player
from xyangle_addon.mugen.player.setup import Setup

from . import DATA, load

NOT_PLAYED = {2, 3, 7, 10}


def replay(case, name, engine=Engine.IKEMEN):
    ticks = load(f"ikemen-2026/{case}/result_{name}.json")["ticks"]
    content = make_content(character=Character(DATA / f"ikemen-2026/{case}/{name}.def"))
    player = Player(content, Setup(engine, axis=tuple(ticks[0]["axis"])), 1000)
    played = [{q.id: q for q in quads if q.kind == "explod"} for quads in player.play(len(ticks))]
    return played, ticks, [str(note.message) for note in player.notes if note.line]


@pytest.mark.parametrize("name", ["ikemen", "mugen11"])
def test_each_feature_is_played_or_named(name):
    played, ticks, notes = replay("features", name)
    for quads, tick in zip(played, ticks, strict=True):
        for seen in (quad for quad in tick["quads"] if quad["id"] not in NOT_PLAYED):
            quad = quads[seen["id"]]
            assert quad.corners == pytest.approx(np.array(seen["corners"]), abs=0.01), quad.id
            assert (quad.blend or "none", list(quad.sprite)) == (seen["blend"], seen["sprite"])
            assert quad.alpha == pytest.approx(seen["alpha"], abs=1)
    named = {note.split('"')[1] for note in notes}
    assert named == {"xshear", "pos", "animelem", "animfreeze", "layerno"}


def test_mugen_names_what_it_ignores():
    played, _, notes = replay("features", "mugen11", Engine.MUGEN)
    assert played[-1][5].corners == pytest.approx(played[0][1].corners)
    assert played[0][9].alpha == (256, 256)
    assert 'MUGEN ignores "interpolation.angle", which only Ikemen has.' in notes


def test_a_sprite_without_width_is_not_drawn():
    played, ticks, _ = replay("zero_width", "mugen11")
    assert list(played[0]) == ticks[0]["quads"] == []
