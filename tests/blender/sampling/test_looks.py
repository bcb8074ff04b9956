"""Opacity, blend and pixels, and sprites that belong to a character."""

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from xyangle_addon.blender.export import run as exporting
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.scene.planes import new_image
from xyangle_addon.effect.model import Blend
from xyangle_addon.messages import UserError
from xyangle_addon.mugen.sff.writer import NewSprite, new_sff

from .scenes import (
    art,
    as_code,
    assert_follows,
    key,
    key_visibility,
    only,
    primitive,
    sampled,
    sprite,
    standing_plane,
    timeline,
)

FADE = np.linspace(1, 0, 5)


@pytest.fixture(autouse=True)
def five_frames(scene):
    timeline(5)


class Nodes:
    """A stock plane with a material whose nodes the test wires."""

    def __init__(self):
        self.plane, material = standing_plane(), bpy.data.materials.new("Hand-made")
        if bpy.app.version < (5, 0):
            material.use_nodes = True
        self.plane.data.materials.append(material)
        self.tree, self.principled = material.node_tree, material.node_tree.nodes["Principled BSDF"]

    def add(self, kind, *inputs, **properties):
        node = self.tree.nodes.new(kind if kind.startswith("Node") else f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, source in zip(node.inputs, inputs, strict=False):
            if source is not None:
                self.tree.links.new(source, socket)
        return node

    def show(self, node, sample=as_code):
        self.tree.links.new(node.outputs[0], self.tree.nodes["Material Output"].inputs[0])
        (found,) = sample(self.plane).sprites
        return found


def fade(socket, start=1, end=0):
    key(socket, "default_value", {1: start, 5: end})
    return socket


def pixels_of(thing):
    (cel,) = only(thing).art.cels
    return cel.pixels


def set_uvs(thing, low, high):
    for uv in thing.data.uv_layers[0].uv:
        uv.vector = np.add(low, np.subtract(high, low) * uv.vector)


def test_a_fade_to_nothing():
    thing = sprite()
    key(thing, "color", {1: (1, 1, 1, 1), 5: (1, 1, 1, 0)})
    assert_allclose(only(thing).opacity, FADE, atol=1e-6)
    plain = standing_plane()
    plain.color[3] = 0.25
    assert_allclose(only(plain).opacity, 0.25)


def test_principled_alpha_times_object_alpha():
    nodes = Nodes()
    fade(nodes.principled.inputs["Alpha"])
    nodes.plane.color[3] = 0.5
    assert_allclose(as_code(nodes.plane).sprites[0].opacity, FADE / 2, atol=1e-6)


def test_image_alpha_times_a_value_through_a_reroute():
    nodes = Nodes()
    texture = nodes.add("TexImage", image=new_image("Picture", art()))
    value = nodes.add("NodeReroute", fade(nodes.add("Value").outputs[0])).outputs[0]
    product = nodes.add("Math", texture.outputs[1], value, operation="MULTIPLY")
    nodes.tree.links.new(product.outputs[0], nodes.principled.inputs["Alpha"])
    nodes.tree.links.new(texture.outputs[0], nodes.principled.inputs["Base Color"])
    assert_allclose(only(nodes.plane).opacity, FADE, atol=1e-6)
    product.mute = True
    assert_allclose(only(nodes.plane).opacity, 1)


@pytest.mark.parametrize("clear_first", [False, True])
def test_mixing_with_transparent(clear_first):
    nodes = Nodes()
    shaders = [nodes.add("Emission").outputs[0], nodes.add("BsdfTransparent").outputs[0]]
    mix = nodes.add("MixShader", None, *(shaders[::-1] if clear_first else shaders))
    fade(mix.inputs[0])
    found = nodes.show(mix)
    assert_allclose(found.opacity, FADE if clear_first else 1 - FADE, atol=1e-6)
    assert found.blend is Blend.NORMAL


def test_adding_to_transparent_is_additive():
    nodes = Nodes()
    glow = nodes.add("Emission")
    fade(glow.inputs["Strength"])
    found = nodes.show(
        nodes.add("AddShader", nodes.add("BsdfTransparent").outputs[0], glow.outputs[0])
    )
    assert found.blend is Blend.ADD
    assert_allclose(found.opacity, FADE, atol=1e-6)


@pytest.mark.parametrize("shader", ["PRINCIPLED", "SHADELESS", "EMISSION"])
def test_blenders_own_image_planes(tmp_path, shader):
    Image.fromarray(art()).save(tmp_path / "a.png")
    files = [{"name": "a.png"}]
    bpy.ops.image.import_as_mesh_planes(files=files, directory=str(tmp_path), shader=shader)
    (plane,) = bpy.context.selected_objects
    (found,) = assert_follows(plane).sprites
    assert (found.opacity == 1).all() and found.blend is Blend.NORMAL
    assert_array_equal(pixels_of(plane), art())


def test_a_fade_inside_a_group():
    nodes, group = Nodes(), bpy.data.node_groups.new("Fader", "ShaderNodeTree")
    group.interface.new_socket("Amount", in_out="INPUT", socket_type="NodeSocketFloat")
    group.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")
    inner = group.nodes.new("ShaderNodeBsdfPrincipled")
    group.links.new(group.nodes.new("NodeGroupInput").outputs[0], inner.inputs["Alpha"])
    group.links.new(inner.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    node = nodes.add("Group", node_tree=group)
    fade(node.inputs[0])
    assert_allclose(nodes.show(node).opacity, FADE, atol=1e-6)


def test_opacity_that_varies_over_the_face_is_named():
    nodes = Nodes()
    nodes.tree.links.new(nodes.add("TexNoise").outputs[0], nodes.principled.inputs["Alpha"])
    effect = as_code(nodes.plane)
    assert (effect.sprites[0].opacity == 1).all()
    assert '"Noise Texture" changes the opacity of "Hand-made"' in str(effect.notes[0])


@pytest.mark.parametrize("blend", Blend)
def test_blend_of_our_own_planes(blend):
    thing = sprite(blend=blend)
    thing.color[3] = 0.5
    effect = sampled(thing)
    assert effect.sprites[0].blend is blend and not effect.notes
    assert_allclose(effect.sprites[0].opacity, 0.5)


def test_an_own_priority():
    thing = sprite()
    key(thing.xyangle, "priority", {1: -3, 3: 4}, "CONSTANT")
    assert only(thing).priority is None
    thing.active_material.xyangle.use_priority = True
    assert only(thing).priority.tolist() == [0] * 5
    thing.xyangle.use_priority = True
    assert only(thing).priority.tolist() == [-3, -3, 4, 4, 4]


def test_a_keyed_blend_takes_another_explod():
    thing = sprite()
    key(thing.xyangle, "blend", {1: "AUTO", 3: "ADD"}, "CONSTANT")
    found = [(each.blend, each.visible.tolist()) for each in sampled(thing).sprites]
    assert found == [(Blend.NORMAL, [1, 1, 0, 0, 0]), (Blend.ADD, [0, 0, 1, 1, 1])]


@pytest.mark.parametrize("packed", [False, True])
def test_a_file_keeps_its_bytes(scene, tmp_path, packed):
    Image.fromarray(art()).save(path := tmp_path / "炎.png")
    image = bpy.data.images.load(str(path))
    if packed:
        image.pack()
        path.unlink()
    scene.view_settings.exposure = 2
    assert_array_equal(pixels_of(sprite(pixels=image)), art())


def test_a_16_bit_file_keeps_its_colours(tmp_path):
    grey = np.arange(256, dtype=np.uint16).reshape(16, 16)
    Image.fromarray(grey * 257).save(path := tmp_path / "deep.png")
    image = bpy.data.images.load(str(path))
    assert image.is_float
    assert_array_equal(pixels_of(sprite(pixels=image))[..., 1], grey)


@pytest.mark.parametrize("is_float", [False, True])
def test_a_generated_image(is_float):
    image = bpy.data.images.new("Generated", 4, 2, alpha=True, float_buffer=is_float)
    image.generated_color = (1, 0.4, 0.2, 1)
    assert_allclose(pixels_of(sprite(pixels=image))[1, 3], (255, 102, 51, 255), atol=0)


def test_a_float_image_is_linear_and_premultiplied():
    image = bpy.data.images.new("Float", 1, 1, alpha=True, float_buffer=True)
    image.pixels = (0.6, 0.6 * 0.21586, 0, 0.6)
    assert pixels_of(sprite(pixels=image)).tolist() == [[[255, 128, 0, 153]]]


def test_a_plain_colour():
    nodes = Nodes()
    nodes.principled.inputs["Base Color"].default_value = (1, 0.21586, 0, 1)
    assert_array_equal(pixels_of(nodes.plane), np.tile([255, 128, 0, 255], (100, 100, 1)))
    assert_array_equal(pixels_of(standing_plane())[0, 0], [231, 231, 231, 255])


def test_uvs_crop_and_repeat():
    thing = sprite()
    set_uvs(thing, (0.25, 0.5), (0.75, 0.9))
    assert_array_equal(pixels_of(thing), art()[2:10, 10:30])
    assert_follows(thing)
    thing = sprite()
    thing.active_material.node_tree.nodes.active.extension = "REPEAT"
    set_uvs(thing, (-1, 0), (1, 1))
    assert_array_equal(pixels_of(thing), np.tile(art(), (1, 2, 1)))


def test_a_mapping_node_crops():
    nodes = Nodes()
    mapping = nodes.add("Mapping", nodes.add("TexCoord").outputs["UV"])
    mapping.inputs["Location"].default_value = (0.5, 0, 0)
    mapping.inputs["Scale"].default_value = (0.5, 0.5, 1)
    texture = nodes.add("TexImage", mapping.outputs[0], image=new_image("Picture", art()))
    found = nodes.show(nodes.add("Emission", texture.outputs[0]), sampled)
    assert_array_equal(found.art.cels[0].pixels, art()[10:, 20:])


def test_a_disc_keeps_its_outline():
    disc = primitive("circle", vertices=64, fill_type="TRIFAN")
    disc.data.materials.append(sprite(pixels=np.full((64, 64, 4), 255, np.uint8)).active_material)
    alpha = pixels_of(disc)[..., 3]
    radius = np.hypot(*(np.indices(alpha.shape) + 0.5 - len(alpha) / 2)) / (len(alpha) / 2)
    assert (alpha[radius < 0.98] == 255).all() and (alpha[radius > 1.01] == 0).all()


def test_a_missing_image_is_named(tmp_path):
    thing = sprite()
    image = thing.active_material.node_tree.nodes.active.image = bpy.data.images.new("Gone", 1, 1)
    image.source, image.filepath = "FILE", str(tmp_path / "gone.png")
    with pytest.raises(UserError, match=r'cannot read the image "Gone" from .*gone\.png'):
        sampled(thing)
    with pytest.raises(UserError, match="Gone"):
        only(thing, rotation_only=True)
    thing.xyangle.anim = 5
    assert only(thing).art.size == (40, 20)


def sequence_plane(folder):
    for number in (1, 2, 3):
        Image.fromarray(art(seed=number)).save(folder / f"fire2_{number:03}.png")
    thing = sprite(pixels=bpy.data.images.load(str(folder / "fire2_001.png")))
    node = thing.active_material.node_tree.nodes.active
    node.image.source, node.image_user.frame_duration = "SEQUENCE", 3
    return thing, node.image_user


def cels(found):
    numbers = {art(seed=number).tobytes(): number for number in (1, 2, 3)}
    return [(numbers[cel.pixels.tobytes()], cel.ticks) for cel in found.art.cels]


def test_a_sequence_is_an_action(tmp_path):
    timeline(5, fps=30)
    thing, user = sequence_plane(tmp_path)
    assert cels(only(thing)) == [(1, 2), (2, 2), (3, -1)]
    user.use_cyclic = True
    assert cels(only(thing, loop=True)) == [(1, 2), (2, 2), (3, 2), (1, 2), (2, 2)]
    for frame, visible in ((1, True), (2, False), (3, True)):
        key_visibility(thing, visible, frame)
    assert [cels(found) for found in sampled(thing).sprites] == [
        [(1, -1)],
        [(3, 2), (1, 2), (2, -1)],
    ]
    user.frame_offset = 1
    with pytest.raises(UserError, match=r"fire2_004\.png"):
        cels(sampled(thing).sprites[1])


def test_a_sequence_that_does_not_start_at_1(tmp_path):
    thing, user = sequence_plane(tmp_path)
    (tmp_path / "fire2_001.png").unlink()
    user.frame_offset, user.frame_duration = 1, 2
    thing.active_material.node_tree.nodes.active.image.filepath = str(tmp_path / "fire2_002.png")
    assert cels(only(thing)) == [(2, 1), (3, -1)]


@pytest.fixture
def character(tmp_path):
    (tmp_path / "c.sff").write_bytes(new_sff([NewSprite.from_pixels((1, 0), (7, 18), art())]))
    (tmp_path / "c.air").write_text(
        "[Begin Action 5]\n1,0,0,0,-1\n[Begin Action 6]\n1,0,0,0,-1,H\n"
    )
    (tmp_path / "c.def").write_text("[Info]\nname = c\n[Files]\nsprite = c.sff\nanim = c.air\n")
    return tmp_path / "c.def"


def test_a_characters_sprite_keeps_its_size_axis_and_anim():
    thing = sprite(axis=(7, 18), anim=5)
    for vertex in thing.data.vertices:
        vertex.co = 2 * vertex.co + type(vertex.co)((1, 0, 0))
    found = assert_follows(thing).sprites[0].art
    assert (found.size, found.axis, found.anim) == ((40, 20), (7, 18), 5)
    set_uvs(thing, (0, 0), (0.5, 1))
    assert only(thing).art.anim is None


def test_a_typed_anim_is_looked_up_in_the_character(scene, character):
    plane = standing_plane()
    scene.xyangle.character, plane.xyangle.anim = f'"{character}"', 6
    found = assert_follows(plane).sprites[0].art
    assert (found.size, found.axis, found.anim) == ((40, 20), (33, 18), 6)
    scene.xyangle.character = str(character.with_name("moved.def"))
    assert "moved.def" in str(sampled(plane).notes[0])


def test_a_sprite_of_another_character_is_copied(character):
    things = [sprite(axis=(7, 18), anim=6, flip=(True, False)), sprite(axis=(1, 1), anim=5)]
    job = read_job(bpy.context, objects=things)
    effect = exporting.finish(exporting.character_steps(bpy.context, job, character))
    assert [found.art.anim for found in effect.sprites] == [6, None]
    assert "action 5 is not the one" in str(effect.notes[0])
