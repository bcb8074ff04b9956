import numpy as np
import pytest

from xyangle_addon.effect.model import Art, Blend, Cel, Effect, Sprite
from xyangle_addon.export.options import Options
from xyangle_addon.preview.playback import PlaybackSetup, play_effect
from xyangle_addon.preview.raster import Rasteriser

from .clips import solid

TICKS = 4


def colours(art, blend=Blend.NORMAL, opacity=1.0):
    """At the middle of the screen on each tick, over grey."""
    sprite = Sprite(
        "Card",
        art,
        rotation=np.tile(np.eye(3), (TICKS, 1, 1)),
        scale=np.ones((TICKS, 2)),
        position=np.zeros((TICKS, 3)),
        opacity=np.full(TICKS, opacity),
        visible=np.ones(TICKS, bool),
        blend=blend,
    )
    clip = play_effect(
        Effect([sprite], np.arange(TICKS)), Options(), PlaybackSetup(place=(0.5, 0.5))
    )
    middle = Rasteriser(clip, (640, 360, 641, 361), background=(100, 100, 100))
    return [tuple(middle.render(tick)[0, 0]) for tick in range(TICKS)]


def art_of(*cels):
    return Art("Card", (4, 4), (2, 2), cels=cels)


def test_cels_show_for_their_ticks():
    red, blue = (255, 0, 0), (0, 0, 255)
    art = art_of(Cel(solid((*red, 255)), 1), Cel(solid((*blue, 255)), 2))
    assert colours(art) == [red, blue, blue, red]


@pytest.mark.parametrize(
    ("blend", "opacity", "level"),
    [
        (Blend.NORMAL, 1, 40),
        (Blend.NORMAL, 0.5, 70),
        (Blend.ADD, 0.5, 120),
        (Blend.SUBTRACT, 1, 60),
    ],
)
def test_blend_and_opacity_reach_the_picture(blend, opacity, level):
    assert colours(art_of(Cel(solid((40, 40, 40, 255)))), blend, opacity)[0] == (level,) * 3


def test_a_sprite_without_a_picture_is_still_seen():
    assert colours(Art("Bone", (100, 100), (50, 50)))[0] != (100, 100, 100)
