import bpy
import pytest

from ..sampling.scenes import key_visibility, primitive


@pytest.mark.parametrize("where", ["view layer", "scene"])
def test_an_export_keeps_the_selection_elsewhere(scene, card, where):
    for frame, visible in ((30, False), (1, True)):
        key_visibility(card, visible, frame)
    heavy = primitive("ico_sphere")
    heavy.modifiers.new("Wave", "WAVE")
    if where == "scene":
        other = bpy.data.scenes.new("Other")
        for thing in (card, heavy):
            other.collection.objects.link(thing)
        layer = other.view_layers[0]
    else:
        layer = scene.view_layers.new("Other")
    layer.update()
    for thing in (card, heavy):
        thing.select_set(True, view_layer=layer)
    bpy.ops.xyangle.export_text()
    assert set(layer.objects.selected) == {card, heavy}
