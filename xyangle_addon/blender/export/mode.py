"""How much of the scene an export needs."""

from enum import Enum, auto

from ...export.options import Format, Options


class Mode(Enum):
    ANGLES = auto()
    """CSV: a row for every chosen object or bone, and nothing of its looks."""
    ROTATION = auto()
    """Rotation Only: one Explod for each object or bone."""
    CODE = auto()
    """One Explod for each rectangle. Its sprites are the author's to make."""
    PICTURES = auto()
    """Whatever Blender renders, as Live faces or as Frames."""

    @classmethod
    def of(cls, options: Options, carries_pictures: bool) -> "Mode":
        if options.format is Format.CSV:
            return cls.ANGLES
        if options.rotation_only:
            return cls.ROTATION
        return cls.PICTURES if carries_pictures else cls.CODE

    @property
    def one_sprite_each(self) -> bool:
        return self in (Mode.ANGLES, Mode.ROTATION)
