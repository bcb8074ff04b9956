"""The camera and markers that show the game's screen. No export ever includes them."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object, Scene
from mathutils import Matrix

from ...geometry.arrays import Floats
from ...geometry.projection import ORTHOGRAPHIC
from ...messages import UserError
from ...mugen.character import Character
from ...mugen.definition import Definition, first_section
from ...mugen.text import leading_decimal, read_text, sections
from ...preview.playback import PlaybackSetup
from ..common.animation import animated_paths
from ..settings import GUIDE, scene_settings
from ..settings.options import read_options
from .action_planes import action_plane
from .content import is_timed, may_travel

COLLECTION = "XYangle Guides"
CAMERA, SCREEN, GROUND, AXIS, STANDING = "camera", "screen", "ground", "axis", "standing"
GAME = "game"
"""The parent of all other guides. Its matrix says where the game lies in the scene."""
_LENS = "xyangle_lens"
STANDING_ACTION = 0
SENSOR_WIDTH = 36
BEHIND = 0.1
"""How many pixels behind z = 0 the character stands, so that sprites there cover it."""


def find(scene: Scene, role: str) -> Object | None:
    return next(iter(find_all(scene, role)), None)


def find_all(scene: Scene, role: str) -> list[Object]:
    guides = _collection(scene)
    return [item for item in guides.objects if item.get(GUIDE) == role] if guides else []


def is_guest(scene: Scene) -> bool:
    """Says whether the game was placed in a scene that was made for another camera."""
    return bool(find(scene, GAME)) and not (scene.camera and scene.camera.get(GUIDE))


def has_animation(scene: Scene) -> bool:
    """Of the author's own, which a change of the frame rate or the range would upset."""
    return any(is_timed(obj) and not obj.get(GUIDE) for obj in scene.objects)


def set_up(scene: Scene) -> None:
    """Makes the guides that are missing, and keeps the others."""
    _game(scene)
    ensure(scene, CAMERA, "Game Camera", bpy.data.cameras.new)
    ensure(scene, SCREEN, "Screen", bpy.data.meshes.new)
    ensure(scene, GROUND, "Ground", bpy.data.meshes.new)
    player_axis(scene)
    follow_settings(scene)


def game_matrix(scene: Scene) -> Matrix:
    game = find(scene, GAME)
    if game is None:
        return Matrix()
    # A world matrix is out of date while the guides are disabled.
    return (game.matrix_world if game.parent or game.constraints else game.matrix_basis).copy()


def placement(scene: Scene) -> Floats:
    """Returns where the game lies in the scene (4, 4), if the game can lie like that."""
    matrix = np.array(game_matrix(scene))
    axes, volume = matrix[:3, :3], np.linalg.det(matrix)
    is_even = volume > 0 and abs(axes.T @ axes / volume ** (2 / 3) - np.eye(3)).max() < 1e-3
    if not is_even or "scale" in animated_paths(find(scene, GAME)):
        raise UserError(
            'The guide "Game" must have one positive scale on all three axes, with no keys. '
            "Clear its scale, or press Fit."
        )
    return matrix


def travelling_game(scene: Scene) -> Object | None:
    """Returns the guide if it may move on the timeline, as it does with an animated camera."""
    return game if may_travel(game := find(scene, GAME)) else None


def move_game(scene: Scene, matrix: Floats, leader: Object | None = None) -> None:
    game = _game(scene)
    game.animation_data_clear()
    game.constraints.clear()
    game.parent, game.matrix_basis = leader, Matrix(matrix.tolist())
    game.matrix_parent_inverse = leader.matrix_world.inverted_safe() if leader else Matrix()
    for layer in scene.view_layers:
        layer.update()


def lens_of(scene: Scene) -> float:
    """Returns the focal length of the artist's lens in screen widths, or 0 for the engine's."""
    game = find(scene, GAME)
    return max(float(game.get(_LENS, 0)), 0) if game else 0


def set_lens(scene: Scene, focal_length: float | None) -> bool:
    """Only a game whose screen is the artist's frame has one. Says whether it had one before."""
    game = _game(scene)
    had_one = game.pop(_LENS, None) is not None
    if focal_length is not None:
        game[_LENS] = focal_length
    return had_one


def _game(scene: Scene) -> Object:
    game = ensure(scene, GAME, "Game", lambda _name: None)
    game.empty_display_type, game.hide_select, game.show_in_front = "SPHERE", False, True
    for guide in scene.objects:
        if guide.get(GUIDE) and guide.parent is None and guide != game:
            guide.parent = game
    return game


def player_axis(scene: Scene) -> Object:
    return ensure(scene, AXIS, "Player Axis", lambda _name: None)


def ensure(scene: Scene, role: str, name: str, make_data: Callable[[str], Any]) -> Object:
    if (guide := find(scene, role)) is None:
        guide = bpy.data.objects.new(name, make_data(name))
        own_collection(scene).objects.link(guide)
        mark(guide, role)
    return guide


