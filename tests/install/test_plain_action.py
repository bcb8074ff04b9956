"""A plain action, played by nothing but a bare Explod, looks as the effect did."""

from dataclasses import replace

import numpy as np
import pytest

from xyangle_addon.effect.encoding.encoder import MEGABYTE, Encoder
from xyangle_addon.effect.encoding.storage import SpriteFormat
from xyangle_addon.effect.model import Art, Blend, Cel, Clsn
from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, remove
from xyangle_addon.install.placing import memory
from xyangle_addon.install.placing.depth import sprite_format_of
from xyangle_addon.install.trial.copy import make_trial_copy
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character
from xyangle_addon.preview.assets import gather_assets
from xyangle_addon.preview.flattening import flattened
from xyangle_addon.preview.playback import (
    PlayableEffect,
    PlaybackSetup,
    clip_of,
    play_effect,
    play_together,
)
from xyangle_addon.preview.raster import Rasteriser
from xyangle_addon.progress import finish

from ..mugen.sff.samples import indices, pcx, sff1
from .characters import art, contents, effect
from .test_depth import veteran  # noqa: F401
from .test_eight_bit import INSIDE, ball

SPARK = Options(name="spark", plain_action=True)
ORIGIN = np.array([10, -50])


def balls(alpha, *blends, ticks=4):
    made = effect(*[Art("ball", (120, 120), (60, 60), cels=[Cel(ball(alpha))])] * 2, ticks=ticks)
    pairs = zip(made.sprites, blends, strict=False)
    return replace(made, sprites=[replace(s, blend=b, scale=s.scale / 2) for s, b in pairs])


def flat(made, sprite_format=SpriteFormat.ANY, options=SPARK, **settings):
    return finish(flattened(made, options, ORIGIN, 2, Encoder(sprite_format, **settings)))


def bare_explod(hero, anim):
    """Plays the character's action as it was written, with no scale and no trans."""
    made = effect(art(0, cels=0, anim=anim))
    still = replace(made.sprites[0], position=np.tile([*ORIGIN, 0.0], (4, 1)))
    made, setup = replace(made, sprites=[still]), PlaybackSetup()
    alone = [PlayableEffect(made, Options(), gather_assets(made, 0, Character(hero)))]
    frames = [
        replace(f, corners=f.corners[-1:], images=f.images[-1:], factors=f.factors[-1:])
        for f in play_together(alone, setup, 4)
    ]
    return clip_of(alone, frames, setup)


@pytest.mark.parametrize(
    ("who", "alpha", "blends", "code"),
    [
        ("hero", INSIDE, [Blend.NORMAL] * 2, ""),
        ("hero", INSIDE, [Blend.ADD] * 2, "add"),
        ("hero", INSIDE, [Blend.SUBTRACT] * 2, "sub"),
        ("veteran", INSIDE * 60, [Blend.NORMAL] * 2, ""),
        ("veteran", INSIDE, [Blend.ADD] * 2, "add"),
        ("veteran", np.minimum(INSIDE * 30, 0.5), [Blend.NORMAL], "add"),
    ],
    ids=["smoke", "glow", "shadow", "old solid", "old glow", "old glass"],
)
def test_it_needs_no_code_updates_in_place_and_leaves_no_trace(request, who, alpha, blends, code):
    hero = request.getfixturevalue(who)
    before, made = contents(hero.parent), balls(alpha, *blends)
    install(flat(balls(INSIDE, Blend.ADD), sprite_format_of(hero)), SPARK, hero)
    plain = flat(made, sprite_format_of(hero))
    done = install(plain, SPARK, hero)
    assert list(done.anims.values()) == [7001] and "S7001" in str(done.facts[0])
    action = Character(hero).actions[7001]
    assert action.ticks == 4 and {frame.blend for frame in action.frames} == {code}
    assert who == "hero" or {frame.scale for frame in action.frames} == {(1, 1)}
    wanted, drawn = play_effect(made, Options()), bare_explod(hero, 7001)
    for stage in ((20, 30, 70), (170, 205, 235)):
        one, other = (
            Rasteriser(clip, wanted.bounds(), background=stage).render(3).astype(int)
            for clip in (wanted, drawn)
        )
        bound = 5 if who == "hero" else 10  # An SFF 1 gets pixels twice as wide.
        assert (
            np.abs(one - other).max(axis=2).mean() < bound < np.abs(one - stage).max(axis=2).mean()
        )
    assert not install(plain, SPARK, hero).changed
    remove(hero, "spark")
    assert contents(hero.parent) == before


