"""What each object becomes, what that costs, and what the author is told."""

from zlib import crc32

import bpy
import numpy as np
import pytest
from scipy.ndimage import binary_erosion, binary_fill_holes

from tools.bench import rendered_scenes
from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.effect.model import Blend
from xyangle_addon.export.options import Format
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser
from xyangle_addon.progress import listening

from .building import UPRIGHT, add, emitter, image, key, start, sun, text, tumble
from .comparing import BOUND, STAGES, error, export, truths, worst_error
from .scenes import BLUE, RED, SCENES


def pictures(effect):
    cels = (cel for sprite in effect.sprites for cel in sprite.art.cels if cel.pixels.size)
    return {(cel.pixels.shape, crc32(cel.pixels.tobytes())) for cel in cels}


def said(messages):
    return " ".join(map(str, messages))


def ball(last=4, at=(1.2, 0, 1.2), radius=0.15):
    start(last)
    material = Material()
    material.emit(material.node("TexChecker", None, BLUE, RED, {1: 2, last: 4}))
    thing = add("uv_sphere", material, True, at, radius=radius)
    return key(thing, "scale", {1: (1, 1, 1), last: (2, 2, 2)})


@pytest.mark.parametrize("name", ["gem", "word", "gradient_card", "crossed_cards"])
def test_a_live_scene_adds_the_same_sprites_however_long_it_plays(name, scene):
    SCENES[name][0]()
    turning = next(thing for thing in scene.objects if thing.animation_data)
    turning.animation_data_clear()
    for axis in range(3):
        driver = turning.driver_add("rotation_euler", axis).driver
        driver.expression = f"{turning.rotation_euler[axis]} + frame / {17 + 6 * axis}"
    added = []
    for scene.frame_end in (6, 600):
        effect, _ = export()
        assert "Frames" not in said(effect.forms)
        added.append(pictures(effect))
    assert added[0] == added[1]


def plainly_red(how):
    if how == "emission":
        return Material(Base_Color=(0, 0, 0, 1), Emission_Color=(1, 0, 0, 1), Emission_Strength=1)
    material = Material(Base_Color=(1, 0, 0, 1))
    if how == "rgb":
        source = material.node("RGB")
        source.outputs[0].default_value = (1, 0, 0, 1)
        material.feed(material.principled, Base_Color=source)
    elif how == "ramp":
        ramp = material.ramp(0.5, {0: (1, 0, 0, 1), 1: (1, 0, 0, 1)})
        material.feed(material.principled, Base_Color=ramp)
    return material


