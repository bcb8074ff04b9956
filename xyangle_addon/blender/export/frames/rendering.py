"""Renders Frames: a few trial pictures first, which say how little the others need."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ....effect.encoding.blending import difference
from ....effect.encoding.encoder import MEGABYTE, Encoder, coarser_note
from ....effect.encoding.flipbook import Flipbook
from ....effect.encoding.storage import (
    TOLERANCE,
    SpriteFormat,
    Storage,
    lightest_unseen,
)
from ....effect.imaging.resizing import enlarged
from ....messages import Message
from ....mugen.engine import TICKS_PER_SECOND
from ....progress import Steps, announce, part
from ..decide.groups import Group
from ..render.studio import Studio
from .flipbooks import flipbooks
from .pictures import Due, GroupPictures, Quality

_MOST_TRIALS = 3
_PICTURES_PER_TRIAL = 16
_NOISE = 2.0
"""Two renders differ by their noise too, so they may be this much further apart."""
_HIDDEN_BY_DETAIL = 0.25
"""The share of the contrast between neighbouring pixels up to which an error goes unseen."""
_MANY_PIXELS = 600_000
"""With fewer in all, the time that the fewest samples save is not worth their rougher edges."""


@dataclass(eq=False)
class _Plan:
    pictures: GroupPictures
    dues: list[Due]
    trials: list[Due]
    ways: list[list[Storage]] = field(default_factory=list)
    """For each layer, with the sizes that all of its pictures would have."""
    chosen: list[Storage] = field(default_factory=list)
    seconds: float = 0
    """For each picture."""


def render_frames(
    studio: Studio, groups: Sequence[Group], encoder: Encoder, live: Sequence[Flipbook]
) -> Steps[dict[Group, list[Flipbook]]]:
    """The `live` flipbooks share the budget."""
    plans = []
    for group in groups:
        pictures = GroupPictures(studio, group)
        if distinct := _distinct(dues := pictures.due(1)):
            count = min(_MOST_TRIALS, 1 + len(distinct) // _PICTURES_PER_TRIAL)
            trials = [distinct[len(distinct) * (2 * n + 1) // (2 * count)] for n in range(count)]
            plans.append(_Plan(pictures, dues, trials))
            yield from part(_try_out(studio, plans[-1], encoder), 0, 0)
    if not plans:
        return {}
    step, size = _meet_budget(studio, plans, encoder, live)
    qualities = []
    for plan in plans:
        plan.dues = plan.pictures.due(step) if step > 1 else plan.dues
        qualities.append((yield from part(_cheapest(plan), 0, 0)))
    counts = [len(_distinct(plan.dues)) for plan in plans]
    if any(plan.pictures.has_rendered for plan in plans):
        announce(
            Message(
                "Rendering {count} pictures: about {size:.1f} MB and {seconds:.0f} s.",
                count=sum(counts),
                size=size / MEGABYTE,
                seconds=sum(plan.seconds * n for plan, n in zip(plans, counts, strict=True)),
            )
        )
    books, done, total = {}, 0, sum(len(plan.dues) for plan in plans)
    for plan, quality in zip(plans, qualities, strict=True):
        sides = {}
        for due in plan.dues:
            if id(due.state) not in sides:
                sides[id(due.state)] = plan.pictures.sides(due, quality)
            yield (done := done + 1) / total
        in_order = [sides[id(due.state)] for due in plan.dues]
        may_fade = encoder.sprite_format is not SpriteFormat.EIGHT_BIT
        made = flipbooks(
            studio.reading, plan.pictures, plan.dues, in_order, quality.factor, may_fade
        )
        books[plan.pictures.group] = list(made)
    return books


def _distinct(dues: Sequence[Due]) -> list[Due]:
    return list({id(due.state): due for due in reversed(dues)}.values())[::-1]


def _try_out(studio: Studio, plan: _Plan, encoder: Encoder) -> Steps[None]:
    """Finds the ways to store the group's layers, from its trial pictures at their best."""
    pictures, sides = plan.pictures, []
    for due in plan.trials:
        yield 0
        sides.append(pictures.sides(due, pictures.best))
    tried, wanted = (
        sum((np.ptp(pictures.bounds.box(due.moment), axis=0) + 4).prod() for due in dues)
        for dues in (plan.trials, _distinct(plan.dues))
    )
    for book in flipbooks(studio.reading, pictures, plan.trials, sides, 1, may_fade=False):
        # Trials that stand for each other would hide how much they take.
        times = wanted / tried * len(plan.trials) / len(book.sprite.art.cels)
        times = times if len(book.sprite.art.cels) > 1 or len(plan.trials) == 1 else 1
        plan.ways += [[w._replace(size=w.size * times) for w in its] for its in encoder.ways(book)]


def _meet_budget(
    studio: Studio, plans: Sequence[_Plan], encoder: Encoder, live: Sequence[Flipbook]
) -> tuple[int, float]:
    """Chooses each layer's storage. Returns every how many frames a picture is rendered, and the
    bytes that all sprites are then expected to take."""
    step_in_ticks, rate = (
        studio.reading.view.options.frame_step,
        studio.reading.source.frames_per_second,
    )
    ways = [its for plan in plans for its in plan.ways]
    others = [
        its for book in {b.sprite.art: b for b in live}.values() for its in encoder.ways(book)
    ]
    names = [obj.name for plan in plans for obj in plan.pictures.group.objects]
    ticks = max(TICKS_PER_SECOND / rate, 1)
    step, chosen = encoder.thin_out(ways, others, ticks, names, may_skip=not step_in_ticks)
    size = sum(way.size for way in chosen)
    coarser = []
    for plan in plans:
        plan.chosen, chosen = chosen[: len(plan.ways)], chosen[len(plan.ways) :]
        best = (lightest_unseen(its).factor for its in plan.ways)
        if min((way.factor for way in plan.chosen), default=1) > min(best, default=1):
            coarser += [obj.name for obj in plan.pictures.group.objects]
    if coarser:
        encoder.notes.append(coarser_note(coarser, encoder.budget))
    return step, size


def _cheapest(plan: _Plan) -> Steps[Quality]:
    """Returns the quickest way to render that gives the trial pictures closely enough."""
    pictures, best = plan.pictures, plan.pictures.best
    if len(_distinct(plan.dues)) <= len(plan.trials) + 1:
        return best
    factor = min((way.factor for way in plan.chosen), default=1)
    is_forced = any(way.error > TOLERANCE and way.factor > 1 for way in plan.chosen)
    allowed = _NOISE * max([TOLERANCE, *(way.error for way in plan.chosen if is_forced)])
    factors = [factor] if is_forced else dict.fromkeys([factor, max(factor // 2, 1), 1])
    pixels = pictures.whole(plan.trials[0], best).pixels.size / 4 * len(_distinct(plan.dues))
    fewest = 2 if pixels / factor**2 > _MANY_PIXELS else 4
    for quality in (each for factor in factors for each in pictures.cheaper(factor, fewest)):
        for due in plan.trials:
            yield 0
            started, wanted = time.perf_counter(), pictures.whole(due, best)
            drawn = enlarged(pictures.whole(due, quality), quality.factor, wanted)
            plan.seconds = time.perf_counter() - started
            detail = difference(wanted.pixels[1:, 1:], wanted.pixels[:-1, :-1])
            if difference(wanted.pixels, drawn) > max(allowed, _HIDDEN_BY_DETAIL * detail):
                break
        else:
            break
    return quality
