"""What each setting may be, for the panel and the command line alike."""

from typing import TypedDict

from ..mugen.engine import FVAR_COUNT, MAX_NUMBER


class Range(TypedDict):
    """The keys are those of a Blender property, which takes a range as `**RANGE`."""

    min: float
    max: float


NUMBER = Range(min=0, max=MAX_NUMBER)
"""Of a state, an action or an Explod."""
FRAME = Range(min=-1_048_574, max=1_048_574)
START_TIME = Range(min=0, max=1_000_000)
PIXELS_PER_UNIT = Range(min=0.001, max=100_000)
SCREEN_SIDE = Range(min=1, max=32_768)
FOCAL_LENGTH = Range(min=1, max=100_000)
POSITION = Range(min=-100_000, max=100_000)
DECIMALS = Range(min=0, max=6)
TOLERANCE = Range(min=0.01, max=100)
YXY_FVAR = Range(min=0, max=FVAR_COUNT - 6)
SPRITE_BUDGET = Range(min=0.1, max=1024)
SHARPNESS = Range(min=0, max=100)
FRAME_STEP = Range(min=0, max=60)
EXPLOD_BUDGET = Range(min=1, max=4096)
