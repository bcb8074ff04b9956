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
from .recording import Poses

_SAME_SHRINK = 2e-3
_FLAT = 2e-5
_SMALLEST_SHRINK = 0.01
_EDGE_ON = 2e-3
_LARGEST = 100_000
"""The farthest that a corner may be, in local pixels. A float still places it to 0.01 there."""
_OFF_ANY_SCREEN = 10_000
_HALF_TURN = np.diag([-1.0, 1, -1])


@dataclass(frozen=True, eq=False)
class Track:
    """A sprite's motion as in effect.model.Sprite, but only for the `ticks` when it is there."""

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
    """Whether it appears in one place wherever the character stands."""
    was_too_large: bool


def recover_track(
    first: Poses, second: Poses | None, axes: Floats, screen: Screen, reach: float
) -> Track:
    """Works out a sprite's motion from its poses with the character at each of the two `axes`.

    No corner is farther than `reach` from the sprite's axis.
    """
    if second is not None and not np.array_equal(first["tick"], second["tick"]):
        second = None
    centre = np.array(screen.size) / 2
    shrink = _shrink(first, second, axes[1] - axes[0])
    place = centre + (first["position"] - centre) / shrink[:, None]
    focal = first["focal_length"]
    depth = np.where(shrink == 1, 0, focal) * (1 / shrink - 1)
    position = np.column_stack([place - axes[0], depth]) / screen.pixels_per_local
    magnification = shrink * screen.pixels_per_local
    rotation = to_matrix(first["angles"], Angles.XYZ)
    scale = first["scale"] / magnification[:, None]

    side = 0
    if second is not None:
        widths = np.array([first, second])["scale"][..., 0]
        rays = np.ones((2, len(first), 3))
        rays[..., :2] = (np.array([first, second])["position"] - centre) / focal[:, None]
        side = _shown_side((rays * rotation[..., 2]).sum(axis=-1), widths == 0, scale[:, 1] != 0)
        if side:
            scale[:, 0] = _unculled_widths(widths, first["scale"][:, 1]) / magnification
        if side < 0:
            rotation, scale = rotation @ _HALF_TURN, scale * (-1, 1)

    # A flash with `scale = 999999`, or a sprite that is sent far away, must fit in a float.
    factors = _LARGEST / np.maximum(np.abs([position[:, :2], scale * reach]).max(axis=0), _LARGEST)
    position[:, :2] *= np.where(np.abs(position[:, :2]) > _OFF_ANY_SCREEN, factors, 1)
    blend, exact = _blend(first["source"], first["behind"])
    opacity = np.minimum(np.abs(first["source"]) / FULL_ALPHA, 1)
    if not exact and not first["has_trans"].any():
        # An opaque sprite exports without `trans`, which leaves its action's own blending on.
        blend, exact, opacity = Blend.NORMAL, True, np.ones(len(first))
    return Track(
        ticks=first["tick"],
        position=position,
        rotation=rotation,
        scale=scale * factors,
        opacity=opacity,
        priority=first["priority"],
        blend=blend,
        blend_is_exact=exact,
        culled=side != 0,
        is_fixed=second is not None and first["position"][0, 0] == second["position"][0, 0],
        was_too_large=bool(factors.min() < 1),
    )


def _shrink(first: Poses, second: Poses | None, step: Floats) -> Floats:
    """Returns k for each tick. It is 1 where the sprite does not move by k * d on both axes."""
    if second is None or np.isinf(first["focal_length"]).any():
        return np.ones(len(first))
    across, down = ((second["position"] - first["position"]) / step).T
    has_depth = (np.abs(across - down) < _SAME_SHRINK) & (across > _SMALLEST_SHRINK)
    shrink: Floats = np.where(has_depth & (np.abs(across - 1) > _FLAT), across, 1.0)
    return shrink


def _shown_side(towards: Floats, hidden: Flags, has_height: Flags) -> int:
    """Returns the side that culling leaves, 1 or -1, or else 0. Code culls by a width of 0."""
    telling = has_height & (np.abs(towards) > _EDGE_ON)
    if hidden[telling].any():
        for side in (1, -1):
            if np.array_equal(hidden[telling], side * towards[telling] < 0):
                return side
    return 0


def _unculled_widths(widths: Floats, heights: Floats) -> Floats:
    """Restores the widths. Where both runs culled the sprite, its width follows its height."""
    seen = np.where(widths[0] == 0, widths[1], widths[0])
    known = np.flatnonzero((seen != 0) & (heights != 0))
    shape = np.sign(heights)
    if len(known):
        shape = np.interp(np.arange(len(seen)), known, seen[known] / heights[known])
    filled: Floats = np.where(seen == 0, shape * heights, seen)
    return filled


def _blend(source: Floats, behind: Floats) -> tuple[Blend, bool]:
    """Returns the nearest blend that an export can write, and whether it is exact."""
    wrong = FULL_ALPHA * (source < 0)
    misfits = {
        Blend.NORMAL: np.abs(source + behind - FULL_ALPHA) + wrong,
        Blend.ADD: np.abs(behind - FULL_ALPHA) + wrong,
        Blend.SUBTRACT: FULL_ALPHA - wrong,
    }
    blend = min(misfits, key=lambda blend: float(misfits[blend].sum()))
    return blend, bool(misfits[blend].max() <= 2)
