"""A character's action as a plane."""

from bpy.types import Collection, Object

from ...effect.model import Blend
from ...messages import UserError
from ...mugen.character import Character
from .planes import new_plane

BLENDS = {"": Blend.NORMAL, "add": Blend.ADD, "sub": Blend.SUBTRACT}


def action_plane(
    character: Character, anim: int, collection: Collection, pixels_per_unit: float
) -> Object:
    """Makes a plane that shows the first frame as the game does for an Explod at the axis."""
    found = character.first_frame(anim)
    if found is None:
        raise UserError(
            '"{path}" has no action {anim} that shows a sprite. Choose another action.',
            path=character.definition.path.name,
            anim=anim,
        )
    frame, sprite = found
    return new_plane(
        f"Anim {anim}",
        character.pixels(frame.key),
        collection,
        pixels_per_unit,
        axis=sprite.axis,
        anim=anim,
        blend=BLENDS[frame.blend],
        flip=(frame.flip_x, frame.flip_y),
        offset=frame.offset,
    )
