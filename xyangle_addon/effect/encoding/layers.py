"""Splits premultiplied pictures into the fewest sprites that the engines can blend alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Pixels
from ..imaging.masks import trimmed
from ..imaging.resizing import premultiplied, straight
from ..model import Art, Blend, Cel
from .blending import FAINT, STAGE_GREYS, errors_on_stages, largest, on_stages, to_bytes
from .flipbook import sample_pixels
from .subtracting import Subtraction

VISIBLE_LOSS = 10.0
"""Of 255: the mean error from which a picture is plainly not the same."""
_WORTH_A_LAYER = 2.0
"""Of 255: the mean error that another sprite has to save."""
_WORTH_CONVERTING = 5.0
"""Of 255: the mean error that soft alpha has to save. A glow with 7 has a hard rim."""
_BETWEEN_GREYS = 3.0
"""Of 255: the mean error that subtracting adds on the stages between those that are measured."""
_USUAL_STAGE = np.float32(STAGE_GREYS.mean() / 255)

Split = Callable[[Floats], list[tuple[Blend, Floats]]]
"""From premultiplied pixels to those of each layer, the lowest first."""


class Layer(NamedTuple):
    art: Art
    """With straight alpha."""
    blend: Blend
    loss: float = 0
    """Of 255: the mean error of all the picture's layers together."""


def layers_of(
    art: Art, blend: Blend, has_alpha: bool, subtraction: Subtraction | None, most: int = 2
) -> list[Layer]:
    """Returns up to `most` layers that come closest, the lowest first.

    Without `has_alpha`, each pixel of a layer is clear or as opaque as all its others.
    """
    sample = sample_pixels(art.cels).astype(np.float32)
    split: Split = lambda values: [(blend, _as_light(values[..., :3]))]  # noqa: E731
    loss = 0.0
    if blend is Blend.NORMAL:
        wanted = subtraction.truths(sample) if subtraction else on_stages(sample)
        closest = partial(_closest, sample, wanted, most)
        of_light: list[Split] = [_one_added]
        of_light += [partial(_subtracted_and_added, subtraction)] if subtraction else []
        split, loss = closest([_one_ordinary, _ordinary_and_added, *of_light])
        if not (has_alpha or art.paletted):
            alphas = sample[:, 3]
            full = float(np.quantile(alphas[alphas >= min(FAINT, alphas.max())], 0.7))
            cut_outs = [partial(_cut_out, full, count) for count in (1, 2)]
            with_alpha, (split, loss) = loss, closest([*cut_outs, *of_light])
            art = replace(art, needs_alpha=loss - with_alpha > _WORTH_CONVERTING)
    parts = [split(cel.pixels.astype(np.float32)) for cel in art.cels]
    layers = []
    for place, (its_blend, _) in enumerate(parts[0]):
        cels = [_cel(cel, part[place][1]) for cel, part in zip(art.cels, parts, strict=True)]
        if any(cel.pixels.size for cel in cels):
            layers.append(Layer(replace(art, cels=cels), its_blend, loss))
    return layers


def _closest(
    sample: Floats, wanted: Floats, most: int, splits: Sequence[Split]
) -> tuple[Split, float]:
    """Returns the best of the splits, and its mean error."""
    costs = {each: _cost(wanted, parts) for each in splits if len(parts := each(sample)) <= most}
    split = min(costs, key=costs.__getitem__)
    return split, costs[split] - _WORTH_A_LAYER * len(split(sample))


def _cel(source: Cel, values: Floats) -> Cel:
    pixels, (left, top) = trimmed(straight(values))
    return Cel(pixels, offset=(source.offset[0] + left, source.offset[1] + top))


def _cost(wanted: Floats, layers: Sequence[tuple[Blend, Floats]]) -> float:
    drawn = on_stages(np.zeros_like(layers[0][1]))
    for blend, values in layers:
        colour, alpha = values[..., :3], values[..., 3:] / 255
        kept = drawn * (1 - alpha) if blend is Blend.NORMAL else drawn
        drawn = (kept - colour if blend is Blend.SUBTRACT else kept + colour).clip(0, 255)
    errors, shown = errors_on_stages(drawn, wanted)
    unmeasured = _BETWEEN_GREYS * (layers[0][0] is Blend.SUBTRACT)
    return float(errors.sum() / max(shown.sum(), 1)) + unmeasured + _WORTH_A_LAYER * len(layers)


def _as_light(colour: Floats) -> Floats:
    shown = largest(colour)[..., None] >= FAINT
    return np.asarray(np.insert(colour.clip(0), 3, 255, axis=-1) * shown)


def _with_alpha(values: Floats, alpha: Floats) -> Floats:
    """Gives pixels another alpha, and makes up for it in their colour on the usual stage."""
    colour = values[..., :3] + (alpha - values[..., 3:]) * _USUAL_STAGE
    return np.concatenate([colour.clip(0), alpha], axis=-1)


def _covering(values: Floats) -> Floats:
    return np.minimum(values, values[..., 3:])


def _one_ordinary(values: Floats) -> list[tuple[Blend, Floats]]:
    """An ordinary sprite is no brighter than its alpha, so a glow has to cover more."""
    return [(Blend.NORMAL, _covering(_with_alpha(values, largest(values)[..., None])))]


def _one_added(values: Floats) -> list[tuple[Blend, Floats]]:
    """It is dimmer by what it should hide of the stage, unless the sum would stop at 255 anyway."""
    colour = values[..., :3]
    hidden = values[..., 3:] * np.minimum(_USUAL_STAGE, (1 - colour / 255) / 2)
    return [(Blend.ADD, _as_light(colour - hidden))]


def _ordinary_and_added(values: Floats) -> list[tuple[Blend, Floats]]:
    covering = _covering(values)
    return [(Blend.NORMAL, covering), (Blend.ADD, _as_light((values - covering)[..., :3]))]


def _cut_out(full: float, count: int, values: Floats) -> list[tuple[Blend, Floats]]:
    alpha = (values[..., 3:] > full / 2) * np.float32(round(full))
    return _ordinary_and_added(_with_alpha(values, alpha))[:count]


def _subtracted_and_added(subtraction: Subtraction, values: Floats) -> list[tuple[Blend, Floats]]:
    taken, added = subtraction.taken_and_added(values)
    return [(Blend.SUBTRACT, _as_light(taken)), (Blend.ADD, _as_light(added))]


def as_premultiplied(pixels: Pixels, blend: Blend) -> Floats:
    """Returns a layer's pixels as a premultiplied picture. Subtracted light counts as added."""
    values = premultiplied(pixels)
    values[..., 3] *= blend is Blend.NORMAL
    return values


def behind_and_in_front(whole: Pixels, front: Pixels) -> tuple[Pixels, Pixels]:
    """Returns two pictures that together give `whole`, even if `front` is only roughly right.

    A render of the back alone would leave a hairline where a surface goes from one to the other.
    """
    total = whole.astype(np.float32)
    near = np.minimum(front, total)
    through = 1 - near[..., 3:] / 255
    rest = total - near
    shows = (through > 0) & (largest(rest) >= FAINT)[..., None]
    far = to_bytes(rest / np.maximum(through, 1 / 255) * shows)
    near[..., :3] = total[..., :3] - far[..., :3] * through
    return far, to_bytes(near)
