"""From a Blender scene to an Effect."""
