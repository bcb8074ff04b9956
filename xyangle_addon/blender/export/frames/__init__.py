"""Objects that Blender renders on each frame, as flat pictures that code moves."""
