"""Why an object cannot be Live. Each reads on from "Frames, since"."""

from enum import Enum

from ...messages import Message


class Obstacle(Enum):
    ASKED = Message("its Form is set to Frames")
    SCENE_EFFECTS = Message("the scene uses the compositor, motion blur or Freestyle")
    OVERRIDE = Message("the view layer has a Material Override")
    WORKBENCH = Message("the scene renders with Workbench")
    KEYED_TONES = Message("the scene's Color Management has keys")
    MASKED = Message("a holdout hides a part of it")
    NO_FACES = Message("it is a volume, hair, points or Grease Pencil")
    SMOOTH = Message("it is smooth")
    DENSE = Message("it has too many faces")
    DEFORMS = Message("it changes shape")
    RENDER_MODIFIERS = Message("its modifiers give another shape in renders")
    SHEARED = Message("it is sheared or bent")
    VIEW = Message("its material depends on where it is, or on where it is seen from")
    CHANGING_SOLID = Message("its pictures change on several faces")
    LIGHTING = Message("its lighting is more than a shade for each face")
    TANGLED = Message("its faces cross others, and have no draw order")
    PASSES_THROUGH = Message("it passes through something that is Frames")
    BUDGET = Message("it would take too many Explods")
    MISMATCH = Message("Live would not look as Blender renders it")
