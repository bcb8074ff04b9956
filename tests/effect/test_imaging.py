"""Seeded properties of the picture arithmetic, against Pillow and plain blending."""

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import ConvexHull

from xyangle_addon.effect.imaging.condensing import as_fades, timed
from xyangle_addon.effect.imaging.masks import coverage, trimmed
from xyangle_addon.effect.imaging.resizing import resampled

pytestmark = pytest.mark.parametrize("seed", range(10))


def noise(seed, shape=(24, 36)):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 4), np.uint8)


def difference(one, other):
    return np.abs(one.astype(int) - other).max()


def test_coverage_adds_up_to_the_area(seed):
    hull = ConvexHull(np.random.default_rng(seed).uniform(0, 40, (7, 2)))
    corners = hull.points[hull.vertices]
    edges = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    assert coverage(edges, (40, 40)).sum() == pytest.approx(hull.volume, rel=0.005)


def test_trimming_loses_nothing(seed):
    pixels = np.zeros((40, 50, 4), np.uint8)
    pixels[seed : seed + 24, 14 - seed : 50 - seed] = noise(seed) | 1
    part, (left, top) = trimmed(pixels)
    restored = np.zeros_like(pixels)
    restored[top : top + part.shape[0], left : left + part.shape[1]] = part
    assert (restored == pixels).all() and part.shape[0] <= 26 and part.shape[1] <= 38


def test_reducing_averages_what_shows(seed):
    pixels = noise(seed)
    theirs = np.asarray(Image.fromarray(pixels).resize((9, 6), Image.Resampling.BOX))
    assert difference(resampled(pixels, (9, 6)), theirs) <= 3


def test_fades_of_a_picture_share_it(seed):
    shares = np.append(1, np.random.default_rng(seed).uniform(0.2, 0.9, 5))
    pictures = np.array([noise(seed + source) for source in (0, 100) for _ in shares])
    pictures[:] = pictures * np.tile(shares, 2)[:, None, None, None]
    chosen, factors = as_fades(pictures)
    assert chosen.tolist() == [0] * 6 + [6] * 6
    assert factors == pytest.approx(np.tile(shares, 2), abs=0.01)


def test_an_action_plays_the_numbers_that_it_was_made_from(seed):
    numbers = np.random.default_rng(seed).integers(0, 3, 20)
    assert np.repeat(*zip(*timed(numbers, repeats=True), strict=True)).tolist() == numbers.tolist()
