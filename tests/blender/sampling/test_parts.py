"""What becomes an Explod: faces, instances and deforming meshes."""

import math

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from xyangle_addon.blender.scene.planes import new_image, new_material
from xyangle_addon.export.options import Format
from xyangle_addon.messages import UserError

from .scenes import (
    art,
    as_code,
    assert_follows,
    blender_corners,
    corners,
    empty,
    face_corners,
    key,
    on_screen,
    only,
    primitive,
    sampled,
    sprite,
    standing_plane,
    timeline,
)


@pytest.fixture(autouse=True)
def six_frames(scene):
    timeline(6)


def tumbling(thing):
    key(thing, "rotation_euler", {1: (0.1, 0.2, 0.3), 6: (2, -1, 3)})
    key(thing, "location", {1: (0, 0, 1), 6: (2, -1, 0)})
    return thing


def pictured(thing, **keywords):
    thing.data.materials.append(new_material("Skin", new_image("Skin", art(64, 64)), **keywords))
    return thing


def names(effect):
    return [found.name for found in effect.sprites]


def assert_instances_match(effect, count):
    """On each tick, the visible sprites are exactly Blender's instances."""
    assert len(effect.sprites) == count
    ours = np.array([corners(found) for found in effect.sprites])
    visible = np.array([found.visible for found in effect.sprites])
    for tick, frame in enumerate(effect.frames):
        bpy.context.scene.frame_set(int(frame))
        theirs = [
            face
            for each in bpy.context.evaluated_depsgraph_get().object_instances
            if each.is_instance and each.object.type == "MESH"
            for face in face_corners(each.object, each.matrix_world)
        ]
        assert len(theirs) == visible[:, tick].sum()
        for face in theirs:
            distances = np.abs(ours[visible[:, tick], tick] - on_screen(face)).max(axis=(1, 2))
            assert distances.min() < 2e-3


def test_a_cube_is_six_with_their_part_of_the_atlas():
    cube = pictured(tumbling(primitive("cube")))
    cube.scale = (1, 2, -0.5)
    effect = assert_follows(cube)
    assert {(found.art.size, found.art.axis) for found in effect.sprites} == {((16, 16), (8, 8))}
    assert len({found.art for found in effect.sprites}) == 6
    assert len(sampled(cube, format=Format.CSV).sprites) == 1


def test_the_origin_is_the_axis_and_the_remainder_goes_to_the_position():
    thing = tumbling(sprite(pixels=art(33, 21), axis=(5, 30)))
    assert only(thing).art.axis == (5, 30)
    for vertex in thing.data.vertices:
        vertex.co += type(vertex.co)((0.3 / 50, 0.2, 0.8 / 50))
    assert assert_follows(thing).sprites[0].art.axis == (5, 31)


def test_copies_share_their_art():
    first = sprite()
    second = first.copy()
    bpy.context.scene.collection.objects.link(second)
    second.scale.x = 3
    one, two = sampled(first, second).sprites
    assert one.art is two.art and two.scale[0, 0] == pytest.approx(3)


@pytest.mark.parametrize("kind", ["cylinder", "cone", "monkey"])
def test_code_for_a_solid_that_is_not_all_rectangles_is_one_explod(kind):
    solid = tumbling(primitive(kind))
    effect = as_code(solid)
    assert names(effect) == [solid.name] and "Export to Character" in str(effect.notes[0])
    assert_allclose(effect.sprites[0].rotation, only(solid, rotation_only=True).rotation)


def test_a_triangulated_plane_is_one_sprite():
    thing = tumbling(sprite())
    expected = blender_corners(thing, range(1, 7))[0]
    thing.modifiers.new("Triangulate", "TRIANGULATE")
    found = only(thing)
    assert_allclose(corners(found), expected, atol=2e-3)
    assert (found.art.cels[0].pixels == art()).all()


def test_too_many_faces_are_refused():
    with pytest.raises(UserError, match="more than 4096 sprites"):
        as_code(primitive("grid", x_subdivisions=70, y_subdivisions=70))


def test_rigs_and_spares_are_left_out(scene):
    thing, spare, lone = sprite(), sprite("Spare"), empty("Lone")
    thing.parent, spare.hide_render = empty("Root"), True
    bpy.ops.object.camera_add()
    everything = list(scene.objects)
    effect = sampled(collection=scene.collection)
    assert names(effect) == ["Sprite"] and '"Spare"' in str(effect.notes[0])
    assert names(as_code(*everything)) == ["Sprite", "Spare", "Lone"]
    assert names(sampled(*everything)) == ["Sprite", "Spare"]
    assert len(sampled(*everything, format=Format.CSV).sprites) == 5
    bpy.ops.object.text_add()
    assert 'Export to Folder make: "Text"' in str(as_code(collection=scene.collection).notes[-1])
    bpy.data.objects.remove(bpy.context.object)
    lone.xyangle.anim = 12
    assert names(sampled(collection=scene.collection)) == ["Lone", "Sprite"]


def test_shape_keys_and_modifiers_move_the_corners():
    thing = tumbling(sprite())
    thing.shape_key_add()
    wide = thing.shape_key_add()
    for point in wide.data:
        point.co.x = 3 * point.co.x + 1
    key(wide, "value", {1: 0, 6: 1})
    assert_follows(thing)
    assert_follows(thing, sampled(thing, rotation_only=True))
    thing.modifiers.new("Array", "ARRAY").count = 3
    assert len(assert_follows(thing).sprites) == 3