def follow_settings(scene: Scene) -> None:
    options, per_unit = read_options(scene), scene_settings(scene).pixels_per_unit
    screen = options.screen
    x, y = (v / screen.pixels_per_local / per_unit for v in PlaybackSetup().axis(screen))
    width, height = screen.local_width / per_unit, screen.local_height / per_unit
    left, right, top, bottom = -x, width - x, y, y - height

    if camera := find(scene, CAMERA):
        centre = (left + right) / 2, (top + bottom) / 2
        _aim(camera, centre, width, lens_of(scene) * width or options.focal_length / per_unit)
    if camera and camera == scene.camera:
        render = scene.render
        render.resolution_x, render.resolution_y = screen.size
        render.resolution_percentage = 100
        render.pixel_aspect_x = render.pixel_aspect_y = 1
    if outline := find(scene, SCREEN):
        _trace(outline, [(left, top), (right, top), (right, bottom), (left, bottom)])
    if ground := find(scene, GROUND):
        _trace(ground, [(left, 0), (right, 0)])
    for marker in (*find_all(scene, AXIS), *find_all(scene, GAME)):
        marker.empty_display_size = width / 60
    if standing := find(scene, STANDING):
        standing.scale = [1 / per_unit] * 3
        standing.location.y = BEHIND / per_unit


def show_character(scene: Scene, character: Character | None) -> None:
    """Puts its standing sprite at the axis, in place of any other character's."""
    if old := find(scene, STANDING):
        delete_with_picture(old)
    if character is None:
        return
    across, up = _size_scale(character.definition)
    # Its mesh is in pixels, so that the object's scale can follow the settings.
    plane = action_plane(character, STANDING_ACTION, own_collection(scene), pixels_per_unit=1)
    mesh: Any = plane.data
    mesh.transform(plane.matrix_basis)
    mesh.transform(Matrix.Diagonal((across, 1, up, 1)))
    plane.matrix_basis.identity()
    plane.name = "Character"
    mark_figure(plane, STANDING)
    follow_settings(scene)


def _size_scale(definition: Definition) -> list[float]:
    """High-resolution characters are drawn smaller than their sprites."""
    constants = definition.find("cns")
    size = first_section(sections(read_text(constants)), "size") if constants else None
    values = size.values() if size else {}
    return [leading_decimal(values.get(key, ""), 1.0) for key in ("xscale", "yscale")]


def _aim(camera: Object, centre: tuple[float, float], width: float, focal_length: float) -> None:
    lens: Any = camera.data
    flat = focal_length == ORTHOGRAPHIC
    distance = 4 * width if flat else focal_length
    camera.location = (centre[0], -distance, centre[1])
    camera.rotation_euler = (math.pi / 2, 0, 0)
    lens.type, lens.sensor_fit = "ORTHO" if flat else "PERSP", "HORIZONTAL"
    lens.ortho_scale = width
    lens.lens = SENSOR_WIDTH * distance / width
    lens.sensor_width = lens.lens * width / distance  # Blender has no lens shorter than 1 mm.
    lens.clip_start, lens.clip_end = distance / 100, distance * 100
    lens.display_size = width / 10


def _trace(guide: Object, points: list[tuple[float, float]]) -> None:
    mesh: Any = guide.data
    count = len(points)
    edges = [(index, (index + 1) % count) for index in range(count if count > 2 else 1)]
    mesh.clear_geometry()
    mesh.from_pydata([(x, 0, z) for x, z in points], edges, [])


def mark_figure(plane: Any, role: str) -> None:
    # Only this method writes depth, which lets sprites pass behind it.
    plane.data.materials[0].surface_render_method = "DITHERED"
    mark(plane, role)


def mark(guide: Any, role: str) -> None:
    guide.parent = guide.parent or find(guide.users_scene[0], GAME)
    guide[GUIDE] = role
    guide.hide_select = True
    guide.lineart.usage = "EXCLUDE"  # Or Line Art would draw the screen's outline.


def _collection(scene: Scene) -> Collection | None:
    return next((child for child in scene.collection.children_recursive if child.get(GUIDE)), None)


def own_collection(scene: Scene) -> Collection:
    guides = _collection(scene)
    if guides is None:
        guides = bpy.data.collections.new(COLLECTION)
        guides[GUIDE] = True
        scene.collection.children.link(guides)
    return guides


def delete_with_picture(plane: Any) -> None:
    materials = [slot.material for slot in plane.material_slots if slot.material]
    nodes = [node for material in materials for node in material.node_tree.nodes]
    parts = [plane.data, *materials, *filter(None, (getattr(n, "image", None) for n in nodes))]
    bpy.data.objects.remove(plane)
    for part in parts:
        if not part.users:
            bpy.data.batch_remove([part])
