"""What only a window has stays as it was through an export that renders."""

from PIL import Image

SCENE = """
scene = bpy.context.scene
scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = 'CYCLES', 1, False
bpy.ops.xyangle.set_up_scene()
scene.frame_end, scene.render.resolution_percentage = 2, 5
bpy.ops.mesh.primitive_uv_sphere_add(radius=0.3, location=(1, 0, 1), segments=8, ring_count=6)
bpy.ops.object.shade_smooth()
"""


def test_every_slot_of_the_render_result_is_kept(window, tmp_path):
    window.run(SCENE)
    window.run(f"""
scene = bpy.context.scene
for slot, size in enumerate((5, 10)):
    if slot:
        bpy.data.images['Render Result'].render_slots.active_index = slot
    scene.render.resolution_percentage = size
    bpy.ops.render.render()
result = bpy.data.images['Render Result']
result.render_slots.active_index = 0
bpy.ops.xyangle.export_folder(directory={str(tmp_path / "effect")!r})
for slot in (0, 1):
    result.render_slots.active_index = slot
    result.save_render({str(tmp_path)!r} + f'/slot{{slot}}.png')
""")
    assert list((tmp_path / "effect").glob("*.png"))
    assert [Image.open(tmp_path / f"slot{n}.png").size for n in (0, 1)] == [(64, 36), (128, 72)]
    assert window.run("[i.name for i in bpy.data.images]") == ["Render Result"]
