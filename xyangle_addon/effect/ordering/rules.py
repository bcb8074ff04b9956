"""Which sprite must be drawn over which, tick by tick, and from which places."""

import numpy as np

from ...geometry.arrays import Floats, Integers
from .arrangement import Arrangement
from .occlusion import FAR, TOUCHING, Eye
from .tables import EVERYWHERE, PLACE_BITS, PLACES_ACROSS, PLACES_DOWN, Pairs, Rules

_RULES_AT_ONCE = 4096
_MIDDLE = np.zeros((1, 2), np.float32)
_NEAR_MISS = 2.0  # Pixels apart at a place that is tried, which may close between two of them.


def find_rules(arrangement: Arrangement, ticks: slice) -> Rules:
    """Returns the rules by tick. Some are for sprites that only nearly overlap: see `proven`."""
    pairs = arrangement.pairs(ticks)
    stacked = arrangement.stack[pairs.first] == arrangement.stack[pairs.second]
    swap = stacked & (pairs.first < pairs.second)  # The later layer lies on top.
    pairs.first[swap], pairs.second[swap] = pairs.second[swap], pairs.first[swap]
    close = arrangement.close(pairs) & ~stacked
    apart, doubtful = pairs.where(~close), pairs.where(close)
    everywhere = np.full(len(apart.tick), EVERYWHERE)
    found = [Rules(*apart, everywhere, everywhere)]
    for rows in arrangement.batches(doubtful):
        found += _close_rules(arrangement, doubtful.where(rows))
    rules = Rules(*map(np.concatenate, zip(*found, strict=True)))
    if arrangement.backs.any():
        near, exactly = _places_not_culled(arrangement, ticks)
        for sprite in (rules.over, rules.under):
            rules.near[:] &= near[sprite, rules.tick - ticks.start]
            rules.exactly[:] &= exactly[sprite, rules.tick - ticks.start]
    held = np.flatnonzero(rules.near)
    return rules.where(held[np.argsort(rules.tick[held].astype(np.int32), kind="stable")])


def proven(arrangement: Arrangement, rules: Rules) -> Rules:
    """Narrows the rules to the places where their sprites really meet. That is slow to find."""
    for start in range(0, len(rules.tick), _RULES_AT_ONCE):
        some = rules.where(slice(start, start + _RULES_AT_ONCE))
        depth = arrangement.overlap_by_place(some.pairs, some.near)
        some.near[:] &= PLACE_BITS @ (depth > -_NEAR_MISS)
        some.exactly[:] &= PLACE_BITS @ (depth > TOUCHING)
    return rules.where(rules.near > 0)


def _zones(eye: Eye) -> Floats:
    """Returns how far each place's zone reaches, as (places, 2). Outer ones reach furthest."""
    beyond = eye.nearer - 1
    shares = [
        (max(0.25, beyond * (abs(across) == 1)), max(0.5, beyond))
        for _ in PLACES_DOWN
        for across in PLACES_ACROSS
    ]
    return np.asarray(np.array(shares) * eye.reach, np.float32)


def _places_not_culled(arrangement: Arrangement, ticks: slice) -> Integers:
    """Returns the places near which, and those at which, each sprite shows its drawn side."""
    centre, across, down = arrangement.boxes[..., ticks]
    eye = arrangement.eye
    back = np.cross(across, down, axis=0) * arrangement.backs[:, ticks]
    level = (back * centre).sum(axis=0) + back[2] * min(eye.focal_length, FAR)
    bits = np.zeros((2, *level.shape), np.int64)
    for bit, (x, y), zone in zip(PLACE_BITS, arrangement.places, _zones(eye), strict=True):
        sway = np.abs(back[0]) * zone[0] + np.abs(back[1]) * zone[1]
        towards = level - back[0] * x - back[1] * y
        bits += bit * np.array([towards >= -sway, towards >= 0])
    return bits


def _close_rules(arrangement: Arrangement, pairs: Pairs) -> list[Rules]:
    """Returns the rules for pairs whose depths meet: nearer over further, and the reverse.

    Each array of places has a row for either way round.
    """
    eye, planes = arrangement.eye, arrangement.separate(pairs)
    arrangement.report(pairs, -planes.clearance)
    reach = np.array([eye.widest.reach], np.float32)
    somewhere = planes.hiding(eye.focal_length, _MIDDLE, reach)[:, 0]
    # A negative reach turns "from some place" into "from every place".
    always = planes.hiding(eye.focal_length, _MIDDLE, -reach)[:, 0]
    varying = np.flatnonzero((somewhere & ~always).any(axis=0))
    some = planes.of(varying)
    in_zone = some.hiding(eye.focal_length, arrangement.places, _zones(eye))
    at_place = some.hiding(eye.focal_length, arrangement.places, 0 * reach)
    # Within one zone the two may swap; the zone's own place then decides.
    in_zone &= ~(in_zone[::-1] & ~at_place) & somewhere[:, None, varying]
    near, exactly = np.where(always, EVERYWHERE, 0), np.where(always, EVERYWHERE, 0)
    near[:, varying], exactly[:, varying] = PLACE_BITS @ in_zone, PLACE_BITS @ at_place

    # Rules that go with depth can form no cycle, so only those against it are worth proving.
    with_depth, against_depth = near
    suspects = np.flatnonzero(against_depth)
    both_ways = with_depth[suspects] > 0
    overlap = arrangement.overlap_by_place(pairs.where(suspects), against_depth[suspects])
    meet = (overlap > np.where(both_ways, TOUCHING, -_NEAR_MISS)).any(axis=0)
    hinged = planes.clearance[suspects] < TOUCHING
    against_depth[suspects[~meet & (both_ways | ~hinged)]] = 0
    return [
        Rules(*pairs, with_depth, exactly[0]),
        Rules(pairs.tick, pairs.second, pairs.first, against_depth, exactly[1]),
    ]
