from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from xyangle_addon.effect.model import Art, Blend, Cel
from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, remove
from xyangle_addon.install.loose import write_folder
from xyangle_addon.install.placing.depth import in_eight_bits
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.character import Character

from ..mugen.sff.samples import COLOURS, indices, painted, pcx, sff1
from .characters import STATE, change, contents, effect
from .test_eight_bit import INSIDE, ball

RING = Options(name="ring")


def cut_out(colours):
    rng = np.random.default_rng(colours)
    pixels = rng.integers(0, 256, (colours, 4), np.uint8)[rng.integers(0, colours, (40, 30))]
    pixels[..., 3] = 255
    pixels[np.triu_indices(30)] = 0
    return Art("cut-out", (30, 40), (3, 4), cels=[Cel(pixels)], paletted=True)


def shown(hero, done, art):
    character = Character(hero)
    key = character.actions[done.anims[art]].frames[0].key
    return character.sff.is_indexed(key), character.pixels(key)


@pytest.mark.parametrize("colours", [1, 200, 900])
def test_paletted_art_has_a_palette_and_leaves_with_it(hero, colours):
    before, art = contents(hero.parent), cut_out(colours)
    is_indexed, pixels = shown(hero, install(effect(art), RING, hero), art)
    assert is_indexed
    compared = slice(None) if colours < 256 else 3
    assert_array_equal(pixels[..., compared], art.cels[0].pixels[..., compared])
    assert not install(effect(art), RING, hero).changed
    remove(hero, "ring")
    assert contents(hero.parent) == before


def test_the_same_pixels_in_full_colour_do_not_stand_in(hero):
    art = cut_out(5)
    install(effect(replace(art, paletted=False)), RING, hero)
    assert shown(hero, install(effect(art), RING, hero), art)[0]


def test_paletted_art_goes_to_a_folder_as_an_indexed_png(tmp_path):
    art = cut_out(5)
    write_folder(effect(art), RING, tmp_path)
    with Image.open(next(tmp_path.glob("*.png"))) as image:
        assert image.mode == "P"
        assert_array_equal(np.array(image.convert("RGBA")), art.cels[0].pixels)


@pytest.fixture
def veteran(hero):
    """The hero with an SFF 1, two palettes, and a first state from before MUGEN 1.0."""
    sprites = [((0, 0), (1, 2), pcx(indices()), False), ((6, 0), (0, 0), pcx(indices()), False)]
    hero.with_suffix(".sff").write_bytes(sff1(sprites))
    for number in (1, 2):
        (hero.parent / f"{number}.act").write_bytes((COLOURS // number)[::-1].tobytes())
    change(hero, b"anim =", b"pal1 = 1.act\r\npal2 = 2.act\r\nanim =")
    change(hero, b"= 1.1", b"= 04,14,2002")
    with open(hero.with_suffix(".cns"), "ab") as states:
        states.write(STATE.format(5900).encode())
    return hero


def drawn(alpha, blend=Blend.NORMAL):
    art = Art("ball", (120, 120), (60, 60), cels=[Cel(ball(alpha))])
    plain = effect(art)
    return art, replace(plain, sprites=[replace(plain.sprites[0], blend=blend)])


@pytest.mark.parametrize(
    ("alpha", "blend", "suffers"),
    [
        (INSIDE * 60, Blend.NORMAL, False),
        (INSIDE, Blend.ADD, False),
        (np.minimum(INSIDE * 30, 0.5), Blend.NORMAL, False),
        (INSIDE, Blend.NORMAL, True),
    ],
    ids=["solid", "glow", "glass", "smoke"],
)
def test_sff1_takes_an_install_and_gives_it_back(veteran, alpha, blend, suffers):
    before, (art, made) = contents(veteran.parent), drawn(alpha, blend)
    done = install(made, RING, veteran)
    assert Character(veteran).sff.version == 1
    assert done.wants_sff2 == suffers
    assert ["grainier" in str(note) for note in done.notes] == [True] * suffers
    assert shown(veteran, done, art)[1][60, 60, 3] == 255
    assert not install(made, RING, veteran).changed
    remove(veteran, "ring")
    assert contents(veteran.parent) == before


@pytest.mark.parametrize("alpha", [INSIDE, 0.5], ids=["smoke", "glass"])
def test_the_preview_gets_the_pixels_that_an_sff1_gets(veteran, alpha):
    art, made = drawn(alpha)
    (previewed,) = in_eight_bits(made).sprites
    installed = shown(veteran, install(made, RING, veteran), art)[1]
    assert_array_equal(previewed.art.cels[0].pixels, installed)
    assert previewed.opacity == pytest.approx(np.max(alpha).clip(0, 1), abs=0.02)


def test_even_translucency_moves_to_the_explod(veteran):
    assert "alpha = 128, " in install(drawn(0.5)[1], RING, veteran).export.text


def test_sff2_takes_eight_bits_when_asked(hero):
    art, made = drawn(INSIDE, Blend.ADD)
    is_indexed, pixels = shown(hero, install(made, replace(RING, eight_bit=True), hero), art)
    light = ball(INSIDE)[..., :3] * np.clip(INSIDE, 0, 1)[..., None]
    assert is_indexed
    assert np.abs(pixels[..., :3] - light).mean() < 2


def test_a_conversion_keeps_every_palette_and_gives_the_true_picture(veteran):
    art, made = drawn(INSIDE)
    install(made, RING, veteran)
    done = install(made, RING, veteran, convert_sff=True)
    assert_array_equal(shown(veteran, done, art)[1][..., 3], ball(INSIDE)[..., 3])
    remove(veteran, "ring")
    sff = Character(veteran).sff
    assert (sff.version, list(sff.sprites)) == (2, [(0, 0), (6, 0)])
    for number in (1, 2):
        worn = sff.palette((1, number))
        assert_array_equal(sff.pixels((0, 0), worn), painted(indices(), COLOURS // number))
        assert_array_equal(sff.pixels((6, 0), worn), painted(indices()))
    first_state = veteran.with_suffix(".cns").read_bytes().partition(b"[Statedef 5900]")[2]
    assert first_state.count(b"RemapPal") == 1


def test_a_conversion_would_not_recolour_another_def(veteran):
    veteran.with_name("twin.def").write_bytes(veteran.read_bytes().replace(b"2.act", b"1.act"))
    before = contents(veteran.parent)
    with pytest.raises(UserError, match=r"twin\.def"):
        install(drawn(INSIDE)[1], RING, veteran, convert_sff=True)
    assert contents(veteran.parent) == before