@pytest.mark.parametrize(("line", "is_named"), [("SparkNo=S7001", True), (";anim = 7001", False)])
def test_remove_names_the_file_that_still_shows_it(hero, line, is_named):
    install(flat(balls(INSIDE, Blend.ADD)), SPARK, hero)
    with open(hero.with_suffix(".cns"), "a") as states:
        states.write(f"\n{line}\n")
    assert ("action 7001" in str(remove(hero, "spark").notes[0])) == is_named


def test_its_frames_have_the_boxes_from_its_axis(hero):
    empty = np.zeros((0, 0, 4), np.uint8)
    cels = [Cel(empty, 1), Cel(empty, 2, clsn=Clsn(((0, -60, 30, -40),))), Cel(empty)]
    made = replace(balls(INSIDE, Blend.ADD), boxes=Art("boxes", (0, 0), (0, 0), cels=cels))
    install(flat(made), SPARK, hero)
    action = Character(hero).actions[7001]
    assert [action.frames[action.frame_index(t)].attacks for t in range(4)] == [0, 1, 1, 0]
    assert b"Clsn1[0] = -10, -10, 20, 10" in hero.with_suffix(".air").read_bytes()


@pytest.mark.parametrize("sprite_format", list(SpriteFormat))
def test_it_keeps_to_the_budget_and_its_length(sprite_format):
    plain = flat(balls(INSIDE * 60, Blend.NORMAL, ticks=24), sprite_format, budget=MEGABYTE / 40)
    shown = plain.sprites[0].art
    assert sum(c.pixels.size for c in shown.cels) / (4 if shown.paletted else 1) <= MEGABYTE / 40
    assert sum(cel.ticks for cel in shown.cels) == 24 and "Sprite Budget" in str(plain.notes[0])


def test_a_still_picture_ends_and_the_characters_own_anim_is_refused():
    assert [cel.ticks for cel in flat(balls(INSIDE, Blend.ADD, ticks=1)).arts[0].cels] == [1]
    with pytest.raises(UserError, match='"plane 0" has no image or shows an anim'):
        flat(effect(art(0, cels=0, anim=0)))


def test_memory_counts_each_picture_once_at_its_depth(hero, monkeypatch):
    def decoded():
        sff = Character(hero).sff
        rows = zip(sff.sprites, sff.sprite_rows["length"], strict=True)
        return sum(sff.pixels(key).size // 4 ** sff.is_indexed(key) for key, own in rows if own)

    done = install(effect(art(1, cels=3)), Options(), hero)
    assert memory.unpacked_size(hero.with_suffix(".sff")) == decoded()
    assert "MB unpacked" in str(done.facts[0]) and not done.notes
    monkeypatch.setattr(memory, "CROWDED", decoded() - 1)
    assert "2 GB" in str(install(effect(art(1, cels=3)), Options(), hero).notes[0])


def test_memory_of_an_sff1(tmp_path):
    sprites = [((n, 0), (0, 0), pcx(indices()), False) for n in range(3)]
    (tmp_path / "old.sff").write_bytes(sff1(sprites))
    assert memory.unpacked_size(tmp_path / "old.sff") == 3 * indices().size


def test_try_it_gets_the_sprites_that_an_install_does(veteran, tmp_path):  # noqa: F811
    plain = flat(balls(INSIDE, Blend.ADD), SpriteFormat.EIGHT_BIT)
    (tmp_path / "trial").mkdir()
    make_trial_copy(plain, SPARK, veteran, tmp_path / "trial")
    install(plain, SPARK, veteran)
    (tried,) = (tmp_path / "trial").glob("*.sff")
    assert tried.read_bytes() == veteran.with_suffix(".sff").read_bytes()
