"""Getting the XYangle tab on screen."""

# Software OpenGL takes seconds over each redraw of a shaded view.
PLAIN_VIEW = """
    bpy.context.preferences.system.viewport_aa = "OFF"
    bpy.context.space_data.shading.type = "WIREFRAME"
    bpy.context.space_data.overlay.show_overlays = bpy.context.space_data.show_gizmo = False
"""


def open_tab(window):
    window.run("bpy.context.space_data.show_region_ui = True")
    window.run("""
        sidebar = next(region for region in bpy.context.area.regions if region.type == "UI")
        sidebar.active_panel_category = "XYangle"
        sidebar.tag_redraw()
    """)


def use_japanese(window):
    window.run("""
        view = bpy.context.preferences.view
        view.language = "ja_JP"
        view.use_translate_interface = view.use_translate_tooltips = True
        view.use_translate_reports = True
        view.use_translate_new_dataname = False
    """)


def unfold_panels(window):
    """Call it before the tab is first drawn in this file: Blender has no way to open a panel."""
    window.run("""
        def descendants(base):
            return [base, *(cls for child in base.__subclasses__() for cls in descendants(child))]

        from xyangle_addon.blender.common.layout import Panel
        panels = [cls for cls in descendants(Panel) if cls.is_registered]
        panels.sort(key=lambda cls: hasattr(cls, "bl_parent_id"))
        for cls in reversed(panels):
            bpy.utils.unregister_class(cls)
        for cls in panels:
            cls.bl_options = set()
            bpy.utils.register_class(cls)
    """)


def set_up_scene(window):
    window.run(PLAIN_VIEW)
    window.run("""
        bpy.ops.xyangle.set_up_scene("INVOKE_DEFAULT", True)
        bpy.context.space_data.shading.type = "WIREFRAME"
    """)
    window.xdotool("mousemove", 500, 400)


def press(window, operator, **properties):
    """As its button does, with an undo step. A long job is still running afterwards."""
    return window.run(
        'getattr(bpy.ops.xyangle, operator)("INVOKE_DEFAULT", True, **properties)',
        operator=operator,
        properties=properties,
    )


def wait_for_jobs(window):
    while window.run("[job.name for job in bpy.context.window.modal_operators]"):
        pass
