"""What a render has that materials and the viewport do not tell: collections, an object's flags,
the scene's settings and render-only detail."""

import os

import bpy
import pytest

from xyangle_addon.blender.examples.nodes import Material
from xyangle_addon.blender.export.job import read_job
from xyangle_addon.blender.export.run import finish, sample_steps

from .building import UPRIGHT, add, emitter, geometry_nodes, key, linked, soft_dot, start, sun
from .comparing import BOUND, export, worst_error
from .scenes import BLUE, RED

CASES = []


def case(build):
    CASES.append(build)
    return build


def shelf(thing, *names):
    """Moves it into new collections, each inside the last. Gives the first in the view layer."""
    parent = bpy.context.scene.collection
    parent.objects.unlink(thing)
    for name in names:
        parent.children.link(parent := bpy.data.collections.new(name))
    parent.objects.link(thing)
    return bpy.context.view_layer.layer_collection.children[names[0]]


def cone(at=(1.2, 0, 1.2)):
    return add("cone", Material().emit(RED), at=at, vertices=5, radius1=0.4, depth=1)


def white_cube():
    return add("cube", Material(Base_Color=(0.8, 0.8, 0.8, 1)), size=0.7, rotation=(0.3, 0, 0.6))


def dim_card():
    return add("plane", Material().emit((0.05, 0.1, 0.3, 1)), size=1, rotation=UPRIGHT)


def in_front(material=None):
    return add("cube", material, at=(1.5, -0.9, 1.2), size=0.6)


@case
def the_original_of_particles_in_an_excluded_collection():
    original = cone((-1, 0, 1))
    emitter(original, 1, 1, frame_end=1)
    shelf(original, "Assets").exclude = True


@case
def a_collection_disabled_in_renders():
    cone()
    shelf(cone((-1, 0, 1)), "Old", "Older").collection.hide_render = True


@case
def a_lamp_in_such_a_collection():
    white_cube(), sun(1)
    shelf(sun(8), "Old", "Lamps").collection.hide_render = True


@case
def a_holdout_object():
    cone()
    in_front().is_holdout = True


@case
def a_holdout_shader():
    material = Material()
    cone(), in_front(material.show(material.node("Holdout")))


@case
def a_holdout_collection():
    cone()
    shelf(in_front(), "Masks").holdout = True


@case
def an_indirect_only_collection():
    white_cube(), sun()
    shelf(add("plane", at=(1.2, -0.3, 1.9), size=3), "Roof").indirect_only = True


@case
def keyed_camera_visibility():
    cone()
    key(cone((-1, 0, 1)), "visible_camera", {1: False, 2: True})


@case
def a_live_solid_in_the_light_of_another():
    white_cube(), sun(0.3)
    add("plane", Material().emit(RED, 15), at=(0.4, -0.6, 1.2), size=0.5, rotation=(1.57, 0, -1))


@case
def film_exposure():
    dim_card()
    bpy.context.scene.cycles.film_exposure = 2.5


@case
def keyed_exposure():
    dim_card()
    key(bpy.context.scene.view_settings, "exposure", {1: 0, 3: 3})


@case
def a_material_override():
    cone()
    bpy.context.view_layer.material_override = Material().emit(BLUE).material


@case
def a_modifier_only_for_renders():
    array = cone((0, 0, 1)).modifiers.new("Array", "ARRAY")
    array.relative_offset_displace, array.show_viewport = (2, 0, 0), False


@case
def nodes_that_ask_whether_it_is_the_viewport():
    nodes, given, output = geometry_nodes(cone())
    larger = nodes.node("Transform", given, Scale=(2, 2, 2))
    switch = nodes.node("Switch", nodes.node("IsViewport"), larger, given, input_type="GEOMETRY")
    nodes.feed(output, switch)


@case
def a_curves_render_resolution():
    bpy.ops.curve.primitive_bezier_circle_add(location=(1, 0, 1), rotation=UPRIGHT, radius=0.6)
    curve = bpy.context.object.data
    curve.materials.append(Material().emit(RED).material)
    curve.dimensions, curve.fill_mode = "2D", "BOTH"
    curve.resolution_u, curve.render_resolution_u = 1, 12


@case
def simplify():
    cone().modifiers.new("Smooth", "SUBSURF")
    render = bpy.context.scene.render
    render.use_simplify, render.simplify_subdivision = True, 0


@case
def particles_that_the_viewport_shows_as_dots():
    emitter(cone((9, 0, 0)), 1, 1, frame_end=1, display_method="DOT")


def instanced(*things):
    kit = bpy.data.collections.new("Kit")
    for thing in things:
        bpy.context.scene.collection.objects.unlink(thing)
        kit.objects.link(thing)
    empty = linked("Copy")
    empty.instance_type, empty.instance_collection = "COLLECTION", kit


@case
def an_instance_that_the_viewport_hides():
    shy = cone((-1, 0, 1))
    instanced(cone(), shy)
    shy.hide_viewport = True


@case
def an_instanced_lamp():
    white_cube()
    instanced(sun())