@pytest.mark.parametrize("how", ["emission", "rgb", "ramp", "base_colour"])
def test_without_a_lamp_a_red_plane_is_red(how):
    start(2)
    add("plane", plainly_red(how), size=0.5, rotation=UPRIGHT)
    (sprite,) = export()[0].sprites
    pixels = sprite.art.cels[0].pixels
    middle = pixels[len(pixels) // 2, len(pixels) // 2]
    assert np.abs(middle - np.array([255, 0, 0, 255])).max() < BOUND


def test_a_flat_ring_is_one_explod():
    start(2)
    ring = add("circle", Material().emit(RED), rotation=UPRIGHT)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.extrude_region()
    bpy.ops.transform.resize(value=(0.7, 0.7, 0.7))
    bpy.ops.object.mode_set(mode="OBJECT")
    assert len(ring.data.polygons) == 32
    (sprite,) = export()[0].sprites
    alpha = sprite.art.cels[0].pixels[..., 3] / 255
    assert alpha.mean() == pytest.approx(np.pi / 4 * (1 - 0.7**2), abs=0.02)


@pytest.mark.parametrize("name", ["gem", "gem_unlit", "gem_mirrored", "plain"])
def test_no_background_shows_between_the_faces_of_a_solid(name):
    if name == "plain":
        start()
        tumble(add("cone", Material().emit(RED), vertices=5, radius1=0.6, depth=1))
    else:
        SCENES[name][0]()
    clip = play_effect(*export())
    for tick in (5, 15):
        dark, light = (Rasteriser(clip, background=(v,) * 3).render(tick) for v in (0, 255))
        through = (light.astype(int) - dark).max(axis=2)
        inside = binary_erosion(binary_fill_holes(through < 128), iterations=3)
        assert inside.sum() > 10_000 and through[inside].max() < 16


def test_an_outline_that_passes_through_many_colours_takes_four_pictures():
    start(40)
    text("GO", Material().emit({1: RED, 20: BLUE, 40: (0, 1, 0, 1)}))
    effect, _ = export()
    assert [sprite.blend for sprite in effect.sprites] == [Blend.NORMAL, *[Blend.ADD] * 3]
    assert len(pictures(effect)) == 4


def test_the_form_can_be_set_and_the_report_says_why():
    start(2)
    thing = add("cone", Material().emit(RED), vertices=4, radius1=0.3, depth=0.5)
    assert said(export()[0].forms).startswith('"Cone": Live.')
    thing.xyangle.form = "FRAMES"
    assert '"Cone": Frames, since its Form is set to Frames.' in said(export()[0].forms)
    thing.xyangle.form = "LIVE"
    bpy.ops.object.shade_smooth()
    sun()
    thing.data.materials[0] = Material().material
    effect, _ = export()
    assert '"Cone": set to Live, but will differ' in said(effect.notes)
    assert len(effect.sprites) > 1


def test_what_only_travels_is_stored_once():
    start(12)
    thing = add("uv_sphere", Material().emit(BLUE), True, radius=0.15)
    key(thing, "location", {1: (1, 0, 1.2), 12: (1.1, 0, 1.2)})
    effect, _ = export()
    (sprite,) = effect.sprites
    assert len(pictures(effect)) == 1
    moved = sprite.position[-1] - sprite.position[0]
    assert moved == pytest.approx([0.1 * bpy.context.scene.xyangle.pixels_per_unit, 0, 0], abs=0.01)


def test_what_surrounds_the_player_has_a_layer_on_each_side():
    start(2)
    add("torus", Material().emit(BLUE), True, (0, 0, 0.2), major_radius=0.8, minor_radius=0.05)
    behind, front = export()[0].sprites
    assert (behind.position[:, 2] > 0).all() and (front.position[:, 2] <= 0).all()
    # The eye is above the ring, so its near half is the lower, and the player covers the other.
    rows = []
    for sprite in (behind, front):
        (cel,) = sprite.art.cels
        left, top = sprite.art.axis_of(cel)
        alpha = cel.pixels[:, left, 3]
        assert alpha.max() == 255
        rows.append(np.average(np.arange(len(alpha)) - top, weights=alpha) * sprite.scale[0, 1])
    assert rows[1] > rows[0] + 5


def test_light_that_adds_is_an_add_sprite():
    start(2)
    add("uv_sphere", Material().glow(BLUE), True, radius=0.15)
    assert export()[0].sprites[-1].blend is Blend.ADD


def test_what_particles_copy_is_not_drawn_where_it_is_parked():
    start(4)
    emitter(add("plane", Material().emit(RED), at=(5, 0, 1), size=1), 3)
    assert {sprite.name.split()[0] for sprite in export()[0].sprites} == {"Icosphere"}


def test_sharpness_and_frame_step_give_less(scene):
    ball(8)
    scene.xyangle.sharpness = 100
    full = export()[0]
    scene.xyangle.sharpness, scene.xyangle.frame_step = 50, 4
    less = export()[0]
    assert len(pictures(full)) > len(pictures(less))
    first = [effect.sprites[0].art.cels[0].pixels.shape[0] for effect in (full, less)]
    assert first[1] == pytest.approx(first[0] / 2, abs=3)


def test_steering_names_what_frames_cannot_follow(scene):
    ball(2)
    assert not export()[0].notes
    scene.xyangle.steer_yaw = "Time"
    assert '"Sphere": Frames are flat pictures' in said(export()[0].notes)


def test_a_texture_far_larger_than_it_is_drawn_is_reduced_and_named():
    start(2)
    material = Material()
    material.emit(material.node("TexImage", image=image(np.tile(RED, (1024, 1024, 1)))))
    add("plane", material, size=25 / bpy.context.scene.xyangle.pixels_per_unit, rotation=UPRIGHT)
    effect, options = export()
    drawn = 25 * options.screen.pixels_per_local
    assert drawn <= effect.sprites[0].art.size[0] < 1.2 * drawn
    assert 'Reduced to the size that the game shows: "Picture".' in said(effect.forms)


def test_a_highlight_that_passes_over_a_face_leaves_a_prism_live():
    rendered_scenes.prism(60)
    assert ": Live." in said(export()[0].forms)


def unpacked(effect):
    arts = {sprite.art for sprite in effect.sprites}
    sizes = {id(c.pixels): c.pixels.size / (4 if a.paletted else 1) for a in arts for c in a.cels}
    return sum(sizes.values()) / 2**20


def test_the_example_fireball_takes_under_a_megabyte():
    SCENES["example_fireball"][0]()
    assert unpacked(export()[0]) <= 1


def test_two_seconds_of_a_backdrop_fit_the_default_budget():
    start(48).render.fps = 24
    material = Material()
    place = material.coordinates("Object")
    noise = material.node("TexNoise", place, noise_dimensions="4D", W={1: 0, 48: 3})
    material.emit(material.node("Gamma", noise, 3), 3)
    add("plane", material, at=(0, 0.5, 1.26), size=1, rotation=UPRIGHT).scale = (7, 4, 1)
    effect, options = export()
    assert len(pictures(effect)) > 40 and unpacked(effect) <= options.sprite_budget


@pytest.mark.parametrize(("step", "given_up"), [(2, "fewer pixels"), (0, "only every")])
def test_the_budget_is_met_and_estimated_before_the_long_work(scene, renders, step, given_up):
    ball(60, radius=0.5)
    scene.xyangle.frame_step = step
    scene.xyangle.sprite_budget, told = 0.1, []
    with listening(lambda message: told.append((message, len(renders)))):
        effect, _ = export()
    ((estimate, trials),) = told
    assert 0.03 < unpacked(effect) <= 0.1 and given_up in said(effect.notes)
    assert "0.1 MB" in str(estimate) and trials < min(len(renders), 15)


def test_only_the_scenes_own_frames_are_rendered_and_motion_stays_smooth(scene):
    key(ball(12), "location", {1: (1, 0, 1.2), 12: (2, 0, 1.2)})
    scene.render.fps = 24
    effect, _ = export()
    assert len(effect.frames) == 29 and len(effect.sprites[0].art.cels) <= 12
    assert (np.diff(effect.sprites[0].position[:, 0]) > 0).all()


def test_what_only_turns_and_grows_is_stored_once():
    start(12)
    material = Material()
    material.emit(material.ramp(material.node("TexGradient"), {0: RED, 1: BLUE}))
    thing = add("circle", material, radius=0.3, fill_type="NGON", rotation=UPRIGHT)
    thing.xyangle.form = "FRAMES"
    key(tumble(thing, (0, 3, 0)), "scale", {1: (0.8,) * 3, 12: (1,) * 3})
    effect, options = export()
    assert len(pictures(effect)) <= 2
    assert worst_error(effect, options, [3, 8]) < BOUND


def test_frames_that_touch_keep_what_each_was_given():
    start(2)
    first = add("uv_sphere", Material().emit(RED), True, radius=0.4)
    first.xyangle.blend, first.xyangle.use_priority, first.xyangle.priority = "ADD", True, -20
    key(first, "color", {1: (1, 1, 1, 1), 2: (1, 1, 1, 0.2)})
    second = add("uv_sphere", Material().emit(BLUE), True, (1.6, 0, 1.2), radius=0.4)
    effect, options = export()
    added, solid = effect.sprites
    assert (added.blend, solid.blend) == (Blend.ADD, Blend.NORMAL)
    assert added.opacity == pytest.approx([1, 0.2]) and (solid.opacity == 1).all()
    assert added.priority.tolist() == [-20, -20] and solid.priority is None
    alone = []
    for shown in (first, second):
        first.hide_render, second.hide_render = (each != shown for each in (first, second))
        alone.append(truths(2, 8, (700, 300, 1100, 500)).astype(float))
    through = (alone[1][2] - alone[1][0]) / 128
    for stage in STAGES.values():
        wanted = alone[1][0] + through * np.minimum(stage + 0.2 * alone[0][0], 255)
        ours = Rasteriser(play_effect(effect, options), background=stage).render(1)
        assert error(ours, wanted, stage) < BOUND


def test_a_shadow_on_a_single_frame_is_seen():
    start(40)
    sun().rotation_euler = (0.9, 0, 0)
    add("plane", Material(Base_Color=RED), size=0.8, rotation=UPRIGHT)
    cloud = add("uv_sphere", Material(), True, radius=0.4)
    away, between = (1.2, -1.3, 9), (1.2, -1.3, 2.2)
    key(cloud, "location", {6: away, 7: between, 8: away})
    effect, options = export()
    assert '"Plane": Frames' in said(effect.forms)
    assert worst_error(effect, options, [5, 6]) < BOUND


@pytest.mark.parametrize("options", [{"format": Format.CSV}, {"rotation_only": True}, {}])
def test_code_and_angles_never_render(renders, options):
    thing = ball()
    job = read_job(bpy.context, objects=[thing]).with_options(**options)
    effect = finish(sample_steps(bpy.context, job, with_pictures=False))
    assert len(effect.sprites) == 1 and not renders
    assert bool(options) != ("Export to Character and Export to Folder" in said(effect.notes))
