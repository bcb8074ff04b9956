"""The one place that decides whether an object is Live or Frames, and why.

An object is Live only if it meets every requirement here. Whatever is not known to work is left to
Blender's renderer, which costs time but never gives a wrong picture.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ....effect.cutting import cut_where_crossing
from ....effect.model import Sprite
from ....effect.ordering.order import crossings
from ....geometry.arrays import Floats
from ....messages import Message
from ...settings import sprite_settings
from ..read.extents import is_only_mesh
from ..read.materials.reader import MaterialInfo
from ..read.reading import Reading
from ..read.render_detail import keyed_for_renders
from ..read.roles import materials_of
from ..read.source import ObjectOrBone
from ..read.surfaces import Irregular

AUTOMATIC_EXPLODS = 100
"""Both players may show the effect at once, and MUGEN has 256."""

_EXPLODS_FOR_FRAMES = 4
_MOST_MOMENTS = 20_000
"""Instances times ticks, where each may look different."""
_VISIBLE_FAULT = 0.5
"""Pixels of shear, or of crossing."""

# Each reason reads on from "Frames, since".
_ASKED = Message("its Form is set to Frames")
_SCENE = Message("a setting of the scene changes its looks, as the compositor and motion blur do")
_LENS = Message("it fills the frame of your camera, whose lens the game does not have")
_NO_FACES = Message("it is a volume, hair, points or Grease Pencil")
_SMOOTH = Message("it is smooth")
_DENSE = Message("it has too many faces")
_DEFORMS = Message("it changes shape")
_RENDER_MODIFIERS = Message("its modifiers give another shape in renders")
_VIEW = Message("its material depends on where it is, or on where it is seen from")
_CHANGING_SOLID = Message("its pictures change on several faces")
_LIGHTING = Message("its lighting is more than a shade for each face")
_MASKED = Message("a holdout hides a part of it")
_SHEARED = Message("it is sheared or bent")
_TANGLED = Message("its faces cross others, and have no draw order")
_PASSES_THROUGH = Message("it passes through something that is Frames")
_BUDGET = Message("it would take too many Explods")
_MISMATCH = Message("Live would not look as Blender renders it")
_IRREGULAR = {
    Irregular.FACELESS: _NO_FACES,
    Irregular.DENSE: _DENSE,
    Irregular.DEFORMS: _DEFORMS,
    Irregular.CROWDED: _BUDGET,
    Irregular.UNREADABLE: _VIEW,
}

Requirements = Iterator[tuple[object, Message]]
"""Whether each is met, and what to say if it is not."""


@dataclass(frozen=True)
class LiveTrial:
    """What has been found out so far by making the Live objects' sprites."""

    sprites: Mapping[ObjectOrBone, Sequence[Sprite]] = field(default_factory=dict)
    generated: frozenset[ObjectOrBone] = frozenset()
    """Those that show more than plain images and the character's own sprites."""
    shear: Mapping[ObjectOrBone, Floats] = field(default_factory=dict)
    """The pixels on each tick between Blender's corners and those of the closest pose."""
    crowded: frozenset[ObjectOrBone] = frozenset()
    """Those with too many sprites even to be listed."""
    mismatched: frozenset[ObjectOrBone] = frozenset()
    reduced: Sequence[str] = ()
    """The names of images that lost pixels."""


@dataclass(frozen=True)
class Forms:
    live: list[ObjectOrBone]
    frames: dict[Any, Message]
    """With the reason for each."""
    forced: dict[ObjectOrBone, Message]
    """Those that the author has set to Live, with the reason why they should not be."""


