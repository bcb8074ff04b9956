"""A rendered picture as the sprites that give it in the game, where blending is on sRGB values."""

import numpy as np

from ...geometry.arrays import Pixels
from .resizing import premultiplied, straight

_FAINT = 2
"""Of 255. Light below this is rounding, and would only keep a sprite from being trimmed."""


def added_light(covering: Pixels, over_black: Pixels) -> Pixels:
    """What an `add` sprite on top of `covering` must hold, to look like `over_black`."""
    light = (over_black[..., :3] - premultiplied(covering)[..., :3]).clip(0, 255)
    shown = light.max(axis=-1, keepdims=True) >= _FAINT
    return np.asarray(
        np.concatenate([light + 0.5, np.full_like(light[..., :1], 255)], -1) * shown, np.uint8
    )


def parted(whole: Pixels, front: Pixels) -> tuple[Pixels, Pixels]:
    """A back and a front layer that together give `whole`, even if `front` is only roughly right.

    A render of the back alone would leave a hairline where a surface goes from one to the other.
    """
    total, near = premultiplied(whole), premultiplied(front)
    near *= np.minimum(total[..., 3:] / np.maximum(near[..., 3:], 1), 1)
    through = 1 - near[..., 3:] / 255
    near[..., :3] = np.minimum(near, total)[..., :3]
    far = (total - near) / np.maximum(through, 1 / 255) * (through > 0)
    far[..., 3] = far[..., 3].clip(0, 255) * ((total - near)[..., 3] >= _FAINT)
    far[..., :3] = np.minimum(far[..., :3], far[..., 3:])
    near[..., :3] = total[..., :3] - far[..., :3] * through
    return straight(far), straight(near)


def parted_light(whole: Pixels, front: Pixels, covering: Pixels) -> tuple[Pixels, Pixels]:
    """The same for `added_light`. The front layer's `covering` dims what is added behind it."""
    nothing = np.zeros_like(whole)
    near = np.minimum(whole, front)
    far = (whole - near)[..., :3] * (covering[..., 3:] == 0)
    return added_light(nothing, far), added_light(nothing, whole[..., :3] - far)
