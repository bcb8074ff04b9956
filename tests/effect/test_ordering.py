"""The ordering by itself, against SciPy's convex hulls and rays."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull

from xyangle_addon.effect.model import Art, Blend, Cel
from xyangle_addon.effect.ordering import crossings
from xyangle_addon.effect.ordering.arrangement import Arrangement, rectangles
from xyangle_addon.effect.ordering.layers import Layers
from xyangle_addon.effect.ordering.occlusion import Eye
from xyangle_addon.effect.ordering.order import draw_order
from xyangle_addon.effect.seams import find_seams

from .scenes import (
    FACE,
    SOLIDS,
    corners_in_space,
    cube,
    keyed,
    solid,
    sprite,
    turning,
    wrongly_hidden,
)

EYE = Eye(500, (160, 90))
USUAL_EYE = np.array([0, -67.5, -500])


def random_cut_out(random):
    points = random.uniform(-30, 30, (random.integers(3, 12), 2))
    outline = points[ConvexHull(points).vertices] if random.random() < 0.8 else None
    rotation = turning("xyz", random.uniform(-180, 180, 3))
    scale = random.uniform(0.5, 1.5, 2) * random.choice([-1, 1], 2)
    art = replace(FACE, outline=outline)
    return sprite(1, art=art, rotation=rotation, position=random.uniform(-20, 20, 3), scale=scale)


def order_of(sprites):
    shown = np.array([item.visible for item in sprites])
    return draw_order(Arrangement(sprites, rectangles(sprites), shown, EYE)).priority


@given(st.integers(0, 10**6))
def test_two_outlines_cross_by_as_much_as_their_difference_holds_the_origin(seed):
    random = np.random.default_rng(seed)
    pair = [random_cut_out(random), random_cut_out(random)]
    one, other = (corners_in_space(item, 0) for item in pair)
    depth = -ConvexHull((one[:, None] - other).reshape(-1, 3)).equations[:, 3].max()
    found = crossings(pair, EYE)
    if abs(depth - 0.25) > 0.01:
        assert found == (pytest.approx({(0, 1): depth}, abs=0.01) if depth > 0.25 else {})
    if not found:
        back_to_front = [(one, other)[i] for i in np.argsort(order_of(pair)[:, 0])]
        assert not wrongly_hidden(back_to_front, USUAL_EYE)


@pytest.mark.parametrize("cull", [False, True])
@pytest.mark.parametrize("name", SOLIDS)
def test_the_faces_of_a_solid_are_joined_and_do_not_cross(name, cull):
    faces = solid(40, SOLIDS[name], cull=cull).sprites
    assert not crossings(faces, EYE)
    assert find_seams(faces, np.ones((len(faces), 40), bool)).overlapping.all()


def test_without_its_outlines_a_tetrahedron_would_cross():
    faces = solid(3, SOLIDS["tetrahedron"]).sprites
    assert len(crossings([replace(f, art=replace(f.art, outline=None)) for f in faces], EYE)) == 6


def test_only_opaque_faces_may_overlap():
    glass = replace(FACE, cels=[Cel(np.full((60, 60, 4), 128, np.uint8))])
    faces = [*cube(2).sprites, sprite(2)]
    faces[0] = replace(faces[0], opacity=np.array([1, 0.5]))
    faces[1], faces[2] = replace(faces[1], blend=Blend.ADD), replace(faces[2], art=glass)
    overlapping, abutting = find_seams(faces, np.ones((7, 2), bool))
    assert overlapping.sum(axis=1).tolist() == [1, 0, 0, 2, 2, 2, 0]
    assert abutting.sum(axis=1).tolist() == [1, 2, 2, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("blends", "expected"),
    [((Blend.ADD, Blend.ADD), {}), ((Blend.ADD, Blend.NORMAL), {(0, 1): 30})],
)
def test_an_x_of_two_cards_needs_no_order_if_both_add(blends, expected):
    cards = [
        sprite(2, art=FACE, rotation=turning("y", a), blend=b)
        for a, b in zip((0, 90), blends, strict=True)
    ]
    assert crossings(cards, EYE) == pytest.approx(expected)


def test_every_pair_of_a_tangle_is_found():
    cards = keyed(12, 20, seed=1, art=FACE, spread=(0, 0, 0)).sprites
    assert len(crossings(cards, EYE)) == 12 * 11 // 2


def test_three_sticks_that_each_lie_on_the_next_have_no_order():
    stick, turns = Art("stick", (100, 8), (50, 4)), [turning("z", a)[0] for a in (0, 120, 240)]
    sticks = [
        sprite(1, art=stick, rotation=t * turning("y", 20), position=t.apply((0, 20, -40)))
        for t in turns
    ]
    assert min(crossings(sticks, EYE).values()) > 4


def test_the_stack_changes_only_when_it_must():
    z = np.linspace(-60, -10, 30)
    passing = sprite(30, position=np.column_stack([np.abs(z + 35) * -20 + 500, z * 0 - 60, z]))
    priority = order_of([sprite(30, position=(0, -60, -35)), passing])
    assert priority[1, 0] > priority[0, 0] and priority[1, -1] < priority[0, -1]
    assert np.count_nonzero(np.diff(priority)) == 1


@given(st.permutations(range(8)), st.lists(st.tuples(*[st.integers(0, 7)] * 2), min_size=1))
def test_layers_obey_any_rules_without_a_cycle(heights, pairs):
    rules = sorted({(max(pair), min(pair)) for pair in pairs if pair[0] != pair[1]} | {(7, 0)})
    layers = Layers([*map(float, heights)], [0.0] * 8, *np.array(rules).T)
    layers.mend([(a, b) for a, b in rules if heights[a] <= heights[b]], pytest.fail)
    assert all(layers.heights[top] > layers.heights[bottom] for top, bottom in rules)
