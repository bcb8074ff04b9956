"""An export that renders changes nothing of the author's, and needs nothing of his set-up."""

import os
import subprocess
import sys
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest
from PIL import Image

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.read.meshes import mesh_digest
from xyangle_addon.blender.export.run import sample_steps

from .building import UPRIGHT, add, compositor, emitter, geometry_nodes, key, linked, start, sun
from .comparing import BOUND, export, worst_error
from .scenes import BLUE, RED

UNSAVED = {"rna_type", "session_uid", "original", "tag", "is_dirty", "has_data", "bindcode"}
UNSAVED |= {"tool_settings"}  # Reading all of it crashes Blender 4.3.
UNSAVED |= {"depsgraph", "point_caches", "particles", "preview", "execution_time", "dimensions"}
UNSAVED |= {"window_managers", "screens", "workspaces", "brushes", "use_nodes", "pixels", "all_ids"}


def whole_file():
    """Returns every value that can be reached from `bpy.data`, and the pixels of every image."""
    bpy.context.view_layer.update()
    values, seen, waiting = {}, set(), [("data", bpy.data)]
    for path, struct in waiting:
        if isinstance(struct, bpy.types.Mesh):  # Some of its older layers are not safe to read.
            values[path] = mesh_digest(struct)
            continue
        for field in struct.bl_rna.properties:
            if field.identifier in UNSAVED:
                continue
            value, name = getattr(struct, field.identifier), f"{path}.{field.identifier}"
            if field.type not in {"POINTER", "COLLECTION"}:
                is_array = getattr(field, "is_array", False)
                values[name] = np.array(value).tolist() if is_array else value
                continue
            members = [value] if field.type == "POINTER" else list(value)
            values[name] = [getattr(member, "name", None) for member in members]
            for place, member in enumerate(filter(None, members)):
                if (identity := (type(member), member.as_pointer())) not in seen:
                    seen.add(identity)
                    waiting.append((f"{name}[{place}]", member))
    return values | {image.name: (image.pixels[:], image.is_dirty) for image in bpy.data.images}


def painted_ball(folder):
    """Its image is a red file, which has been painted green and not saved."""
    Image.new("RGBA", (8, 8), (255, 0, 0, 255)).save(folder / "skin.png")
    image = bpy.data.images.load(str(folder / "skin.png"))
    image.pixels[:] = [0, 1, 0, 1] * 64
    material = Material()
    material.emit(material.node("TexImage", image=image))
    return add("uv_sphere", material, True, radius=0.2, segments=8, ring_count=6)


def file_output_in_a_group(folder):
    def make(tree):
        group = bpy.data.node_groups.new("Finish", "CompositorNodeTree")
        for side in ("INPUT", "OUTPUT"):
            group.interface.new_socket("Image", in_out=side, socket_type="NodeSocketColor")
        kinds = (
            "NodeGroupInput",
            "CompositorNodeGlare",
            "NodeGroupOutput",
            "CompositorNodeOutputFile",
        )
        given, glare, result, output = map(group.nodes.new, kinds)
        if bpy.app.version >= (5, 0):
            output.directory = str(folder)
            output.file_output_items.new("RGBA", "Image")
        else:
            output.base_path = str(folder)
        for source, target in ((given, glare), (glare, result), (glare, output)):
            group.links.new(source.outputs[0], target.inputs[0])
        node = tree.nodes.new("CompositorNodeGroup")
        node.node_tree = group
        return node

    compositor(bpy.context.scene, make)


@pytest.mark.parametrize(
    ("stops_at", "composites"), [(0.1, False), (0.25, False), (0.5, False), (2, False), (0.5, True)]
)
def test_the_whole_file_is_as_it_was_also_after_escape(scene, tmp_path, stops_at, composites):
    start(3)
    key(painted_ball(tmp_path), "scale", {1: (1, 1, 1), 3: (1, 2, 3)})
    sun()
    add("cone", Material(Base_Color=RED), at=(2, 0, 1), vertices=4, radius1=0.2, depth=0.3)
    linked("Bystander")
    if composites:
        file_output_in_a_group(tmp_path / "renders")
    scene.frame_set(2)
    before, shares = whole_file(), []
    steps = sample_steps(bpy.context, read_job(bpy.context, objects=scene.collection.objects[:]))
    for share in steps:
        shares.append(share)
        if share > stops_at:
            break
    steps.close()
    after = whole_file()
    assert shares == sorted(shares) and len(before) > 5000
    assert [name for name in before | after if before.get(name) != after.get(name)] == []
    assert not (tmp_path / "renders").exists()