def test_a_modifier_that_follows_another_object():
    thing, handle = sprite(), empty()
    key(handle, "location", {1: (1, 0, 0), 6: (0, 2, 1)})
    mirror = thing.modifiers.new("Mirror", "MIRROR")
    mirror.mirror_object, mirror.use_mirror_merge = handle, False
    assert len(assert_follows(thing).sprites) == 2


def test_a_cloth_is_simulated_from_its_start():
    timeline(12, first=6)
    cloth = primitive("grid", x_subdivisions=2, y_subdivisions=2)
    cloth.modifiers.new("Cloth", "CLOTH")
    effect = assert_follows(cloth, as_code(cloth))
    assert effect.sprites[0].position[0, 1] > 1 and len(effect.sprites) == 4


def test_faces_that_come_and_go():
    thing = sprite()
    key(thing.modifiers.new("Array", "ARRAY"), "count", {1: 2, 3: 3, 5: 2}, "CONSTANT")
    effect = sampled(thing)
    assert [found.visible.sum() for found in effect.sprites] == [6, 6, 2]
    assert_allclose(effect.sprites[2].position, [(80, 0, 0)] * 6, atol=1e-3)


def test_shear_gives_the_closest_pose_and_a_note():
    thing = sprite(pixels=art(40, 40))
    thing.parent, thing.rotation_euler.y = empty("Root"), math.pi / 4
    key(thing.parent, "scale", {3: (1, 1, 1), 6: (2, 1, 1)})
    effect = as_code(thing)
    error = np.linalg.norm(
        corners(effect.sprites[0]) - blender_corners(thing, range(1, 7))[0], axis=-1
    )
    # A diamond with half-diagonals d and 2d is nearest the square with 1.5d.
    assert_allclose(error[-1], 0.5 * 20 * 2**0.5, rtol=1e-4)
    assert '"Sprite" is sheared or bent on frames 4-6, by up to 14.1 px' in str(effect.notes[0])


def test_a_bent_plane_gives_a_note():
    thing = sprite()
    thing.shape_key_add()
    bent = thing.shape_key_add()
    bent.data[0].co.y = 0.4
    key(bent, "value", {1: 1, 2: 0})
    assert '"Sprite" is sheared or bent on frames 1, by up to' in str(as_code(thing).notes[0])


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1), (1, -1, 1), (-1, -1, -1), (-1, 1, -1)])
@pytest.mark.parametrize("mirrored_uvs", [False, True])
def test_culling_shows_the_outside_of_a_cube(scale, mirrored_uvs):
    cube = pictured(tumbling(primitive("cube")), cull=True)
    cube.scale = scale
    for uv in cube.data.uv_layers[0].uv if mirrored_uvs else ():
        uv.vector.x = 1 - uv.vector.x
    sprites = sampled(cube).sprites
    middle = np.mean([found.position for found in sprites], axis=0)
    for found in sprites:
        outward = (found.position - middle) / 50
        assert_allclose(-found.rotation[..., 2] * found.shown_side[:, None], outward, atol=1e-5)
    assert only(sprite()).shown_side is None


def test_collection_instances(scene):
    kit = bpy.data.collections.new("Kit")
    for thing in (tumbling(sprite("A")), sprite("B")):
        scene.collection.objects.unlink(thing)
        kit.objects.link(thing)
    holders = [tumbling(empty()), empty()]
    holders[1].scale, holders[1].color[3] = (-2, 2, 2), 0.5
    for holder in holders:
        holder.instance_type, holder.instance_collection = "COLLECTION", kit
    effect = sampled(*holders)
    assert_instances_match(effect, 4)
    assert sorted(found.opacity[0] for found in effect.sprites) == [0.5, 0.5, 1, 1]
    assert len({found.art for found in effect.sprites}) == 2


def test_instances_on_vertices(scene):
    carrier = tumbling(standing_plane())
    carrier.instance_type = "VERTS"
    sprite().parent = carrier
    assert_instances_match(sampled(collection=scene.collection), 4)


@pytest.mark.parametrize("first", [1, 4])
def test_particles_are_born_and_die(first):
    timeline(12, first)
    emitter = standing_plane()
    settings = emitter.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    settings.count, settings.frame_end, settings.lifetime, settings.normal_factor = 5, 6, 5, 9
    settings.render_type, settings.instance_object, settings.particle_size = "OBJECT", sprite(), 1
    effect = sampled(emitter)
    assert_instances_match(effect, 5)
    for found in effect.sprites:
        assert not found.visible.all() and np.ptp(found.position, axis=0).max() > 1


@pytest.mark.parametrize("realize", [False, True])
@pytest.mark.parametrize("as_instance", [False, True])
def test_geometry_nodes(realize, as_instance):
    host, prototype = tumbling(standing_plane()), sprite()
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    new, link = tree.nodes.new, tree.links.new
    scatter, info = new("GeometryNodeInstanceOnPoints"), new("GeometryNodeObjectInfo")
    info.inputs["Object"].default_value = prototype
    info.inputs["As Instance"].default_value = as_instance
    link(new("NodeGroupInput").outputs[0], scatter.inputs["Points"])
    link(info.outputs["Geometry"], scatter.inputs["Instance"])
    link(new("GeometryNodeInputSceneTime").outputs["Frame"], scatter.inputs["Rotation"])
    last = scatter
    if realize:
        link(scatter.outputs[0], (last := new("GeometryNodeRealizeInstances")).inputs[0])
    link(last.outputs[0], new("NodeGroupOutput").inputs[0])
    host.modifiers.new("Scatter", "NODES").node_group = tree
    effect = sampled(host)
    assert_follows(host, effect) if realize else assert_instances_match(effect, 4)
    (shared,) = {found.art for found in effect.sprites}
    assert (shared.cels[0].pixels == art()).all()
