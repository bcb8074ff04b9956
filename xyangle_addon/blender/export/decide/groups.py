"""Which Frames objects are rendered together. They are only where each keeps what it was given."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ....geometry.arrays import components
from ...settings import sprite_settings
from ..read.reading import Reading
from ..read.recording import BLEND_NAMES
from ..render.style import shows_own_colours

_MOST_GROUPS = 8
"""Each costs a render on every frame. More are rendered together where they can be."""
_NORMAL = BLEND_NAMES.index("NORMAL")


class Given(NamedTuple):
    """The author's settings of an object, which a render knows nothing of, on each tick."""

    opacity: tuple[float, ...]
    blend: tuple[int, ...]
    """Places in BLEND_NAMES."""
    priority: tuple[int, ...] | None
    own_colours: bool


@dataclass(frozen=True, eq=False)
class Group:
    objects: list[Any]
    given: Given
    masks: list[Any]
    """They hide what is behind them."""
    touching: list[Any]
    """Its own objects and all that pass through them. Their pictures lie at one depth."""
    is_solid: bool


def groups_of(reading: Reading, frames: Sequence[Any]) -> list[Group]:
    extents = reading.recording.extents
    objects = [obj for obj in frames if extents[obj].present.any()]
    given = {obj: _given(reading, obj) for obj in objects}
    solid = [obj for obj in objects if _is_solid(reading, obj, given[obj])]
    groups = []
    for cluster in _clusters(reading, objects):
        alike = defaultdict(list)
        for obj in cluster:
            alike[given[obj]].append(obj)
        for its_given, members in alike.items():
            others = [obj for obj in cluster if obj in solid and obj not in members]
            masks = [
                mask
                for mask in (*reading.roles.holdouts, *others)
                if any(extents[mask].hides(extents[obj]) for obj in members)
            ]
            groups.append(Group(members, its_given, masks, cluster, set(members) <= set(solid)))
    return groups


def _clusters(reading: Reading, objects: list[Any]) -> list[list[Any]]:
    """Returns the sets of objects that touch. The compositor mixes them all."""
    if reading.conditions.compositor or reading.view.lens or len(objects) > _MOST_GROUPS**2:
        return [objects]
    extents = [reading.recording.extents[obj] for obj in objects]
    pairs = [
        (i, j) for i, j in combinations(range(len(objects)), 2) if extents[i].meets(extents[j])
    ]
    firsts = components(len(objects), *np.reshape(pairs, (-1, 2)).astype(int).T)
    found = defaultdict(list)
    for obj, first in zip(objects, firsts, strict=True):
        found[first].append(obj)
    return list(found.values()) if len(found) <= _MOST_GROUPS else [objects]


def _given(reading: Reading, obj: Any) -> Given:
    recording, materials = reading.recording, reading.recording.materials[obj]

    def on_each_tick(values: Any) -> tuple[Any, ...]:
        return tuple(np.broadcast_to(values, len(recording.frames)).tolist())

    is_rendered = any(info.reads_object_colour for info in materials)
    opacity = 1 if is_rendered else recording.transforms.channel(obj, "color")[3].clip(0, 1)
    blend = recording.blends([obj, *filter(None, [obj.active_material])], _NORMAL)
    has_priority = sprite_settings(obj).use_priority
    priority = on_each_tick(recording.setting(obj, "priority")) if has_priority else None
    own_colours = shows_own_colours(reading, materials)
    return Given(on_each_tick(opacity), on_each_tick(blend), priority, own_colours)


def _is_solid(reading: Reading, obj: Any, given: Given) -> bool:
    materials = reading.recording.materials[obj]
    is_opaque = all(info.opaque and not info.refracts for info in materials)
    return is_opaque and min(given.opacity) == 1 and set(given.blend) == {_NORMAL}
