from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from xyangle_addon.preview.clip import corner_depths
from xyangle_addon.preview.raster import Rasteriser

from .clips import clip_of, frame_of, rectangle, solid

FOCAL = 150
ANGLES = st.tuples(*[st.floats(-60, 60)] * 3)


def render(quads, images, background=(0, 0, 0), size=(64, 48)):
    return Rasteriser(clip_of([frame_of(*quads)], images, size), background=background).render(0)


def turned(points, angles):
    space = Rotation.from_euler("XYZ", angles, degrees=True).apply([(x, y, 0) for x, y in points])
    return 100 + space[:, :2] * FOCAL / (FOCAL + space[:, 2:]), FOCAL + space[:, 2]


def test_an_unscaled_sprite_keeps_its_pixels():
    image = np.random.default_rng(1).integers(0, 256, (7, 9, 4), np.uint8)
    image[..., 3] = 255
    picture = render([(rectangle(3, 5, 12, 12), 0, (1, 0))], [image])
    assert np.array_equal(picture[5:12, 3:12], image[..., :3])
    assert picture.sum() == image[..., :3].sum()


@pytest.mark.parametrize(
    ("alpha", "factors", "expected"),
    [
        (255, (1, 0), (200, 200, 200)),
        (255, (0.5, 0.5), (225, 150, 100)),
        (128, (0.5, 0.5), (237, 125, 50)),
        (255, (1, 1), (255, 255, 200)),
        (255, (-1, 1), (50, 0, 0)),
        (0, (1, 0), (250, 100, 0)),
    ],
)
def test_blending(alpha, factors, expected):
    quad = (rectangle(0, 0, 8, 8), 0, factors)
    assert tuple(render([quad], [solid((200, 200, 200, alpha))], (250, 100, 0))[4, 4]) == expected


def test_a_paletted_sprite_is_enlarged_without_smoothing():
    image = np.random.default_rng(1).integers(0, 256, (3, 3, 4), np.uint8) | np.uint8(
        [0, 0, 0, 255]
    )
    clip = clip_of([frame_of((rectangle(0, 0, 12, 12), 0, (1, 0)))], [image], (12, 12))
    picture = Rasteriser(replace(clip, unfiltered={0})).render(0)
    assert np.array_equal(picture, image[..., :3].repeat(4, axis=0).repeat(4, axis=1))


def test_the_last_quad_is_on_top():
    quads = [(rectangle(0, 0, 8, 8), index, (1, 0)) for index in (0, 1)]
    picture = render(quads, [solid((255, 0, 0, 255)), solid((0, 255, 0, 255))])
    assert tuple(picture[4, 4]) == (0, 255, 0)


@given(ANGLES)
def test_a_dot_lands_where_perspective_puts_it(angles):
    image = solid((0, 0, 0, 255), (100, 80))
    image[27:33, 67:73, :3] = 255
    corners, _ = turned(rectangle(-50, -40, 50, 40), angles)
    light = render([(corners, 0, (1, 0))], [image], size=(200, 200))[..., 0].astype(float)
    rows, columns = np.indices(light.shape) + 0.5
    found = [np.average(columns, weights=light), np.average(rows, weights=light)]
    assert found == pytest.approx(turned([(20, -10)], angles)[0][0], abs=0.3)


@given(ANGLES)
def test_corners_give_away_their_depths(angles):
    corners, depths = turned(rectangle(-50, -40, 50, 40), angles)
    assert corner_depths(corners) == pytest.approx(depths / depths.mean())


@pytest.mark.parametrize(
    "box", [(5, 5, 5, 20), (5, 5, 5, 5), (-30, -30, -1, -1), (1e30, 1e30, 2e30, 2e30)]
)
def test_edge_on_and_distant_quads_draw_nothing(box):
    assert not render([(rectangle(*box), 0, (1, 0))], [solid(255)]).any()
