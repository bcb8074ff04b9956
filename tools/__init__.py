"""What build.py does. None of it ships, and what runs outside Blender needs no package."""
