import bpy
import numpy as np
import pytest

from xyangle_addon.blender.ui.preferences import is_first_offer
from xyangle_addon.blender.ui.results import latest
from xyangle_addon.cli import main
from xyangle_addon.mugen.character import Character

from ...mugen.sff.samples import indices, pcx, sff1

ops = bpy.ops.xyangle


@pytest.fixture
def veteran(character, card):
    """An SFF 1, and a card that fades from clear to opaque."""
    character.with_suffix(".sff").write_bytes(sff1([((0, 0), (1, 2), pcx(indices()), False)]))
    (image,) = (n.image for n in card.active_material.node_tree.nodes if n.type == "TEX_IMAGE")
    pixels = np.ones((len(image.pixels) // 4, 4), np.float32)
    pixels[:, 3] = np.linspace(0, 1, len(pixels))
    image.pixels.foreach_set(pixels.ravel())
    return character


def test_the_conversion_is_offered_and_done_only_when_asked(scene, veteran):
    ops.export_to_character()
    sff = Character(veteran).sff
    assert (latest(scene).wants_sff2, sff.version, len(sff.sprites)) == (True, 1, 2)
    ops.export_to_character(convert_sff=True)
    sff = Character(veteran).sff
    assert (latest(scene).wants_sff2, sff.version, len(sff.sprites)) == (False, 2, 2)


def test_a_character_is_asked_about_once(veteran, tmp_path):
    asked = [is_first_offer(bpy.context, path) for path in (veteran, tmp_path / "b.def", veteran)]
    assert asked == [True, True, False]


def test_the_command_line_names_its_flags(scene, veteran, capsys):
    scene.xyangle.find_free_state, scene.xyangle.state = False, 5900
    command = ["export", "--into", str(veteran)]
    assert main(command) != 0
    assert "--find-free-state" in capsys.readouterr().err
    assert main([*command, "--find-free-state"]) == 0
    assert "--convert-sff" in capsys.readouterr().err
    assert main([*command, "--find-free-state", "--convert-sff"]) == 0
    assert Character(veteran).sff.version == 2


def test_a_character_with_zss_states_is_for_ikemen(scene, character):
    character.write_bytes(character.read_bytes().replace(b"boxer.cns", b"boxer.zss"))
    ops.choose_character(filepath=str(character))
    assert scene.xyangle.engine == "IKEMEN"
