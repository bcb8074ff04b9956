import bpy
import pytest
from PIL import Image

from ...small_character import picture, write_character


@pytest.fixture
def character(tmp_path):
    """The DEF of a character that is chosen already."""
    definition = write_character(tmp_path / "chars" / "ボクサー")
    bpy.ops.xyangle.choose_character(filepath=str(definition))
    return definition


@pytest.fixture
def image_file(tmp_path):
    path = tmp_path / "card.png"
    Image.fromarray(picture(60, 40, (0, 255, 0))).save(path)
    return path


@pytest.fixture
def card(scene, image_file):
    """A set-up scene with one sprite, which turns 90 degrees about Z over its 60 frames."""
    bpy.ops.xyangle.set_up_scene()
    bpy.ops.xyangle.add_images(filepath=str(image_file))
    card = bpy.context.object
    for frame, turn in ((1, 0), (60, 1.5707963)):
        card.rotation_euler.z = turn
        card.keyframe_insert("rotation_euler", frame=frame)
    return card
