import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from xyangle_addon.effect.model import Blend
from xyangle_addon.export.build import build
from xyangle_addon.export.options import Options
from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.engine import Engine, Screen

from ..effect.scenes import SOLIDS, cube, effect, keyed, solid, sprite, turning
from .playing import PLACES, explods, player, worst_miss

VARIANTS = {
    "pasted": Options(),
    "helper": Options(state=9000),
    "late": Options(start_time=7),
    "late helper": Options(start_time=7, state=9000),
    "keyframes": Options(keyframes=True),
    "keyframes in a helper": Options(keyframes=True, state=9000),
    "yxy": Options(yxy_fvar=30),
    "yxy keyframes": Options(yxy_fvar=2, keyframes=True, state=9000),
    "orthographic": Options(engine=Engine.IKEMEN, ikemen_orthographic=True),
    "wide angle": Options(engine=Engine.IKEMEN, ikemen_focal_length=220),
    "720p": Options(screen=Screen((1280, 720), 1280)),
    "fine": Options(tolerance=0.02),
}


@pytest.mark.parametrize("options", VARIANTS.values(), ids=VARIANTS)
def test_corners_are_within_the_tolerance_everywhere(options):
    scene = keyed(3, 90, seed=3)
    export = build(scene, options)
    assert not check_text(export.text) or options.engine is Engine.IKEMEN
    worst = max(worst_miss(scene, export, options, *place) for place in PLACES)
    assert worst <= options.tolerance
    assert worst <= export.worst_error + 0.002, "The report claims too much."


@settings(max_examples=25)
@given(
    st.integers(0, 10**6),
    st.integers(1, 70),
    st.sampled_from([1, 3, 10, 40]),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, 9000]),
)
def test_any_motion_and_any_blinking(seed, ticks, every, loop, keyframes, state):
    random = np.random.default_rng(seed)
    sprites = keyed(3, ticks, seed, every).sprites
    blinks = np.cumsum(random.random((3, ticks)) < 0.15, axis=1) % 2 == 0
    blinks[:, random.integers(ticks)] = True
    scene = effect(
        *(replace(item, visible=seen) for item, seen in zip(sprites, blinks, strict=True))
    )
    options = Options(loop=loop, keyframes=keyframes, state=state, start_time=seed % 3)
    export = build(scene, options)
    assert worst_miss(scene, export, options, *PLACES[seed % 5], ticks=2 * ticks + 5) <= 0.25


@pytest.mark.parametrize("engine", Engine)
@pytest.mark.parametrize("zoom", [1, 0.625])
def test_a_mugen_export_is_the_same_in_ikemen_and_under_zoom(engine, zoom):
    scene, options = keyed(2, 40, seed=5), Options(state=9000)
    assert worst_miss(scene, build(scene, options), options, engine=engine, zoom=zoom) <= 0.25


def test_a_spike_of_one_tick_is_not_smoothed_away():
    position = np.zeros((400, 3))
    position[:, 0] = 40 * np.sin(np.arange(400) / 150)
    position[173, 0] += 3
    scene = effect(sprite(400, position=position))
    assert worst_miss(scene, build(scene, Options()), Options()) <= 0.25


@pytest.mark.parametrize("keyframes", [False, True])
@pytest.mark.parametrize("state", [None, 9000])
def test_a_long_shake_keeps_within_mugens_limits(keyframes, state):
    scene, options = keyed(1, 2500, seed=8, every=2), Options(keyframes=keyframes, state=state)
    export = build(scene, options)
    assert not check_text(export.text)
    assert worst_miss(scene, export, options) <= 0.25


def test_a_steady_spin_and_a_constant_are_written_plainly():
    scene = effect(sprite(600, rotation=turning("y", -6.0 * np.arange(600)), position=(30, -80, 0)))
    lines = build(scene, Options()).text.split("\r\n")
    assert "yangle = 6*Time" in lines and "pos = 30, -80" in lines


def test_a_spin_stays_exact_for_100000_ticks():
    spin = Rotation.from_rotvec(np.radians(-7.3 * np.arange(100_000))[:, None] * (0, 0, 1))
    export = build(effect(sprite(100_000, rotation=spin)), Options())
    # Playing every tick would take too long, so the clock is moved on to the last ones.
    text = re.sub(r"\bTime\b(?! = 0\r)", "(Time+99950)", export.text)
    last = effect(sprite(50, rotation=spin[-50:]))
    assert worst_miss(last, replace(export, text=text, ticks=50), Options(), ticks=50) <= 0.25


def test_fitting_is_ten_times_smaller_than_a_value_for_each_tick():
    scene = keyed(8, 480, seed=2, every=120)
    fitted, packed = (len(build(scene, Options(keyframes=k)).text) for k in (False, True))
    assert fitted * 10 < packed


@pytest.mark.parametrize(
    "options", [Options(), Options(state=9000), Options(keyframes=True), Options(loop=True)]
)
@pytest.mark.parametrize("blend", [Blend.NORMAL, Blend.ADD])
def test_fades_follow_opacity_and_stay_in_range(blend, options):
    opacity = np.clip(1.4 - np.linspace(0, 1.3, 80) ** 2, 0, 1)
    export = build(effect(sprite(80, opacity=opacity, blend=blend)), options)
    for wanted, quads in zip(opacity * 256, player(export, options).play(80), strict=True):
        drawn = explods(quads, options)
        source, behind = drawn[0].alpha if drawn else (0, 256)
        assert abs(source - wanted) <= 1.5 and 0 <= source <= 256
        assert behind == (256 if blend is Blend.ADD else 256 - source)
        assert not (drawn and drawn[0].black)


@pytest.mark.parametrize("options", [Options(), Options(keyframes=True)])
def test_a_cubes_faces_overlap_at_their_edges_within_the_tolerance(options):
    scene = cube(40)
    export = build(scene, options)
    assert max(worst_miss(scene, export, options, *place) for place in PLACES) <= 0.25
    for tick, quads in enumerate(player(export, options).play(40)):
        for index, quad in explods(quads, options).items():
            depth = scene.sprites[index].position[tick, 2]
            assert quad.pose.scale_x / 4 * (1 + depth / 500) > 1.001


@pytest.mark.parametrize("name", ["tetrahedron", "round cone"])
def test_the_corners_of_an_outline_are_within_the_tolerance(name):
    scene = solid(20, SOLIDS[name])
    export = build(scene, Options())
    assert max(worst_miss(scene, export, Options(), *place) for place in PLACES[1:3]) <= 0.25


def test_a_fixed_priority_is_written_as_it_is():
    behind = replace(sprite(3, position=(0, 0, -20)), priority=np.array([-2, -2, 3]))
    game = player(build(effect(behind), Options()), Options())
    assert [explods(quads, Options())[0].priority for quads in game.play(3)] == [-2, -2, 3]


def test_the_longest_polynomials_fit_mugens_limit_with_the_longest_clock():
    wave = np.linspace(-1, 1, 40)[:, None] ** 7
    more = {"shown_side": np.ones(40, np.int8), "rotation": turning("xyz", wave * (80, 85, 70) + 1)}
    scene = effect(sprite(40, position=wave * (90, 70, 60), scale=1.5 + wave, **more))
    assert not check_text(build(scene, Options(loop=True, start_time=5)).text)
