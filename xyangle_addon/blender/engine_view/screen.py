"""Drawing a clip's frames with the GPU.

The engines blend stored sRGB values and the viewport blends linear light, so a frame is drawn
off screen first and then copied.
"""

from typing import Any

import gpu
import numpy as np

from ...geometry.arrays import Floats
from ...preview.atlas import pack, triangles
from ...preview.clip import Box, Clip, Colour
from ..common.canvas import draw_arrays

_PROJECT = """
void main() {
  paint_here = paint;
  unfiltered = mod(corner.w, 2.0);
  dims_evenly = floor(corner.w / 2.0);
  vec2 place = (corner.xy - shown.xy) / (shown.zw - shown.xy) * 2.0 - 1.0;
  gl_Position = vec4(vec2(place.x, -place.y) * corner.z, 0.0, corner.z);
}"""

# Filtering by hand premultiplies each texel first, and does not depend on the sampler's defaults.
_PAINT = """
vec4 texel(ivec2 place) {
  vec4 stored = texelFetch(image, clamp(place, ivec2(0), textureSize(image, 0) - 1), 0);
  return vec4(stored.rgb * stored.a, stored.a);
}
void main() {
  vec2 place = paint_here.xy * vec2(textureSize(image, 0)) - 0.5;
  ivec2 first = ivec2(floor(place));
  vec2 part = place - floor(place);
  part = mix(part, step(0.5, part), unfiltered);
  vec4 upper = mix(texel(first), texel(first + ivec2(1, 0)), part.x);
  vec4 lower = mix(texel(first + ivec2(0, 1)), texel(first + ivec2(1, 1)), part.x);
  colour = mix(upper, lower, part.y);
  colour.a = mix(colour.a, step(0.5 / 255.0, colour.a), dims_evenly);
  colour *= paint_here.zzzw;
}"""

# Blender shows overlays through a plain gamma of 2.2, not the sRGB curve.
_COPY = """
void main() {
  vec3 stored = texelFetch(image, ivec2(paint_here.xy), 0).rgb;
  colour = vec4(pow(stored, vec3(2.2)), 1.0);
}"""


class GpuScreen:
    """Made and used only while a viewport draws, when there is a GPU context."""

    def __init__(self) -> None:
        self._paint, self._copy = _shader(_PAINT), _shader(_COPY)
        self._images: object = None
        self._drawn: object = None
        self._target: Any = None

    def draw(
        self,
        clip: Clip,
        tick: int,
        window: Box,
        background: Colour,
        place: tuple[int, int, int, int],
    ) -> None:
        """Shows `window` of the game's screen at x, y, width and height of the viewport."""
        x, y, width, height = place
        if self._images is not clip.images:
            self._load(clip)
        if self._target is None or (self._target.width, self._target.height) != (width, height):
            self._target = gpu.types.GPUOffScreen(width, height)
        wanted = (clip.frames[tick], window, background, width, height)
        if wanted != self._drawn:
            with self._target.bind():
                self._render(clip, tick, window, background)
            self._drawn = wanted

        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]) * (width, height)
        points, paint = np.ones((6, 4), np.float32), np.zeros((6, 4), np.float32)
        points[:, :2], paint[:, :2] = corners + np.array([x, y]), corners
        _, _, across, down = gpu.state.viewport_get()
        gpu.state.blend_set("ALPHA")
        _draw(self._copy, self._target.texture_color, (0, down, across, 0), points, paint)

    def _load(self, clip: Clip) -> None:
        self._images, self._atlas = clip.images, pack(clip.images, clip.unfiltered)
        height, width = self._atlas.pixels.shape[:2]
        values: Any = np.divide(self._atlas.pixels.reshape(-1), 255, dtype=np.float32)
        buffer = gpu.types.Buffer("FLOAT", len(values), values)
        self._texture = gpu.types.GPUTexture((width, height), format="RGBA8", data=buffer)

    def _render(self, clip: Clip, tick: int, window: Box, background: Colour) -> None:
        gpu.state.active_framebuffer_get().clear(
            color=[level / 255 for level in (*background, 255)]
        )
        for run in triangles(clip.frames[tick], self._atlas, clip.engine):
            gpu.state.blend_set("SUBTRACT" if run.subtract else "ALPHA_PREMULT")
            _draw(self._paint, self._texture, window, run.points, run.paint)


def _shader(fragment: str) -> Any:
    passed = gpu.types.GPUStageInterfaceInfo("xyangle_screen")
    passed.smooth("VEC4", "paint_here")
    passed.smooth("FLOAT", "unfiltered")
    passed.smooth("FLOAT", "dims_evenly")
    info = gpu.types.GPUShaderCreateInfo()
    info.push_constant("VEC4", "shown")
    info.sampler(0, "FLOAT_2D", "image")
    info.vertex_in(0, "VEC4", "corner")
    info.vertex_in(1, "VEC4", "paint")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "colour")
    info.vertex_source(_PROJECT)
    info.fragment_source(fragment)
    return gpu.shader.create_from_info(info)


def _draw(shader: Any, texture: Any, window: Box, points: Floats, paint: Floats) -> None:
    shader.bind()
    shader.uniform_float("shown", window)
    shader.uniform_sampler("image", texture)
    draw_arrays(shader, "TRIS", corner=points, paint=paint)
