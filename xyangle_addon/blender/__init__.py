"""Everything that needs Blender."""