def test_paint_that_is_not_saved_is_exported(tmp_path):
    start(1)
    painted_ball(tmp_path)
    pixels = export()[0].sprites[0].art.cels[0].pixels
    assert pixels[len(pixels) // 2, len(pixels) // 2].tolist() == [0, 255, 0, 255]


def test_multires_in_sculpt_mode_is_exported_and_kept():
    start(1)
    cube = add("cube", Material().emit(BLUE), True, size=0.5)
    cube.modifiers.new("Multires", "MULTIRES")
    for _ in range(2):
        bpy.ops.object.multires_subdivide(modifier="Multires")
    (wanted,), size = export()[0].sprites, cube.dimensions[:]
    bpy.ops.object.mode_set(mode="SCULPT")
    (found,) = export(uses_cache=False)[0].sprites
    assert bpy.context.mode == "SCULPT"
    assert np.array_equal(found.art.cels[0].pixels, wanted.art.cels[0].pixels)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert cube.dimensions[:] == size


def test_unbaked_particles_do_not_flicker_between_frames():
    start(10).render.fps = 24
    emitter(add("uv_sphere", Material().emit(BLUE), True, (-9, 0, 0)), 20, 0.03, frame_end=1)
    sprite = export()[0].sprites[0]
    areas = [cel.pixels[..., 3].sum() for cel in sprite.art.cels[4:]]
    assert len(areas) > 3 and max(areas) < 1.3 * min(areas)


def test_a_force_field_bends_hair():
    start(2)
    scalp = add("ico_sphere", Material().emit(RED), radius=0.3)
    hair = scalp.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    hair.type, hair.count, hair.hair_length, hair.radius_scale = "HAIR", 40, 0.5, 0.15
    bpy.ops.object.effector_add(type="WIND", rotation=(0, 1.57, 0))
    bpy.context.object.field.strength = 2
    assert worst_error(*export(), [0]) < BOUND


def test_two_node_modifiers_with_different_inputs():
    start(1)
    thing = add("uv_sphere", Material().emit(BLUE), True, radius=0.3)
    for kinds in (["Vector", "Int"], ["Float"]):
        nodes, given, output = geometry_nodes(thing)
        for kind in kinds:
            nodes.tree.interface.new_socket(kind, socket_type=f"NodeSocket{kind}")
        nodes.feed(output, given)
    assert worst_error(*export(), [0]) < BOUND


@pytest.mark.skipif(
    not os.environ.get("GALLERY"), reason="EEVEE is slow without a GPU: set GALLERY"
)
def test_with_the_cycles_add_on_turned_off():
    start(1, "EEVEE")
    sun()
    add("cone", Material(Base_Color=RED), vertices=4, radius1=0.4, depth=0.6)
    add("plane", Material().emit(BLUE, 2), at=(2.4, 0, 1), size=0.5, rotation=UPRIGHT)
    addon_utils.disable("cycles")
    try:
        assert worst_error(*export(), [0]) < BOUND
    finally:
        addon_utils.enable("cycles")


CONFIGURATION = """ocio_profile_version: 2
roles: {default: Linear, reference: Linear, scene_linear: Linear, rendering: Linear, data: Raw,
  color_picking: Gamma, texture_paint: Linear, default_byte: Gamma, default_float: Linear,
  default_sequencer: Gamma}
displays: {Monitor: [!<View> {name: Film, colorspace: Gamma}]}
colorspaces:
  - !<ColorSpace> {name: Linear}
  - !<ColorSpace> {name: Raw, isdata: true}
  - !<ColorSpace> {name: Gamma, to_scene_reference: !<ExponentTransform> {value: 2}}
"""


@pytest.mark.skipif(not bpy.app.binary_path, reason="It needs another Blender to be started.")
def test_with_a_colour_configuration_that_has_no_standard_view(tmp_path):
    (tmp_path / "config.ocio").write_text(CONFIGURATION)
    script = f"""
import sys; sys.path[:0] = [{str(Path(__file__).parents[3])!r}, *{sys.path!r}]
from tools.inside import enable_addon, start_empty_file
from tests.blender.gallery.test_safety import *
enable_addon(), start_empty_file(), start(1)
add("uv_sphere", Material().emit((0.25, 0, 0, 1)), True, radius=0.2)
add("uv_sphere", Material(), True, (2, 0, 1), radius=0.2).visible_diffuse = False
pixels = export()[0].sprites[0].art.cels[0].pixels
print("red", pixels[len(pixels) // 2, len(pixels) // 2, 0])
"""
    command = [bpy.app.binary_path, "-b", "--factory-startup", "--python-expr", script]
    environment = os.environ | {"OCIO": str(tmp_path / "config.ocio")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "red 128" in done.stdout or "red 127" in done.stdout, done.stdout + done.stderr


@pytest.mark.skipif(bpy.app.version < (5, 0), reason="These came with Blender 5.")
@pytest.mark.parametrize("setting", ["ACEScg", "Display P3", "Rec.2100-PQ"])
def test_the_working_space_and_the_display_leave_the_colours_alone(scene, setting):
    start(1)
    colour = (0.8, 0.2, 0.05, 1)
    add("uv_sphere", Material().emit(colour), True, radius=0.2)
    add("plane", Material().emit(colour), at=(2, 0, 1), size=0.3, rotation=UPRIGHT)
    if setting == "ACEScg":
        bpy.ops.wm.set_working_color_space(working_space=setting, convert_colors=True)
    else:
        scene.display_settings.display_device = setting
    effect, _ = export()
    assert ": Live." in " ".join(map(str, effect.forms))
    for pixels in (sprite.art.cels[0].pixels for sprite in effect.sprites):
        middle = pixels[len(pixels) // 2, len(pixels) // 2]
        assert np.abs(middle - np.array([231, 124, 63, 255])).max() <= 3
