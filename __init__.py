"""Blender's way in. With it beside the manifest, a clone or an archive is an extension too."""

if __package__:  # pytest also loads this file, as no package if the folder's name has a hyphen.
    from .xyangle_addon import register, unregister

    __all__ = ["register", "unregister"]
