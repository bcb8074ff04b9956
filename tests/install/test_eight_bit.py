import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from PIL import Image

from xyangle_addon.effect.encoding.layers import VISIBLE_LOSS
from xyangle_addon.install.placing.eight_bit import cut_out, onto_black, with_palettes

Y, X = np.mgrid[-1:1:120j, -1:1:120j]
INSIDE = 1 - np.hypot(X, Y)


def ball(alpha, blue=0.2):
    channels = np.broadcast_arrays(INSIDE * 2, (X + 1) / 2, blue, alpha)
    return np.rint(np.clip(np.dstack(channels), 0, 1) * 255).astype(np.uint8)


def shown(picture):
    return picture.palette[picture.samples]


def error(wanted, got):
    return np.abs(wanted[..., :3].astype(int) - got[..., :3]).max(axis=2).mean()


@given(st.integers(1, 255), st.integers(0, 99))
def test_few_colours_stay_as_they_are(count, seed):
    rng = np.random.default_rng(seed)
    colours = np.insert(rng.integers(0, 8, (count, 3), np.uint8), 3, 255, axis=1)
    pictures = [colours[rng.integers(0, count, (9, 30))] for _ in range(3)]
    pictures[1][2:] = 0
    for wanted, got in zip(pictures, with_palettes(pictures), strict=True):
        assert_array_equal(shown(got), wanted)


def test_many_colours_fare_no_worse_than_in_pillow():
    wanted = ball(1)
    theirs = np.array(Image.fromarray(wanted[..., :3]).quantize(255).convert("RGB"))
    assert error(wanted, shown(with_palettes([wanted])[0])) <= error(wanted, theirs)


def test_a_palette_is_shared_only_where_that_is_harmless():
    ramps = [np.dstack([X * 127 + 128] * 3 + [X * 0 + 255]).astype(np.uint8)] * 2
    first, second, third, fourth = with_palettes([*ramps, ball(1), ball(1, blue=0.9)])
    assert first.palette is second.palette
    assert third.palette is not fourth.palette


def test_added_light_is_what_the_picture_gives_over_black():
    glow = ball(INSIDE)
    over = Image.alpha_composite(Image.new("RGBA", (120, 120), "black"), Image.fromarray(glow))
    flat = onto_black(glow).pixels
    assert np.abs(flat[..., :3].astype(int) - np.array(over)[..., :3]).max() <= 1
    assert_array_equal(flat[..., 3] == 255, flat[..., :3].any(axis=2))


def test_a_smoothed_edge_is_cut_cleanly_and_is_no_loss():
    disc = ball(INSIDE * 60)
    flat = cut_out(disc)
    assert_array_equal(flat.pixels[..., 3] > 0, disc[..., 3] > 127)
    assert flat.loss < 1


def test_what_is_soft_keeps_its_density_and_suffers():
    smoke = ball(INSIDE)
    flat = cut_out(smoke)
    blocks = [each[..., 3].reshape(6, 20, 6, 20).mean(axis=(1, 3)) for each in (smoke, flat.pixels)]
    assert np.abs(blocks[0] - blocks[1]).max() < 8
    assert flat.loss > VISIBLE_LOSS
