"""Seeded properties of the encoder, against blending that is worked out here."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, map_coordinates

from xyangle_addon.effect.encoding.blending import BlendFitter, to_srgb
from xyangle_addon.effect.encoding.encoder import Encoder
from xyangle_addon.effect.encoding.flipbook import Flipbook
from xyangle_addon.effect.encoding.layers import behind_and_in_front, layers_of
from xyangle_addon.effect.encoding.reuse import reuse
from xyangle_addon.effect.encoding.storage import SpriteFormat, lightest_unseen, ways_to_store
from xyangle_addon.effect.encoding.subtracting import STANDARD
from xyangle_addon.effect.model import Art, Blend, Cel, Effect, Sprite
from xyangle_addon.export.options import Options
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

seeds = pytest.mark.parametrize("seed", range(4))
STAGES = np.float32([(0, 0, 0), (20, 30, 70), (128, 128, 128), (170, 205, 235)])
SIDE = 96
Y, X = np.indices((SIDE, SIDE)) + 0.5 - SIDE / 2


def srgb(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def over(pixels, stage):
    return np.minimum(pixels[..., :3] + (1 - pixels[..., 3:] / 255) * stage, 255)


def cloud(seed, blur, opacity, brightness):
    """Returns premultiplied bytes."""
    noise = gaussian_filter(np.random.default_rng(seed).random((SIDE, SIDE)), blur)
    amount = (noise - noise.min()) / np.ptp(noise) * (1 - np.hypot(X, Y) / 44).clip(0)
    return np.uint8(
        255 * amount[..., None] * [brightness, brightness / 2, 0.1 * brightness, opacity]
    )


def flipbook(pictures):
    count = len(pictures)
    art = Art("cloud", (SIDE, SIDE), (SIDE // 2, SIDE // 2), cels=list(map(Cel, pictures)))
    ones, still = np.ones(count, np.float32), np.tile(np.eye(3, dtype=np.float32), (count, 1, 1))
    scale, place = np.full((count, 2), 0.25, np.float32), np.zeros((count, 3), np.float32)
    return Flipbook(
        Sprite("cloud", art, still, scale, place, ones, ones > 0), np.arange(count), ones, 1
    )


def encoded(pictures, **settings):
    encoder, book = Encoder(**settings), flipbook(pictures)
    return encoder.encode([book])[book], encoder.notes


def size(sprites):
    cels = {
        id(c.pixels): c.pixels.size / (4 if s.art.paletted else 1)
        for s in sprites
        for c in s.art.cels
    }
    return sum(cels.values())


def error_in_game(sprites, pictures, over=over):
    clip = play_effect(Effect(sprites, np.arange(len(pictures))), Options())
    window = (*np.subtract(clip.axis, SIDE / 2), *np.add(clip.axis, SIDE / 2))
    errors = [
        np.abs(Rasteriser(clip, window, background=stage).render(tick) - over(picture, stage))
        for tick, picture in enumerate(pictures)
        for stage in STAGES
    ]
    return np.max(errors, axis=-1)[:, np.hypot(X, Y) < 40].mean()


def test_the_standard_view_is_srgb():
    linear = np.float32(np.linspace(-0.1, 1.2, 9000) ** 3)
    assert np.abs(to_srgb(linear) - srgb(linear)).max() < 0.7


@seeds
def test_a_fitted_glow_is_far_closer_than_a_straight_png(seed):
    chance = np.random.default_rng(seed)
    colour, alpha = chance.random((500, 3)) ** 3 * 6, chance.uniform(0.05, 0.4, (500, 1))
    fitted = BlendFitter(to_srgb).fit(np.float32(np.hstack([colour * alpha, alpha])))
    png = np.hstack([srgb(colour) * alpha, 255 * alpha])
    truths = srgb(colour * alpha + (1 - alpha) * (STAGES[:, None] / 255) ** 2.2)
    ours, plain = (
        np.abs(over(each, STAGES[:, None]) - truths).max(axis=2).mean() for each in (fitted, png)
    )
    assert ours < 22 and plain > 3 * ours


@seeds
@pytest.mark.parametrize(
    ("opacity", "brightness", "blends"),
    [(1, 1, [Blend.NORMAL]), (0, 1, [Blend.ADD]), (0.5, 1, [Blend.NORMAL, Blend.ADD])],
)
def test_there_is_an_added_sprite_only_where_it_is_needed(seed, opacity, brightness, blends):
    pictures = [cloud(seed, 6, opacity, brightness)]
    sprites, notes = encoded(pictures)
    assert [sprite.blend for sprite in sprites] == blends and not notes
    assert error_in_game(sprites, pictures) < 5


def linear_glow(seed):
    return np.float32(cloud(seed, 6, 0.1, 1) / 255 * (2, 1, 0.5, 1))


def in_linear_light(linear, stage):
    return srgb(linear[..., :3] + (1 - linear[..., 3:]) * ((stage / 255 + 0.055) / 1.055) ** 2.4)


@seeds
@pytest.mark.parametrize("sprite_format", SpriteFormat)
def test_subtracting_brings_a_glow_closer_to_blender_in_any_sff(seed, sprite_format):
    linear = linear_glow(seed)
    pictures = [BlendFitter(to_srgb).fit(linear)]
    without, _ = encoded(pictures)
    sprites, _ = encoded(pictures, sprite_format=sprite_format, subtraction=STANDARD)
    ours, other = (error_in_game(each, [linear], in_linear_light) for each in (sprites, without))
    assert [sprite.blend for sprite in sprites] == [Blend.SUBTRACT, Blend.ADD]
    assert ours < 0.75 * other and not sprites[0].art.needs_alpha


def test_subtracting_leaves_clear_pixels_clear_and_opaque_ones_opaque():
    pixels = np.float32([(0, 0, 0, 0), (0, 0, 0, 255), (200, 100, 0, 255)])
    taken, added = STANDARD.taken_and_added(pixels)
    assert np.abs(taken - pixels[:, 3:]).max() < 0.5 and np.abs(added - pixels[:, :3]).max() < 0.5


def test_a_glow_that_fades_does_not_subtract():
    book = flipbook([BlendFitter(to_srgb).fit(linear_glow(0))] * 2)
    book = replace(book, fade=np.float32([1, 0.5]))
    sprites = Encoder(subtraction=STANDARD).encode([book])[book]
    assert Blend.SUBTRACT not in [sprite.blend for sprite in sprites]


@seeds
def test_the_light_is_drawn_last_while_glows_pass_each_other(seed):
    chance, books = np.random.default_rng(seed), []
    for number in range(5):
        book = flipbook([BlendFitter(to_srgb).fit(linear_glow(number))] * 40)
        angles = np.linspace(0, chance.uniform(-9, 9), 40) + chance.uniform(0, 6)
        place = np.float32([np.cos(angles), 0 * angles, np.sin(angles)]).T * chance.uniform(3, 9)
        sprite = replace(book.sprite, position=place)
        books.append(replace(book, sprite=sprite, pages=0 * book.pages))
    layers = list(Encoder(subtraction=STANDARD).encode(books).values())
    clip = play_effect(Effect([s for its in layers for s in its], np.arange(40)), Options())
    for frame in clip.frames:
        drawn = [clip.images[image].tobytes() for image in frame.images]
        for dark, light in layers:
            places = [drawn.index(s.art.cels[0].pixels.tobytes()) for s in (dark, light)]
            assert places[0] < places[1]


def test_the_light_is_drawn_last_under_the_authors_own_priority():
    book = flipbook([cloud(0, 6, 0.5, 1)])
    book = replace(book, sprite=replace(book.sprite, priority=np.array([3])))
    sprites = Encoder(keeps_sharpness=True, subtraction=STANDARD).encode([book])[book]
    assert len(sprites) == 2 and error_in_game(sprites, [cloud(0, 6, 0.5, 1)]) < 2


@seeds
def test_soft_pictures_get_fewer_bytes_than_sharp_ones(seed):
    soft, sharp = (size(encoded([cloud(seed, blur, 1, 1)])[0]) for blur in (12, 0.3))
    assert soft < sharp / 4 and sharp <= SIDE * SIDE


@seeds
def test_a_paletted_glow_that_is_drawn_large_keeps_more_pixels(seed):
    """The engines do not smooth a paletted sprite, so its large pixels would show as blocks."""
    art = flipbook([cloud(seed, 20, 0, 0.3)]).sprite.art
    (layer,) = layers_of(art, Blend.ADD, False, None)
    small, large = (
        lightest_unseen(ways_to_store(layer, coarseness, SpriteFormat.EIGHT_BIT, True))
        for coarseness in (0.5, 4)
    )
    assert large.size > small.size


@seeds
def test_a_chosen_sharpness_keeps_every_pixel_and_colour(seed):
    (sprite,), _ = encoded([cloud(seed, 12, 1, 1)], keeps_sharpness=True)
    assert sprite.art.size == (SIDE, SIDE) and not sprite.art.paletted


@seeds
@pytest.mark.parametrize("budget", [5000, 20_000])
def test_the_budget_is_met_and_named(seed, budget):
    sprites, notes = encoded([cloud(seed + n, 0.3, 0.5, 1) for n in range(4)], budget=budget)
    assert budget / 5 < size(sprites) <= budget
    assert '"cloud" got fewer pixels' in str(notes[0])


@seeds
@pytest.mark.parametrize("sprite_format", [SpriteFormat.EIGHT_BIT, SpriteFormat.OPAQUE_PALETTES])
def test_an_older_sff_gets_no_palette_with_soft_alpha(seed, sprite_format):
    pictures = [cloud(seed, 1, 0.5, 1)]
    sprites, _ = encoded(pictures, sprite_format=sprite_format)
    for art in (sprite.art for sprite in sprites):
        assert art.paletted or sprite_format is SpriteFormat.OPAQUE_PALETTES
        assert not art.paletted or len(np.unique(art.cels[0].pixels[..., 3])) <= 2
    assert error_in_game(sprites, pictures) < 10


@seeds
def test_the_two_sides_of_a_split_give_the_whole(seed):
    whole, rough_front = cloud(seed, 2, 0.7, 1), cloud(seed + 100, 4, 0.5, 0.6)
    behind, front = behind_and_in_front(whole, rough_front)
    for stage in STAGES[:3]:
        assert np.abs(over(front, over(behind, stage)) - over(whole, stage)).max() <= 3


@seeds
def test_a_picture_that_turns_shrinks_and_fades_is_stored_once(seed):
    first, poses = cloud(seed, 3, 1, 1), [(0, 1, 1), (0.5, 0.8, 1), (2, 0.9, 0.5)]
    cels, motions = [], []
    for angle, scale, fade in poses:
        turn = scale * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        x, y = np.tensordot(np.linalg.inv(turn), [X, Y], 1) + SIDE / 2 - 0.5
        channels = [
            map_coordinates(np.float32(each), [y, x], order=1) for each in first.transpose(2, 0, 1)
        ]
        cels.append(Cel(np.uint8(np.dstack(channels) * fade + 0.5), offset=(-SIDE // 2,) * 2))
        motions.append(np.pad(turn, (0, 1)) + np.diag([0, 0, scale]))
    cels.append(Cel(cloud(seed + 1, 3, 1, 0.5) // 2, offset=cels[0].offset))
    source, found = reuse(cels, np.array([*motions, motions[0]]), may_fade=True)
    assert source.tolist() == [0, 0, 0, 3]
    assert found[:3, [0, 1, 3]] == pytest.approx(np.array(poses), abs=0.02)
