"""An effect as one plain action: it is played, and all that it shows is drawn into one sprite."""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..effect.encoding.blending import to_bytes
from ..effect.encoding.encoder import Encoder
from ..effect.encoding.flipbook import NOTHING, Flipbook
from ..effect.encoding.layers import VISIBLE_LOSS
from ..effect.encoding.storage import SpriteFormat
from ..effect.holding import cel_of_each_tick
from ..effect.imaging.masks import trimmed
from ..effect.imaging.resizing import shrunk
from ..effect.model import Art, Blend, Cel, Clsn, Effect, Sprite
from ..export.options import Options
from ..geometry.arrays import Floats, Integers
from ..hashing import digest
from ..messages import Message, UserError, listed
from ..mugen.engine import Engine
from ..progress import Steps
from .clip import Clip
from .playback import play_sprites
from .raster import Rasteriser


def flattened(
    effect: Effect, options: Options, origin: Floats, density: float, encoder: Encoder
) -> Steps[Effect]:
    """Returns it as one sprite that stands still, with its axis at `origin` from the anchor.

    Its pictures get at most `density` pixels for each local pixel.
    """
    if names := [s.name for s in effect.sprites if s.art.anim is not None or not s.art.cels]:
        raise UserError(
            "A plain action is made of new pictures, and {names} has no image or shows an anim of "
            "its own. Give it an image and set its Anim to -1, or turn off Plain Action.",
            names=listed(list(dict.fromkeys(names))),
        )
    axis, ticks = np.round(origin).astype(int), np.arange(len(effect.frames))
    # Ikemen's blend leaves no dark line round a soft edge.
    clip = replace(play_sprites(effect.sprites, options), engine=Engine.IKEMEN)
    # MUGEN 1.0 ignores a frame's scale, so 8-bit sprites have the character's own pixels.
    is_unscaled = encoder.sprite_format is SpriteFormat.EIGHT_BIT and not options.sharpness
    shrinking = math.ceil(density) if is_unscaled else 1
    density = shrinking if is_unscaled else density
    subtracts = all(sprite.blend is Blend.SUBTRACT for sprite in effect.sprites)
    beats = ticks // options.frame_step if options.frame_step else np.floor(effect.frames + 1e-3)
    _, firsts, beat_of_tick = np.unique(beats, return_index=True, return_inverse=True)
    known: dict[str, Cel] = {}
    cels = []
    for tick in firsts.tolist():
        cel = _picture(clip, tick, axis, density, shrinking, subtracts)
        cels.append(known.setdefault(digest([cel.pixels, cel.offset], 16), cel))
        yield tick / len(ticks)
    if not any(cel.pixels.size for cel in cels):
        raise UserError("The effect shows nothing near the screen, so its action would be empty.")

    def book(step: int) -> Flipbook:
        shown = [cels[beat] for beat in beat_of_tick // step * step]
        pages = {cel: page for page, cel in enumerate(dict.fromkeys(shown))}
        ones = np.ones(len(ticks), np.float32)
        sprite = Sprite(
            name=options.name,
            art=Art.around(options.name, list(pages)),
            rotation=np.tile(np.eye(3, dtype=np.float32), (len(ticks), 1, 1)),
            scale=np.ones((len(ticks), 2), np.float32),
            position=np.tile(np.array([*axis, 0], np.float32), (len(ticks), 1)),
            opacity=ones,
            visible=ones > 0,
            blend=Blend.SUBTRACT if subtracts else Blend.NORMAL,
        )
        coarseness = None if is_unscaled else 1
        return Flipbook(sprite, np.array([pages[cel] for cel in shown]), ones, coarseness)

    encoder, chosen = replace(encoder, most_layers=1), book(1)
    step, _ = encoder.thin_out(encoder.ways(chosen), [], len(ticks) / len(firsts), [options.name])
    chosen = book(step) if step > 1 else chosen
    (sprite,) = encoder.encode([chosen])[chosen]
    if encoder.layers(chosen)[0].loss > VISIBLE_LOSS:
        encoder.notes.append(
            Message("A plain action has one blend, so on some stages it differs from the effect.")
        )
    scale = round(float(sprite.scale[0, 0]) * shrinking / density, 4)
    art = replace(sprite.art, cels=_timed(sprite, effect.boxes, axis), scale=scale)
    sprite = replace(sprite, art=art, scale=np.ones_like(sprite.scale))
    return replace(
        effect, sprites=[sprite], notes=[*effect.notes, *encoder.notes], forms=[encoder.cost([art])]
    )


def _picture(
    clip: Clip, tick: int, origin: Integers, density: float, shrinking: int, subtracts: bool
) -> Cel:
    """Returns a tick's premultiplied pixels: its light on black, and what it takes from white."""
    frame, unit, screen = clip.frames[tick], clip.screen.pixels_per_local, clip.screen.size
    if not len(frame.images):
        return NOTHING
    axis, pixel = clip.axis + origin * unit, unit / density
    points = frame.corners.reshape(-1, 2).clip(np.negative(screen), np.multiply(screen, 2))
    low = np.floor((points.min(axis=0) - axis) / pixel).astype(int) - 1
    high = np.ceil((points.max(axis=0) - axis) / pixel).astype(int) + 1
    window, size = (*axis + low * pixel, *axis + high * pixel), tuple((high - low).tolist())
    shadow = replace(frame, factors=np.minimum(frame.factors, (0, 1)))
    light, through = (
        Rasteriser(replace(clip, frames=[each]), window, size, (grey, grey, grey)).render(0)
        for each, grey in ((frame, 0), (shadow, 255))
    )
    taken = 255 - through.astype(np.float32)
    values = np.dstack([taken if subtracts else light, taken.mean(axis=2)])
    values, offset = shrunk(values, tuple(low.tolist()), shrinking)
    pixels, (left, top) = trimmed(to_bytes(values), glows=True)
    return Cel(pixels, offset=(offset[0] + left, offset[1] + top)) if pixels.size else NOTHING


def _timed(sprite: Sprite, boxes: Art | None, origin: Integers) -> list[Cel]:
    """Returns its cels with the boxes. None lasts for ever, as a hit spark ends with its action."""
    clsns = [Clsn()] * len(sprite.visible)
    if boxes:
        moved = [
            Clsn(
                *(tuple(tuple((box - np.tile(origin, 2)).tolist()) for box in its) for its in clsn)
            )
            for clsn in (cel.clsn for cel in boxes.cels)
        ]
        clsns = [moved[index] for index in cel_of_each_tick(replace(sprite, art=boxes))]
    spells = groupby(zip(cel_of_each_tick(sprite).tolist(), clsns, strict=True))
    return [
        replace(sprite.art.cels[index], ticks=len(list(ticks)), clsn=clsn)
        for (index, clsn), ticks in spells
    ]
