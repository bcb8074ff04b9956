"""Short ways to do what tutorials have their readers do."""

import bpy
import numpy as np

from xyangle_addon.blender.examples.nodes import Nodes

UPRIGHT = (np.pi / 2, 0, 0)


def start(last=30, engine="CYCLES"):
    bpy.ops.xyangle.set_up_scene()
    scene = bpy.context.scene
    scene.frame_end = last
    scene.world = scene.world or bpy.data.worlds.new("World")
    eevee = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
    scene.render.engine = eevee if engine == "EEVEE" else engine
    scene.cycles.use_denoising = False
    scene.cycles.samples = scene.eevee.taa_render_samples = 8
    return scene


def key(owner, path, keys):
    for frame, value in keys.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)
    return owner


def add(kind, material=None, smooth=False, at=(1.2, 0, 1.2), **keywords):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(location=at, **keywords)
    if smooth:
        bpy.ops.object.shade_smooth()
    return wearing(bpy.context.object, material)


def wearing(thing, material):
    if material:
        thing.data.materials.append(material.material)
    return thing


def linked(name, data=None):
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def text(body, material, size=0.6):
    bpy.ops.object.text_add(location=(0.6, 0, 1.2), rotation=UPRIGHT)
    thing = bpy.context.object
    thing.data.body, thing.data.size = body, size
    return wearing(thing, material)


def sun(strength=3):
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0.2, -0.7))
    bpy.context.object.data.energy = strength
    return bpy.context.object


def tumble(thing, by=(2, 1, 3)):
    last, first = bpy.context.scene.frame_end, np.array(thing.rotation_euler)
    return key(thing, "rotation_euler", {1: first, last: first + by})


def image(pixels):
    """From floats (height, width, 4), bottom row first."""
    made = bpy.data.images.new("Picture", pixels.shape[1], pixels.shape[0], alpha=True)
    made.pixels.foreach_set(pixels.astype(np.float32).ravel())
    made.pack()
    return made


def soft_dot(size=32):
    radius = np.hypot(*(np.indices((size, size)) - (size - 1) / 2)) / (size / 2)
    return image(np.dstack([np.ones((size, size, 3)), (1 - radius).clip(0)]))


def geometry_nodes(thing):
    """Gives the tree's builder, its input and its output."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    thing.modifiers.new("Nodes", "NODES").node_group = tree
    nodes = Nodes(tree, "GeometryNode")
    return nodes, nodes.node("NodeGroupInput"), nodes.node("NodeGroupOutput")


def emitter(prototype, count=30, size=0.35, **settings):
    thing = add("ico_sphere", radius=0.05)
    system = thing.modifiers.new("Particles", "PARTICLE_SYSTEM").particle_system.settings
    system.count, system.frame_start, system.frame_end, system.lifetime = count, 1, 3, 26
    system.lifetime_random, system.normal_factor, system.factor_random = 0.5, 3, 1
    system.effector_weights.gravity, system.timestep = 0.2, 1 / 60
    system.render_type, system.instance_object, system.particle_size = "OBJECT", prototype, size
    for name, value in settings.items():
        setattr(system, name, value)
    thing.show_instancer_for_render = False
    return thing


def compositor(scene, make_node):
    """Puts the node that `make_node(tree)` gives between the render and the result."""
    if bpy.app.version >= (5, 0):
        tree = scene.compositing_node_group = bpy.data.node_groups.new(
            "Nodes", "CompositorNodeTree"
        )
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        source, result = tree.nodes.new("CompositorNodeRLayers"), tree.nodes.new("NodeGroupOutput")
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        source, result = tree.nodes["Render Layers"], tree.nodes["Composite"]
    node = make_node(tree)
    tree.links.new(source.outputs["Image"], node.inputs[0])
    tree.links.new(node.outputs[0], result.inputs[0])
    return node
