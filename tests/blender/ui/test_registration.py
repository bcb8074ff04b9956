import addon_utils
import bpy

from tools.inside import enable_addon
from xyangle_addon.blender.settings.effect import screen_listeners
from xyangle_addon.japanese import all_texts

from ...test_japanese import needs_japanese

CHANGE_NO_DATA = {
    "clear_cache",
    *(
        "ask",
        "copy",
        "copy_snippet",
        "copy_starter",
        "copy_trigger",
        "export_folder",
        "try_it",
        "save_preset",
    ),
    *("remove_from_character", "engine_view", "close_engine_view", "save_movie"),
    *("pick_state", "copy_angles", "copy_keyframes", "save_keyframes", "export_collection"),
    "restore_backup",
}


def descendants(base):
    for cls in base.__subclasses__():
        yield cls
        yield from descendants(cls)


def registered(*bases):
    classes = {cls for base in bases for cls in descendants(base)}
    return [cls for cls in classes if cls.__module__.startswith("xyangle") and cls.is_registered]


def traces():
    """Everything of ours that Blender holds."""
    types = bpy.types
    lists = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
    lists += [m._dyn_ui_initialize() for m in (types.TOPBAR_MT_file_export, types.VIEW3D_MT_add)]
    functions = [f for held in lists if isinstance(held, list) for f in held]
    owners = (types.Scene, types.Object, types.Material, types.PoseBone, types.WindowManager)
    kinds = (types.Operator, types.Panel, types.Menu, types.PropertyGroup, types.FileHandler)
    return [
        *(function for function in functions if function.__module__.startswith("xyangle")),
        *(p.identifier for o in owners for p in o.bl_rna.properties if "xyangle" in p.identifier),
        *registered(*kinds, types.UIList, types.AddonPreferences),
        *screen_listeners,
    ]


def test_disabling_leaves_nothing_behind(card):
    count = len(traces())
    addon_utils.disable("xyangle_addon", default_set=True)
    try:
        assert traces() == []
    finally:
        enable_addon()
    assert len(traces()) == count > 50


def test_every_operator_that_changes_the_blend_can_be_undone():
    assert set(dir(bpy.ops.xyangle)) > CHANGE_NO_DATA
    names = set(dir(bpy.ops.xyangle)) - CHANGE_NO_DATA
    assert [name for name in names if "UNDO" not in getattr(bpy.ops.xyangle, name).bl_options] == []


def test_operators_are_named_as_blenders_are():
    for cls in registered(bpy.types.Operator):
        assert cls.__name__ == cls.bl_idname.replace("xyangle.", "XYANGLE_OT_")


def shown_texts(rna, skip=()):
    for prop in rna.properties:
        if prop.is_runtime and not prop.is_hidden and prop.identifier not in skip:
            yield from (prop.description, prop.name if prop.name != prop.identifier else "")
            for item in getattr(prop, "enum_items", ()):
                yield from (item.name, item.description)


def test_every_registered_text_has_japanese():
    """This finds the texts that are put together, which a search of the source cannot."""
    texts = [cls.bl_label for cls in registered(bpy.types.Panel, bpy.types.Menu)]
    for cls in registered(bpy.types.PropertyGroup, bpy.types.AddonPreferences):
        texts += shown_texts(cls.bl_rna)
    for name in dir(bpy.ops.xyangle):
        rna = getattr(bpy.ops.xyangle, name).get_rna_type()
        # Blender translates the properties of its own preset operator.
        texts += [rna.name, rna.description, *(shown_texts(rna) if name != "save_preset" else ())]
    assert len(texts) > 300
    missing = {text for text in texts if needs_japanese(text)} - all_texts().keys()
    assert not missing, "\n".join(sorted(missing))
