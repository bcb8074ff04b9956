from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from xyangle_addon.effect.model import Art, Cel
from xyangle_addon.export.options import Options
from xyangle_addon.install.installer import install, remove
from xyangle_addon.install.loose import write_folder
from xyangle_addon.mugen.character import Character

from .characters import contents, effect

RING = Options(name="ring")


def cut_out(colours):
    rng = np.random.default_rng(colours)
    pixels = rng.integers(0, 256, (colours, 4), np.uint8)[rng.integers(0, colours, (40, 30))]
    pixels[..., 3] = 255
    pixels[np.triu_indices(30)] = 0
    return Art("cut-out", (30, 40), (3, 4), cels=[Cel(pixels)], crisp=True)


def shown(hero, done, art):
    character = Character(hero)
    key = character.actions[done.anims[art]].frames[0].key
    return character.sff.is_indexed(key), character.pixels(key)


@pytest.mark.parametrize("colours", [1, 200, 900])
def test_crisp_art_has_a_palette_and_leaves_with_it(hero, colours):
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
    install(effect(replace(art, crisp=False)), RING, hero)
    assert shown(hero, install(effect(art), RING, hero), art)[0]


def test_crisp_art_goes_to_a_folder_as_an_indexed_png(tmp_path):
    art = cut_out(5)
    write_folder(effect(art), RING, tmp_path)
    with Image.open(next(tmp_path.glob("*.png"))) as image:
        assert image.mode == "P"
        assert_array_equal(np.array(image.convert("RGBA")), art.cels[0].pixels)
