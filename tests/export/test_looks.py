"""Shade, the seams of solids, mirrors, and sprites that never turn."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_erosion

from xyangle_addon.effect.model import Art, Blend, Cel
from xyangle_addon.export.build import build
from xyangle_addon.export.options import Options
from xyangle_addon.mugen.check import check_text
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

from ..effect.scenes import FACE, cube, effect, keyed, sprite
from .playing import PLACES, explods, player, worst_miss

SHAPES = [Options(), Options(state=9000), Options(keyframes=True), Options(loop=True)]
WHITE = replace(FACE, cels=[Cel(np.full((60, 60, 4), 255, np.uint8))])


@pytest.mark.parametrize("options", SHAPES)
@pytest.mark.parametrize("blend", [Blend.NORMAL, Blend.ADD])
@pytest.mark.parametrize("fades", [False, True])
def test_shade_dims_the_sprite_and_not_what_is_behind(fades, blend, options):
    shade = np.clip(0.6 + 0.6 * np.sin(np.arange(60) / 7), 0.1, 1)
    opacity = np.clip(1.4 - np.arange(60) / 50 * fades, 0, 1)
    export = build(
        effect(sprite(60, opacity=opacity, blend=blend, shade=shade), sprite(60)), options
    )
    assert export.explods == 2 and not check_text(export.text)
    for tick, quads in enumerate(player(export, options).play(60)):
        shaded, plain = (explods(quads, options)[index] for index in (0, 1))
        behind = 1 if blend is Blend.ADD else 1 - opacity[tick]
        wanted = np.array([opacity[tick] * shade[tick], behind]) * 256
        assert shaded.alpha == pytest.approx(wanted, abs=1.5)
        assert min(shaded.alpha) >= 0 and max(shaded.alpha) <= 256
        assert not shaded.black and not plain.blend


@pytest.mark.parametrize(("opacity", "most_wrong"), [(1, 0), (0.5, 0.0002)])
def test_a_cube_shows_no_seams(opacity, most_wrong):
    faces = [
        replace(f, art=WHITE, opacity=f.opacity * opacity) for f in cube(24, cull=True).sprites
    ]
    clip = play_effect(effect(*faces), Options(state=9000))
    rasteriser = Rasteriser(clip, (470, 0, 970, 500), background=(0, 0, 0))
    wrong = total = 0
    for tick in range(0, 24, 3):
        red = rasteriser.render(tick)[..., 0].astype(int)
        lit = red > 0
        inside = np.maximum.accumulate(lit, 1) & np.maximum.accumulate(lit[:, ::-1], 1)[:, ::-1]
        inside = binary_erosion(inside, iterations=2)  # Overlapping faces notch the silhouette.
        wrong += (inside & (abs(red - 255 * opacity) > 2)).sum()
        total += inside.sum()
    assert total > 400_000 and wrong <= most_wrong * total


def test_a_face_grows_on_every_side_wherever_its_axis_is():
    hinged = Art("door", (60, 60), (0, 0))
    doors = [sprite(1, art=hinged, position=(x, -80, 0)) for x in (-60, 0)]
    left, right = explods(
        player(build(effect(*doors), Options()), Options()).step(), Options()
    ).values()
    left, right = sorted((left, right), key=lambda quad: quad.id)
    assert left.corners[1, 0] > 400.2 and right.corners[0, 0] < 399.8


@pytest.mark.parametrize("options", SHAPES)
def test_a_mirrored_sprite_is_turned_so_that_mugen_does_not_shift_it(options):
    signs = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]).repeat(10, axis=0)
    (card,) = keyed(1, 40, seed=4).sprites
    scene = effect(replace(card, scale=card.scale * signs))
    export = build(scene, options)
    assert worst_miss(scene, export, options, *PLACES[1]) <= 0.25
    for quads in player(export, options).play(40):
        assert min(explods(quads, options)[0].pose[2:4]) > 0


def test_a_mirrored_face_is_culled_on_the_same_side():
    cards = [sprite(1, scale=(-1, 1), shown_side=np.array([side])) for side in (-1, 1)]
    export = build(effect(*cards), Options())
    assert export.explods == 1 and build(effect(cards[1]), Options()).text == export.text


@pytest.mark.parametrize("options", SHAPES)
def test_sprites_that_never_turn_need_nothing_of_mugen_1_1(options):
    path = np.linspace((0, -60, -30), (90, -80, 40), 200)
    scene = effect(sprite(200, position=path, scale=0.25))
    export = build(scene, options)
    assert not export.turns and build(cube(2), options).turns
    code = "\n".join(line for line in export.text.splitlines() if not line.startswith(";"))
    assert not any(word in code for word in ("angle", "projection", "focallength"))
    assert options.keyframes or len(code) < 2000
    assert worst_miss(scene, export, options, *PLACES[1]) <= 0.25
