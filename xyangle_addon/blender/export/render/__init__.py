"""Asking Blender for pictures, in a scene of our own, and keeping them for the next export."""
