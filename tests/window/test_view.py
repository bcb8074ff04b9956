import numpy as np
import pytest
from PIL import Image

SCENE = """
    import numpy as np
    from xyangle_addon.blender.scene.planes import new_plane
    from xyangle_addon.blender.engine_view.inset import inset
    from xyangle_addon.blender.engine_view.view import open_view
    from xyangle_addon.effect.model import Blend

    scene, view = bpy.context.scene, bpy.context.window_manager.xyangle_view
    scene.render.fps, scene.frame_end = 60, 10
    rows, columns = np.indices((60, 90))
    art = np.dstack([rows * 4, columns * 2, (rows // 10 + columns // 10) % 2 * 255, 255 - rows])
    for index, blend in enumerate([*Blend, Blend.NORMAL]):
        card = new_plane("Card", art.astype(np.uint8), scene.collection, 50, blend=blend)
        card.location, card.color[3] = (index * 0.7 - 1, 1 - index, 1.4), 1 - index % 2 / 3
        for frame in (1, 10):
            card.rotation_euler = (0.1 * index, 0.05 * frame, 0.1 * frame)
            card.keyframe_insert("rotation_euler", frame=frame)
        card.select_set(True)
    bpy.context.view_layer.objects.active = card
    view.background, view.size = (0.4, 0.5, 0.6), 0.7
"""


def engine_view(window):
    while window.run("open_view().progress is not None"):
        pass
    x, y, width, height = window.run("inset.place(bpy.context, open_view())")
    viewport = window.screenshot("WINDOW").convert("RGB")
    top = viewport.height - y - height
    return np.array(viewport.crop((x, top, x + width, top + height)), int)


def rasterised(window, tick, like, path):
    window.run(
        """
        from PIL import Image
        from xyangle_addon.preview.raster import Rasteriser

        drawer = Rasteriser(open_view().clip, None, size, view.background_levels())
        Image.fromarray(drawer.render(tick)).save(path)
        """,
        tick=tick,
        size=like.shape[1::-1],
        path=path,
    )
    return np.array(Image.open(path), int)


def test_the_engine_view_follows_the_timeline_and_draws_as_the_rasteriser(window, tmp_path):
    window.run(SCENE)
    window.run("bpy.ops.xyangle.engine_view(); view.show_curves = True")
    for frame in (2, 9):
        window.run("scene.frame_set(frame)", frame=frame)
        shown = engine_view(window)
        wanted = rasterised(window, frame - 1, shown, tmp_path / "wanted.png")
        covered = (wanted != wanted[0, 0]).any(axis=2).sum()
        assert covered > 10_000
        assert (np.abs(shown - wanted).max(axis=2) > 6).sum() < covered / 200
    assert not window.run("open_view().watcher.is_stale")


def test_the_engine_view_shows_how_mugen_dims_round_a_shaded_sprite(window, tmp_path):
    window.run(SCENE)
    window.run("bpy.ops.xyangle.engine_view()")
    engine_view(window)
    window.run("open_view().clip.frames[4].factors[:] = (0.5, 0.2); scene.frame_set(5)")
    shown = engine_view(window)
    wanted = rasterised(window, 4, shown, tmp_path / "wanted.png")
    covered = (wanted != wanted[0, 0]).any(axis=2).sum()
    assert (np.abs(shown - wanted).max(axis=2) > 6).sum() < covered / 200


def test_turning_round_replays_by_itself(window):
    window.run(SCENE)
    window.run("bpy.ops.xyangle.engine_view()")
    right = engine_view(window)
    window.run("view.facing = 'LEFT'")
    left = engine_view(window)
    window.run("view.facing = 'RIGHT'")
    assert np.abs(left[:, ::-1] - right).mean() < 0.2 < np.abs(left - right).mean()


def test_keying_angles_keeps_every_unkeyed_pose(window):
    window.run(SCENE)
    window.run("""
        other = bpy.data.objects["Card"]
        card.keyframe_insert("location")
        hooks = len(bpy.app.handlers.frame_change_pre)
    """)
    window.run("card.location.x = other.rotation_euler.x = 3")
    window.run("bpy.ops.xyangle.key_angles(system='YXY')")
    for _ in range(20):
        if window.run("len(bpy.app.handlers.frame_change_pre) == hooks"):
            break
    else:
        pytest.fail("a handler is left")
    assert window.run("card.matrix_world[0][3], other.rotation_euler.x") == [3, 3]


def test_the_rings_mark_gimbal_lock(window):
    def orange():
        red, green, blue = np.array(window.screenshot("WINDOW").convert("RGB"), int).T
        return ((red > 240) & (abs(green - 166) < 8) & (abs(blue - 38) < 12)).sum()

    window.run("""
        bpy.ops.object.empty_add()
        bpy.context.object.select_set(False)
        rings = bpy.context.window_manager.xyangle_rings
        rings.system, rings.show_rings = "XYZ", True
    """)
    assert orange() < 10
    window.run("bpy.context.scene.xyangle_angles.yangle = 88")
    assert orange() > 300
    window.run("rings.show_rings = False")
    assert orange() < 10


def test_pressing_play_is_no_edit_but_moving_a_sprite_refreshes_the_view(window):
    window.run(SCENE)
    window.run("sprite = bpy.context.selected_objects[0]; sprite.keyframe_insert('color')")
    window.run("from xyangle_addon.blender.engine_view import refreshing")
    window.run("refreshing.QUICK_SECONDS = 60")
    window.run("bpy.ops.xyangle.engine_view(); opened = open_view()")
    engine_view(window)
    for _ in ("play", "stop"):
        window.run("bpy.ops.screen.animation_play()")
        window.run("None")
    assert window.run("open_view() is opened and not opened.watcher.is_stale")
    window.run("sprite.delta_location.x += 1")
    assert any(window.run("open_view() is not opened") for _ in range(50))
    moved = "open_view().effect.sprites[0].position - opened.effect.sprites[0].position"
    assert window.run(f"({moved})[0]") == pytest.approx([50, 0, 0], abs=0.01)
