"""What other tools do to a character's files when they save them."""

import re
import shutil

import numpy as np

from xyangle_addon.effect.model import Art, Cel
from xyangle_addon.mugen.sff.editing import write_edited
from xyangle_addon.mugen.sff.reader import open_sff
from xyangle_addon.mugen.sff.writer import NewSprite

from .characters import picture


def lines_of(path):
    return path.read_bytes().splitlines()


def save(path, lines, newline=b"\r\n"):
    path.write_bytes(b"".join(line + newline for line in lines))


def strip_comments(path):
    code = (line.partition(b";")[0].rstrip() for line in lines_of(path))
    save(path, filter(None, code))


def strip_comment_lines(path):
    save(path, (line for line in lines_of(path) if not line.lstrip().startswith(b";")))


def strip_trailing_comments(path):
    save(path, (re.sub(rb"(?<=\S)[ \t]*;.*", b"", line) for line in lines_of(path)))


def respace(path):
    """Other line ends and spacing, and empty fields after each frame."""
    spaced = (re.sub(rb", *", b",\t", line) for line in lines_of(path))
    frame = rb"^((?:-?\d+,\t){4}-?\d+)(?![\d,])"
    save(path, (re.sub(frame, rb"\1,\t,", line) for line in spaced), b"\n")


def sort_actions(path, reverse=False):
    """Each action takes the comments above it along."""
    actions, waiting = [], []
    for line in lines_of(path):
        waiting.append(line)
        if heading := re.match(rb"\[Begin Action (\d+)", line):
            actions.append((int(heading[1]), waiting))
            waiting = []
        elif line.strip() and not line.startswith(b";"):
            actions[-1][1].extend(waiting)
            waiting = []
    actions.sort(key=lambda action: action[0], reverse=reverse)
    save(path, [line for _, lines in actions for line in lines] + waiting)


def add_above_last_mark(path, added):
    """An editor that adds to the end takes the comments there for the file's own."""
    lines = lines_of(path)
    at = len(lines)
    while at and lines[at - 1].startswith(b"; XYangle end"):
        at -= 1
    save(path, [*lines[:at], *added, *lines[at:]])


def own_action(number):
    return [
        b"; \x8e\xa9\x8d\xec %d" % number,
        b"[Begin Action %d]" % number,
        b"0,0, %d,0, 9" % number,
    ]


def own_state(number):
    return [
        b"; my move %d" % number,
        b"[Statedef %d]" % number,
        b"[State %d, mine]" % number,
        b"type = PlaySnd",
        b"trigger1 = Time = %d" % number,
        b"value = 5, %d" % number,
    ]


def bordered(seed):
    """Art with an empty border, for a sprite editor to crop."""
    pixels = np.pad(picture(seed), ((2, 1), (3, 4), (0, 0)))
    return Art(f"art {seed}", (15, 9), (7, 4), None, [Cel(pixels, -1)])


def put_sprites(path, sprites):
    sff = open_sff(path)
    with open(path.with_suffix(".new"), "wb") as stream:
        write_edited(sff, stream, [s.key for s in sprites if s.key in sff.sprites], sprites)
    shutil.move(path.with_suffix(".new"), path)


def crop_sprites(path):
    """The full-colour ones lose their empty border, and their axes move to match."""
    sff, sprites = open_sff(path), []
    for key, sprite in sff.sprites.items():
        if key[0] >= 7000:
            pixels = sff.pixels(key)
            y, x = np.nonzero(pixels[..., 3])
            axis = sprite.axis[0] - int(x.min()), sprite.axis[1] - int(y.min())
            inside = pixels[y.min() : y.max() + 1, x.min() : x.max() + 1]
            sprites.append(NewSprite.from_pixels(key, axis, np.ascontiguousarray(inside)))
    put_sprites(path, sprites)
