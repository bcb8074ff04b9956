import io

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from xyangle_addon.messages import UserError
from xyangle_addon.preview.gif import GifWriter
from xyangle_addon.preview.movie import Movie, write_movie
from xyangle_addon.progress import finish

from .clips import clip_of, frame_of, rectangle, solid


def sliding(ticks, colour=(255, 128, 0, 255)):
    frames = [frame_of((rectangle(tick, 9, tick + 20, 29), 0, (1, 0))) for tick in range(ticks)]
    return clip_of(frames, [solid(colour)])


def read(source):
    with Image.open(source) as image:
        return [
            (np.array(frame.convert("RGB")), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]


def gif_of(pictures):
    stream = io.BytesIO()
    writer = GifWriter(stream, pictures)
    for picture in pictures:
        writer.add(picture, 2)
    writer.finish()
    return [picture for picture, _ in read(stream)]


@given(st.integers(1, 130), st.integers(1, 130), st.integers(1, 255))
@example(255, 1, 255)
@example(200, 200, 255)
def test_a_gif_of_few_colours_is_exact(width, height, count):
    random = np.random.default_rng(count)
    palette = random.integers(0, 64, (count, 3), np.uint8) * 4
    first, second = palette[random.integers(0, count, (2, height, width))]
    assert np.array_equal(gif_of([first, second, second]), [first, second, second])


def test_a_gif_of_many_colours_is_close():
    rows, columns = np.indices((128, 128), np.uint8)
    picture = np.dstack([rows * 2, columns * 2, rows + columns])
    assert np.abs(gif_of([picture])[0] - picture.astype(int)).mean() < 5


@pytest.mark.parametrize(("name", "step"), [("a.GIF", 2), ("a.png", 1)])
def test_a_movie_shows_its_ticks_at_sixty_a_second(tmp_path, name, step):
    finish(write_movie(tmp_path / name, Movie([sliding(30)], 60)))
    pictures, delays = zip(*read(tmp_path / name), strict=True)
    assert sum(delays) == pytest.approx(500)
    movie = Movie([sliding(30)], 60)
    expected = [movie.picture(tick) for tick in range(0, 30, step)]
    assert np.abs(np.array(pictures, int) - expected).max() <= 3 * (step - 1)
    assert not np.array_equal(pictures[0], pictures[-1])


def test_clips_stand_side_by_side_and_the_shorter_repeats():
    movie = Movie([sliding(3, (255, 0, 0, 255)), sliding(7, (0, 0, 255, 255))], 80)
    assert (movie.size, movie.ticks) == ((80, 40), 7)
    assert movie.picture(0)[20, [20, 60]].tolist() == [[255, 0, 0], [0, 0, 255]]
    assert np.array_equal(movie.picture(4)[:, :40], movie.picture(1)[:, :40])


def test_cancelling_keeps_the_old_file(tmp_path):
    path = tmp_path / "a.gif"
    path.write_bytes(b"old")
    steps = write_movie(path, Movie([sliding(30)], 60))
    next(steps)
    steps.close()
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"\.gif or \.png"):
        finish(write_movie(tmp_path / "a.bmp", Movie([sliding(2)], 60)))
