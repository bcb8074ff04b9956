"""XYangle: 3D sprite effects for MUGEN 1.1 and Ikemen GO, animated in Blender."""


def register() -> None:
    from .blender import registration
    from .cli import main

    registration.register(command_line=main)


def unregister() -> None:
    from .blender import registration

    registration.unregister()
