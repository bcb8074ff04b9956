"""Fits the engines' blend to Blender's, and measures how far two pictures differ on a stage."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Flags, Floats, Pixels

ViewTransform = Callable[[Floats], Pixels]
"""From linear colours (n, 3) to the bytes that the screen shows."""

STAGE_GREYS = np.array([0, 45, 128, 205], np.float32)
"""The stages that a picture has to look right on."""
FAINT = 2
"""Of 255. Less than this is rounding, and would only keep a sprite from being trimmed."""

_RAMP = np.append(0, 2 ** np.linspace(-14, 10, 385)).astype(np.float32)
_ROOTS = np.linspace(0, 1, 4096) ** 2
_SRGB = np.uint8(
    255 * np.where(_ROOTS <= 0.0031308, 12.92 * _ROOTS, 1.055 * _ROOTS ** (1 / 2.4) - 0.055) + 0.5
)


def to_srgb(linear: Floats) -> Pixels:
    """Applies the Standard view transform."""
    places = np.sqrt(linear.clip(0, 1)) * np.float32(len(_ROOTS) - 1) + np.float32(0.5)
    return np.asarray(np.take(_SRGB, places.astype(np.int16)))


class BlendFitter:
    """Blender mixes an effect with the stage in linear light, and then applies the view transform.
    The engines mix displayed colours, so each pixel is fitted by least squares over some greys."""

    def __init__(self, view_transform: ViewTransform) -> None:
        self._view_transform = view_transform
        shown = view_transform(_RAMP[:, None].repeat(3, axis=1)).astype(np.float32)
        nearest = np.abs(shown.mean(axis=1) - STAGE_GREYS[:, None]).argmin(axis=1)
        self._linear_stages, self._stages = _RAMP[nearest, None, None], shown[nearest, None]

    def truths(self, linear: Floats) -> Pixels:
        """Returns (stages, ..., 3): what Blender would show with each grey behind the pixels."""
        over = self._over_stages(linear.reshape(-1, 4))
        return self._view_transform(over.reshape(-1, 3)).reshape(-1, *linear.shape[:-1], 3)

    def _over_stages(self, flat: Floats) -> Floats:
        return np.asarray(flat[:, :3] + (1 - flat[:, 3:].clip(0, 1)) * self._linear_stages)

    def fit(self, linear: Floats) -> Pixels:
        """Returns a render's premultiplied linear pixels as premultiplied bytes."""
        flat = linear.reshape(-1, 4)
        is_opaque = flat[:, 3] > 0.999
        opaque = np.flatnonzero(is_opaque)
        mixed = np.flatnonzero((largest(flat) > 1e-4) & ~is_opaque)
        over = self._over_stages(flat[mixed])
        shown = self._view_transform(np.concatenate([flat[opaque, :3], over.reshape(-1, 3)]))
        pixels = np.zeros(flat.shape, np.uint8)
        pixels[opaque, :3], pixels[opaque, 3] = shown[: len(opaque)], 255
        pixels[mixed] = self._least_squares(shown[len(opaque) :].reshape(over.shape))
        return pixels.reshape(linear.shape)

    def _least_squares(self, shown: Pixels) -> Pixels:
        """The game also stops at 255, so a channel that is at 255 asks nothing of the slope."""
        weights = (shown < 255).astype(np.float32)
        weights[0] = 1
        count = weights.sum(axis=0)
        stage = (weights * self._stages).sum(axis=0) / count
        mean = (weights * shown).sum(axis=0) / count
        spread = weights * (self._stages - stage)
        covariance, variance = (
            (spread * values).sum(axis=0) @ np.ones(3, np.float32)
            for values in (shown, self._stages)
        )
        slope = (covariance / np.maximum(variance, 1)).clip(0, 1)[:, None]
        pixels = to_bytes(np.column_stack([mean - slope * stage, 255 * (1 - slope)]))
        return np.asarray(pixels * (largest(pixels) >= FAINT)[:, None])


def to_bytes(values: Floats) -> Pixels:
    return np.asarray(values.clip(0, 255) + np.float32(0.5), np.uint8)


def largest(values: Floats | Pixels) -> Floats:
    """Returns each pixel's largest channel. It is several times as fast as `max(axis=-1)`."""
    found = np.maximum(np.maximum(values[..., 0], values[..., 1]), values[..., 2])
    return np.asarray(np.maximum(found, values[..., 3]) if values.shape[-1] > 3 else found)


def on_stages(pixels: Floats | Pixels) -> Floats:
    """Returns (stages, ..., 3): what the game shows of premultiplied pixels on each grey."""
    values = pixels.astype(np.float32)
    greys = STAGE_GREYS.reshape(-1, *[1] * pixels.ndim)
    return np.asarray(np.minimum(values[..., :3] + (1 - values[..., 3:] / 255) * greys, 255))


def errors_on_stages(one: Floats, other: Floats) -> tuple[Floats, Flags]:
    """Returns the error of each pixel between two results of `on_stages`, and where either shows
    something."""
    greys = STAGE_GREYS.reshape(-1, *[1] * (one.ndim - 1))
    shown = largest(np.maximum(np.abs(one - greys), np.abs(other - greys))).max(axis=0) > FAINT
    return largest(np.abs(one - other)).mean(axis=0), shown


def difference(one: Floats | Pixels, other: Floats | Pixels) -> float:
    """Returns the root mean square error of 255, where either of two pictures shows something.

    Squaring makes a blurred edge count for more than its few pixels.
    """
    errors, shown = errors_on_stages(on_stages(one), on_stages(other))
    return float(np.sqrt((errors * errors).sum() / max(shown.sum(), 1)))