def decide(reading: Reading, trial: LiveTrial, earlier: Forms | None = None) -> Forms:
    """Returns the forms, as far as the `trial` shows them. What was Frames `earlier` stays so."""
    roles = reading.roles
    frames, forced = (dict(earlier.frames), earlier.forced) if earlier else ({}, {})

    def render(objects: Iterable[ObjectOrBone], reason: Message) -> list[Any]:
        free = [obj for obj in objects if obj not in frames and is_automatic(reading, obj)]
        frames.update(dict.fromkeys(free, reason))
        return free

    def live() -> dict[ObjectOrBone, Sequence[Sprite]]:
        return {obj: its for obj, its in trial.sprites.items() if its and obj not in frames}

    for obj in () if earlier else filter(roles.may_be_rendered, roles.drawn.keys() - roles.markers):
        unmet = (reason for is_met, reason in _requirements(reading, obj) if not is_met)
        if reason := next(unmet, None):
            has_faces = reading.recording.irregular.get(obj) in (None, Irregular.DEFORMS)
            is_possible = has_faces and materials_of(roles.drawn[obj])
            (forced if sprite_settings(obj).form == "LIVE" and is_possible else frames)[obj] = (
                reason
            )

    render((obj for obj, error in trial.shear.items() if error.max() > _VISIBLE_FAULT), _SHEARED)
    render(trial.crowded, _BUDGET)
    render(trial.mismatched, _MISMATCH)
    counts = {obj: np.sum([s.visible for s in its], axis=0) for obj, its in live().items()}
    total, budget = np.sum(list(counts.values()), axis=0), reading.view.options.explod_budget
    # The objects with the most Explods go first, and those that are only images last.
    for obj in sorted(counts, key=lambda obj: (obj not in trial.generated, -counts[obj].max())):
        limit = min(budget, AUTOMATIC_EXPLODS) if obj in trial.generated else budget
        limit -= _EXPLODS_FOR_FRAMES * bool(frames)
        if (total[counts[obj] > 0] > limit).any() and render([obj], _BUDGET):
            total -= counts[obj]
    if not trial.generated.isdisjoint(live()):
        render(_tangled(reading, live(), trial.generated), _TANGLED)
    waiting = list(frames)
    while waiting:
        cuts = reading.recording.extents[waiting.pop()].is_cut_by
        waiting += render(
            [obj for obj, its in live().items() if any(map(cuts, its))], _PASSES_THROUGH
        )

    in_order = {obj: frames[obj] for obj in roles.drawn if obj in frames}
    return Forms([obj for obj in roles.drawn if obj not in frames], in_order, forced)


def is_automatic(reading: Reading, obj: Any) -> bool:
    """Says whether the export may choose its form. Blender renders nothing of a disabled one."""
    is_free = reading.roles.may_be_rendered(obj) and sprite_settings(obj).form == "AUTO"
    return is_free and not (obj in reading.roles.markers or reading.visibility.is_disabled(obj))


def _requirements(reading: Reading, obj: Any) -> Requirements:
    """Yields what is asked of an object before any sprite is made of it."""
    recording, tracks = reading.recording, reading.roles.drawn[obj]
    yield sprite_settings(obj).form != "FRAMES", _ASKED
    yield not reading.view.lens, _LENS
    yield is_only_mesh(obj), _NO_FACES
    if irregular := recording.irregular.get(obj):
        yield False, _IRREGULAR[irregular]
    surfaces = {track.surface for track in tracks if track.surface}
    generated = [info for info in materials_of(tracks) if surfaces or not info.image]
    if generated:
        yield reading.conditions.is_ordinary, _SCENE
        yield not keyed_for_renders(obj), _RENDER_MODIFIERS
    yield not any(surface.is_smooth for surface in surfaces), _SMOOTH
    yield all(len(surface.facets) <= AUTOMATIC_EXPLODS for surface in surfaces), _DENSE
    yield not any(info.attributes for info in materials_of(tracks[:1])), _VIEW
    yield sum(len(track.inputs) for track in tracks) <= _MOST_MOMENTS, _BUDGET
    is_flat = all(len(surface.facets) == 1 for surface in surfaces)
    for info in generated:
        yield from _material_requirements(reading, info, is_flat)
    for holdout in reading.roles.holdouts if is_automatic(reading, obj) else ():
        yield not recording.extents[holdout].hides(recording.extents[obj]), _MASKED


def _material_requirements(reading: Reading, info: MaterialInfo, is_flat: bool) -> Requirements:
    changes = info.keyed or info.plays_images or info.attributes or info.particle_inputs
    yield info.stays_on_surface, _VIEW
    yield is_flat or info.is_even or not changes, _CHANGING_SOLID
    if info.lit and reading.has_light:
        conditions, transforms = reading.conditions, reading.recording.transforms
        yield conditions.has_cycles and not reading.view.guide, _LIGHTING  # To measure the shades.
        yield (
            info.opaque and not changes and (info.is_plain or not info.reads_object_colour),
            _LIGHTING,
        )
        changing = [*conditions.keyed_light, *map(transforms.matrix, conditions.lamps)]
        yield not any(np.ptp(values, axis=-1).any() for values in changing), _LIGHTING


def _tangled(
    reading: Reading,
    sprites: Mapping[ObjectOrBone, Sequence[Sprite]],
    generated: frozenset[ObjectOrBone],
) -> list[ObjectOrBone]:
    """Returns the objects whose faces still cross after those that move together have been cut."""
    whole = [(obj, sprite) for obj, its in sprites.items() for sprite in its]
    spared = [sprite.art.anim is not None for _, sprite in whole]
    pieces = cut_where_crossing([sprite for _, sprite in whole], spared)
    owners = [obj for (obj, _), its in zip(whole, pieces, strict=True) for _ in its]
    found = crossings([piece for its in pieces for piece in its], reading.view.options.eye)
    pairs = [(owners[i], owners[j]) for (i, j), depth in found.items() if depth > _VISIBLE_FAULT]
    return [obj for pair in pairs if not generated.isdisjoint(pair) for obj in pair]