@case
def points_that_are_not_at_the_origin():
    thing = key(cone(), "rotation_euler", {1: (0, 0, 0), 3: (1, 2, 0)})
    nodes, given, output = geometry_nodes(thing)
    points = nodes.node("MeshToPoints", given, Radius=0.1)
    nodes.feed(output, nodes.node("SetMaterial", points, Material=Material().emit(RED).material))


@case
def a_modifier_keyed_only_for_renders():
    key(cone().modifiers.new("Array", "ARRAY"), "show_render", {1: False, 2: True})


@case
def keys_on_a_lamps_nodes():
    white_cube()
    lamp = sun(1).data
    if bpy.app.version < (5, 0):
        lamp.use_nodes = True
    key(lamp.node_tree.nodes["Emission"].inputs[1], "default_value", {1: 1, 2: 3, 3: 1})
    bpy.context.scene.frame_end = 12


@case
def metaballs_as_particles():
    bpy.ops.object.metaball_add(location=(9, 0, 0), radius=0.5)
    ball = bpy.context.object
    ball.data.materials.append(Material().emit(BLUE).material)
    ball.data.resolution = ball.data.render_resolution = 0.1
    # Born on the cache's first frame, particles are a frame further on until anything resets it.
    emitter(ball, 4, 1, frame_end=1.5, frame_start=1.5)


def dot_card(opacity):
    """`opacity` gives a node or socket, from the material and its image's alpha."""
    material = Material()
    texture = material.node("TexImage", image=soft_dot(64))
    material.emit(texture, 1, opacity(material, texture.outputs["Alpha"]))
    add("plane", material, size=1.2, rotation=UPRIGHT)


@case
def an_image_that_dissolves_in():
    dot_card(lambda nodes, alpha: nodes.node("Math", alpha, {1: 1, 3: 0}, operation="GREATER_THAN"))


@case
def an_image_with_a_stronger_alpha():
    dot_card(lambda nodes, alpha: nodes.times(alpha, 3))


@case
def two_emissions_added():
    material = Material()
    glows = [material.node("Emission", (0.2, 0.1, 0.05, 1)) for _ in range(2)]
    add("plane", material.show(material.node("AddShader", *glows)), size=1, rotation=UPRIGHT)


@case
def workbench():
    if not os.environ.get("GALLERY"):
        pytest.skip("needs OpenGL: set GALLERY")
    cone()
    bpy.context.scene.render.engine = "BLENDER_WORKBENCH"


@pytest.mark.parametrize("build", CASES)
def test_the_game_shows_what_blender_renders(build):
    start(3)
    build()
    effect, options = export()
    assert worst_error(effect, options, [1]) < BOUND


def test_an_effect_whose_whole_collection_is_switched_off_is_still_exported():
    start(1)
    entry = shelf(cone(), "Effect", "Parts")
    entry.exclude = entry.collection.hide_render = True
    job = read_job(bpy.context, collection=entry.collection)
    assert str(finish(sample_steps(bpy.context, job)).forms[0]).startswith('"Cone": Live.')


def test_a_holdout_leaves_alone_what_it_does_not_hide():
    start(1)
    cone((-1, 0, 1))
    mask = in_front()
    shelf(mask, "Masks").holdout = True
    cone()
    forms = [str(line).partition(". ")[0] for line in export()[0].forms]
    assert forms == ['"Cone": Live', '"Cone.001": Frames, since a holdout hides a part of it']
    assert not mask.is_holdout


def test_the_viewports_share_of_particles_changes_nothing_and_is_put_back():
    start(3)
    settings = emitter(cone((9, 0, 0)), 4, frame_end=1).particle_systems[0].settings
    results = []
    for share in (100, 25):
        settings.display_percentage = share
        results.append([sprite.art.size for sprite in export()[0].sprites])
        assert settings.display_percentage == share
    assert results[0] == results[1]


def test_an_image_that_only_fades_keeps_its_own_pixels():
    start(3)
    dot_card(lambda nodes, alpha: nodes.times(alpha, {1: 0, 3: 1}))
    (sprite,) = export()[0].sprites
    assert sprite.art.size == (64, 64) and sprite.opacity.tolist() == pytest.approx([0, 0.5, 1])


def test_an_eevee_scene_shows_the_output_that_is_for_eevee():
    start(1, "EEVEE")
    material = Material().emit((1, 0, 0, 1), 2)
    material.output.target = "EEVEE"
    material.node("OutputMaterial", material.node("Emission", BLUE), target="CYCLES")
    add("plane", material, rotation=UPRIGHT)
    (sprite,) = export()[0].sprites
    assert sprite.art.cels[0].pixels[9, 9].tolist() == [255, 0, 0, 255]
    assert material.output.target == "EEVEE"


def test_the_viewport_is_itself_again_afterwards():
    start(1)
    nodes_that_ask_whether_it_is_the_viewport()
    bpy.context.view_layer.update()
    before = bpy.context.object.dimensions[:]
    export()
    assert bpy.context.object.dimensions[:] == before
