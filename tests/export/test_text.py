import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xyangle_addon.export.build import build
from xyangle_addon.export.options import Format, Options
from xyangle_addon.geometry.euler import Angles
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.check import check_text
from xyangle_addon.mugen.cns import read_cns

from ..effect.scenes import effect, keyed, sprite, turning
from ..geometry.reference import degrees_between, rotation
from .playing import worst_miss

ROTATION = Options(rotation_only=True, keyframes=True, offset=(0, -60))
NAMES = st.one_of(
    st.text(), st.sampled_from(["輪.001", "a;b", "x]\r\n[Statedef 0", "=1+1", 'a,"b"', "}#"])
)


def test_keyframes_are_one_readable_controller_for_each_change():
    poses = rotation([(0, 0, 0), (30, 40, 50), (30, 40, 50), (30, 40, 60)], Angles.XYZ)
    export = build(effect(sprite(4, rotation=poses)), ROTATION)
    assert export.text.count("type = ModifyExplod") == 3 + 1  # And the one that keeps it alive.
    assert (
        "Time = [1,2]\r\nid = 7000\r\nxangle = 30\r\nyangle = 40\r\nangle = 50\r\n; YXY "
        in export.text
    )
    y1, x2, y3 = re.findall(r"; YXY (.*), (.*), (.*)\r", export.text)[1]
    assert degrees_between(rotation([float(y1), float(x2), float(y3)], Angles.YXY), poses[1]) < 0.02


@pytest.mark.parametrize("ticks", [390, 700])
def test_a_long_tumble_leaves_room_in_the_state(ticks):
    scene = effect(sprite(ticks, rotation=turning("zxy", np.arange(ticks)[:, None] * (1, 2, 3))))
    export = build(scene, ROTATION)
    assert export.controllers <= 400 and ("cond(" in export.text) == (ticks > 400)
    assert ("packed into tables" in str(export.notes)) == (ticks > 400)
    assert worst_miss(scene, export, ROTATION) < 0.02


@pytest.mark.parametrize("more", [{}, {"state": 9000}, {"loop": True, "start_time": 3}])
@pytest.mark.parametrize("rotation_only", [False, True])
def test_yxy_keyframes_convert_once_for_each_sprite(rotation_only, more):
    turns = turning("zxy", np.arange(30)[:, None] * (1, 2, 3))
    path = np.arange(1, 31)[:, None] * (1, -1, 0.5) * (not rotation_only)
    scene = effect(
        sprite(30, rotation=turns, position=path), sprite(30, rotation=turns.inv(), position=-path)
    )
    plain = Options(keyframes=True, rotation_only=rotation_only, **more)
    options = replace(plain, yxy_fvar=34)
    export = build(scene, options)
    assert export.text.count("YXY to XYZ") == 2 and export.text.count("atan") == 2 * 3
    assert len(export.text) < 1.8 * len(build(scene, plain).text)
    assert worst_miss(scene, export, options, ticks=70) < 0.03


@given(NAMES)
def test_names_stay_text_in_code(name):
    scene = effect(sprite(2, name))
    for kind, mark in ((Format.CNS, ";"), (Format.ZSS, "#")):
        texts = [
            build(effect(sprite(2, n)), Options(name=n, format=kind, state=9)).data
            for n in (name, "x")
        ]
        code = [
            [
                line
                for line in text.decode("ascii").split("\r\n")
                if not line.startswith((mark, "[State 9,"))
            ]
            for text in texts
        ]
        assert code[0] == code[1] and not re.search(rb"[^\r]\n|\r[^\n]", texts[0])
    text = build(scene, Options(name=name)).text
    assert len(read_cns(text)[0][0].controllers) == 3 and not check_text(text)


@given(NAMES)
def test_names_stay_text_in_csv(name):
    name = name.replace("\0", "")
    data = build(effect(sprite(2, name)), Options(format=Format.CSV)).data
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    assert [row["tick"] for row in rows] == ["0", "1"]
    assert rows[0]["object"] in (name, "'" + name) and not rows[0]["object"].startswith(
        tuple("=+-@")
    )


@pytest.mark.parametrize("decimals", [0, 2, 6])
def test_csv_holds_both_sets_of_angles(decimals):
    scene = keyed(3, 200, seed=9)
    rows = list(
        csv.DictReader(
            io.StringIO(build(scene, Options(format=Format.CSV, decimals=decimals)).text)
        )
    )
    assert [float(row["frame"]) for row in rows] == [*range(1, 201)] * 3
    true = np.concatenate([item.rotation for item in scene.sprites])
    for system in Angles:
        found = rotation([[float(row[name]) for name in system.names] for row in rows], system)
        assert np.abs(found.as_matrix() - true).max() < np.radians(1.5 * 10**-decimals) + 1e-6


def test_zss_has_the_shape_that_ikemen_ran():
    scene = effect(sprite(9, rotation=turning("x", -10.0 * np.arange(9))))
    text = build(scene, Options(format=Format.ZSS, state=1000, ikemen_orthographic=True)).text
    assert "[StateDef 1000; physics: N; type: A; ctrl: 0;]" in text
    assert "if Time = [0,8] {\r\n\tmodifyExplod{id: 7000; xangle: 10*Time}\r\n}" in text
    assert "projection: orthographic;" in text and text.count("{") == text.count("}")


def test_a_sprite_that_reaches_the_eye_is_left_out_there():
    depth = np.array([0, -400, -500, -900])
    export = build(
        effect(sprite(4, position=np.column_stack([depth * 0, depth * 0, depth]))), Options()
    )
    assert "reaches the camera on frames 3-4" in str(export.notes[0])
    assert "removetime = 2" in export.text


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (sprite(2, visible=False), "Nothing would be drawn"),
        (sprite(2, position=(0, 0, -900)), "at or behind the camera"),
        (sprite(2, scale=1e9), "million pixels"),
        (sprite(2, twist="1"), "Own Helper"),
    ],
)
def test_what_cannot_be_drawn_is_refused(item, cause):
    with pytest.raises(UserError, match=cause):
        build(effect(item), Options())
