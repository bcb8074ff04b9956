"""A sprite's true pose, from how it was drawn with the character in two places.

Exported code draws a sprite at depth z shrunk toward the screen's centre by k = f / (f + z). So
when the character moves by d, the sprite moves by k * d, which gives k and with it z.
"""

from dataclasses import dataclass

import numpy as np

from ..effect.model import Blend
from ..geometry.arrays import Flags, Floats
from ..geometry.euler import Angles, to_matrix
from ..mugen.engine import FULL_ALPHA, Screen
from .sightings import (
    ANGLE,
    BEHIND,
    FOCAL,
    HAS_TRANS,
    HEIGHT,
    PRIORITY,
    SOURCE,
    TICK,
    WIDTH,
    XANGLE,
    X,
    Y,
)

_SAME_SHRINK = 2e-3
_FLAT = 2e-5
_SMALLEST_SHRINK = 0.01
_EDGE_ON = 2e-3
_LARGEST = 100_000
"""Local pixels. Single precision still places a corner to 0.01 this far out."""
_OFF_ANY_SCREEN = 10_000
_HALF_TURN = np.diag([-1.0, 1, -1])


@dataclass(frozen=True, eq=False)
class Track:
    """As in effect.model.Sprite, but with rows only for the `ticks` on which it is there."""

    ticks: Floats
    position: Floats
    rotation: Floats
    scale: Floats
    opacity: Floats
    priority: Floats
    blend: Blend
    blend_is_exact: bool
    culled: bool
    is_fixed: bool
    """It appears in one place wherever the character stands."""
    was_too_large: bool


def recover_track(
    first: Floats,
    second: Floats | None,
    axes: Floats,
    screen: Screen,
    reach: float,
) -> Track:
    """`first` and `second` are its sightings with the character at each of the two `axes`.

    No corner is farther than `reach` from the sprite's axis.
    """
    if second is not None and not np.array_equal(first[:, TICK], second[:, TICK]):
        second = None
    centre = np.array(screen.size) / 2
    shrink = _shrink(first, second, axes[1] - axes[0])
    place = centre + (first[:, X : Y + 1] - centre) / shrink[:, None]
    focal = first[:, FOCAL]
    position = np.column_stack(
        [place - axes[0], np.where(shrink == 1, 0, focal) * (1 / shrink - 1)]
    )
    rotation = to_matrix(first[:, XANGLE : ANGLE + 1], Angles.XYZ)
    scale = first[:, WIDTH : HEIGHT + 1] / (shrink[:, None] * screen.pixels_per_local)

    side = 0
    if second is not None:
        widths = np.array([first[:, WIDTH], second[:, WIDTH]])
        rays = np.ones((2, len(first), 3))
        rays[..., :2] = (np.array([first, second])[..., X : Y + 1] - centre) / focal[:, None]
        side = _shown_side((rays * rotation[..., 2]).sum(axis=-1), widths == 0, scale[:, 1] != 0)
        if side:
            scale[:, 0] = _unculled_widths(widths, first[:, HEIGHT]) / (
                shrink * screen.pixels_per_local
            )
        if side < 0:
            rotation, scale = rotation @ _HALF_TURN, scale * (-1, 1)

    position /= screen.pixels_per_local
    factors = _fitting_factors(position, scale * reach)
    position[:, :2] *= np.where(np.abs(position[:, :2]) > _OFF_ANY_SCREEN, factors, 1)
    blend, exact = _blend(first[:, SOURCE], first[:, BEHIND])
    opacity = np.minimum(np.abs(first[:, SOURCE]) / FULL_ALPHA, 1)
    if not exact and not first[:, HAS_TRANS].any():
        # An opaque sprite exports without `trans`, which leaves its action's own blending on.
        blend, exact, opacity = Blend.NORMAL, True, np.ones(len(first))
    return Track(
        ticks=first[:, TICK],
        position=position,
        rotation=rotation,
        scale=scale * factors,
        opacity=opacity,
        priority=first[:, PRIORITY],
        blend=blend,
        blend_is_exact=exact,
        culled=side != 0,
        is_fixed=second is not None and np.array_equal(first[0, X], second[0, X]),
        was_too_large=bool(factors.min() < 1),
    )


def _fitting_factors(position: Floats, extent: Floats) -> Floats:
    """What to shrink each axis by, for a flash with `scale = 999999` or a sprite sent far away."""
    largest = np.maximum(np.abs(position[:, :2]), np.abs(extent))
    factors: Floats = _LARGEST / np.maximum(largest, _LARGEST)
    return factors


def _shrink(first: Floats, second: Floats | None, step: Floats) -> Floats:
    """The factor k on each tick. It is 1 where the sprite does not move by k * d on both axes."""
    if second is None or np.isinf(first[:, FOCAL]).any():
        return np.ones(len(first))
    across, down = ((second[:, X : Y + 1] - first[:, X : Y + 1]) / step).T
    has_depth = (np.abs(across - down) < _SAME_SHRINK) & (across > _SMALLEST_SHRINK)
    shrink: Floats = np.where(has_depth & (np.abs(across - 1) > _FLAT), across, 1.0)
    return shrink


def _shown_side(towards: Floats, hidden: Flags, has_height: Flags) -> int:
    """Back-face culling is written as a width of 0 whenever one side is toward the eye."""
    telling = has_height & (np.abs(towards) > _EDGE_ON)
    if hidden[telling].any():
        for side in (1, -1):
            if np.array_equal(hidden[telling], side * towards[telling] < 0):
                return side
    return 0


def _unculled_widths(widths: Floats, heights: Floats) -> Floats:
    """On ticks where it was culled at both places, its width follows its height."""
    seen = np.where(widths[0] == 0, widths[1], widths[0])
    known = np.flatnonzero((seen != 0) & (heights != 0))
    shape = np.sign(heights)
    if len(known):
        shape = np.interp(np.arange(len(seen)), known, seen[known] / heights[known])
    filled: Floats = np.where(seen == 0, shape * heights, seen)
    return filled


def _blend(source: Floats, behind: Floats) -> tuple[Blend, bool]:
    """The nearest of the three that an export can write, and whether that is what the code has."""
    wrong = FULL_ALPHA * (source < 0)
    misfits = {
        Blend.NORMAL: np.abs(source + behind - FULL_ALPHA) + wrong,
        Blend.ADD: np.abs(behind - FULL_ALPHA) + wrong,
        Blend.SUBTRACT: FULL_ALPHA - wrong,
    }
    blend = min(misfits, key=lambda blend: float(misfits[blend].sum()))
    return blend, bool(misfits[blend].max() <= 2)
