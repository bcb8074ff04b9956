"""XYangle: 3D sprite effects for MUGEN 1.1 and Ikemen GO, animated in Blender."""


def register() -> None:
    from .blender import registration

    registration.register()


def unregister() -> None:
    from .blender import registration

    registration.unregister()
