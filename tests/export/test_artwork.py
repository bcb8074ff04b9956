"""Trimmed, repeated and empty cels: one AIR text, and the picture of the untrimmed ones."""

from dataclasses import replace

import numpy as np

from xyangle_addon.effect.model import Art, Cel
from xyangle_addon.export.build import build
from xyangle_addon.export.options import Options
from xyangle_addon.mugen.air import parse_air
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

from ..effect.scenes import effect, sprite, turning

BLOT = np.full((6, 8, 4), (250, 120, 30, 255), np.uint8)
NOTHING = np.zeros((0, 0, 4), np.uint8)
CELS = [Cel(BLOT, 1, (3, 2)), Cel(NOTHING, 1), Cel(BLOT, 1, (30, 15)), Cel(BLOT, 1, (3, 2))]
TRIMMED = Art("blots", (40, 24), (10, 18), cels=CELS, paletted=True)


def untrimmed(cel):
    pixels, (x, y) = np.zeros((24, 40, 4), np.uint8), cel.offset
    pixels[y : y + cel.pixels.shape[0], x : x + cel.pixels.shape[1]] = cel.pixels
    return Cel(pixels, cel.ticks)


def test_equal_cels_are_one_sprite_and_an_empty_one_is_none():
    artwork = build(effect(sprite(4, art=TRIMMED)), Options()).artwork
    assert [bitmap.axis for bitmap in artwork.pictures.values()] == [(7, 16), (-20, 3)]
    assert all(bitmap.paletted for bitmap in artwork.pictures.values())
    keys = {digest: (1, number) for number, digest in enumerate(artwork.pictures)}
    frames = parse_air("\n".join(artwork.air_lines(keys)))[7000].frames
    assert [frame.key for frame in frames] == [(1, 0), (-1, 0), (1, 1), (1, 0)]
    assert {frame.offset for frame in frames} == {(0, 0)}


def test_trimming_does_not_move_a_turned_sprite():
    def pictures(art):
        scene = effect(sprite(4, art=art, rotation=turning("xyz", (20, 35, 70)), scale=(2, -1.5)))
        rasteriser = Rasteriser(play_effect(scene, Options()), background=(0, 0, 0))
        return [rasteriser.render(tick)[..., 0] > 0 for tick in range(4)]

    whole = pictures(replace(TRIMMED, cels=[untrimmed(cel) for cel in CELS]))
    assert [picture.sum() > 1000 for picture in whole] == [True, False, True, True]
    for one, other in zip(pictures(TRIMMED), whole, strict=True):
        assert (one != other).sum() <= 4
