"""What each object becomes, what that costs, and what the author is told."""

from zlib import crc32

import bpy
import numpy as np
import pytest
from scipy.ndimage import binary_erosion, binary_fill_holes

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps
from xyangle_addon.effect.model import Blend
from xyangle_addon.export.options import Format
from xyangle_addon.messages import UserError
from xyangle_addon.preview.playback import play_effect
from xyangle_addon.preview.raster import Rasteriser

from .building import UPRIGHT, add, emitter, image, key, linked, start, sun, text, tumble
from .comparing import BOUND, export
from .scenes import BLUE, RED, SCENES

COLLECTION = bpy.types.bpy_prop_collection


def pictures(effect):
    cels = (cel for sprite in effect.sprites for cel in sprite.art.cels if cel.pixels.size)
    return {(cel.pixels.shape, crc32(cel.pixels.tobytes())) for cel in cels}


def said(messages):
    return " ".join(map(str, messages))


def ball(last=4, at=(1.2, 0, 1.2), radius=0.15):
    start(last)
    thing = add("uv_sphere", Material().emit(BLUE), True, at, radius=radius)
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
        rows.append(np.average(np.arange(len(alpha)) - top, weights=alpha))
    assert rows[1] > rows[0] + 20


def test_light_that_adds_is_an_add_sprite():
    start(2)
    add("uv_sphere", Material().glow(BLUE), True, radius=0.15)
    assert [sprite.blend for sprite in export()[0].sprites] == [Blend.ADD]


def test_what_particles_copy_is_not_drawn_where_it_is_parked():
    start(4)
    emitter(add("plane", Material().emit(RED), at=(5, 0, 1), size=1), 3)
    assert {sprite.name.split(" #")[0] for sprite in export()[0].sprites} == {"Icosphere"}


def test_sharpness_and_frame_step_give_less(scene):
    ball(8)
    full = export()[0]
    scene.xyangle.sharpness, scene.xyangle.frame_step = 50, 4
    less = export()[0]
    assert len(pictures(full)) >= 6 and len(pictures(less)) == 2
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


def test_too_much_sprite_memory_is_refused_before_rendering(renders):
    ball(400, radius=1.2)
    with pytest.raises(UserError, match=r'the most being for "Sphere".*Lower Sharpness'):
        export()
    assert not renders


@pytest.mark.parametrize("options", [{"format": Format.CSV}, {"rotation_only": True}, {}])
def test_code_and_angles_never_render(renders, options):
    thing = ball()
    job = read_job(bpy.context, things=[thing]).with_options(**options)
    effect = finish(sample_steps(bpy.context, job, with_pictures=False))
    assert len(effect.sprites) == 1 and not renders
    assert bool(options) != ("Export to Character and Export to Folder" in said(effect.notes))


def state_of(scene):
    names = [name for name in dir(bpy.data) if isinstance(getattr(bpy.data, name), COLLECTION)]
    owners = (scene.render, scene.render.image_settings, scene.cycles, scene.view_settings)
    return (
        {name: sorted(block.name for block in getattr(bpy.data, name)) for name in names},
        [str(getattr(o, field.identifier)) for o in owners for field in o.bl_rna.properties],
        [(o.visible_camera, o.hide_viewport, o.select_get()) for o in scene.objects],
        (scene.frame_current, scene.camera),
    )


@pytest.mark.parametrize("stops_at", [0.1, 0.3, 0.5, 0.9, 2])
def test_the_scene_is_left_as_it_was_also_after_escape(scene, stops_at):
    ball().data.materials[0] = Material().material
    sun()
    add("cone", Material(Base_Color=RED), at=(2, 0, 1), vertices=4, radius1=0.2, depth=0.3)
    linked("Bystander")
    scene.frame_set(3)
    before = state_of(scene)
    steps = sample_steps(bpy.context, read_job(bpy.context, things=scene.collection.objects[:]))
    shares = []
    for share in steps:
        shares.append(share)
        if share > stops_at:
            break
    steps.close()
    assert shares == sorted(shares)
    assert state_of(scene) == before
