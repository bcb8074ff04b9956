"""Drawing a clip's frames with the GPU.

The engines blend stored sRGB values and the viewport blends linear light, so a frame is drawn
off screen first and then copied.
"""

from collections.abc import Sequence
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...geometry.arrays import Floats, Pixels
from ...preview.clip import Box, Clip, Colour, corner_depths

# Each vertex picks one column of `corners`: top left, top right, bottom right or bottom left.
_VERTEX = """
void main() {
  uv = vec2(pick.y + pick.z, pick.z + pick.w);
  gl_Position = corners * pick;
}"""

# Filtering by hand premultiplies each texel first, and does not depend on the sampler's defaults.
# `style` is the factor of the colour, that of the alpha, whether the image is not smoothed, and
# whether it dims evenly.
_PAINT = """
vec4 texel(ivec2 place) {
  vec4 stored = texelFetch(image, clamp(place, ivec2(0), textureSize(image, 0) - 1), 0);
  return vec4(stored.rgb * stored.a, stored.a);
}
void main() {
  vec2 place = uv * vec2(textureSize(image, 0)) - 0.5;
  ivec2 first = ivec2(floor(place));
  vec2 part = place - floor(place);
  part = mix(part, step(0.5, part), style.z);
  vec4 upper = mix(texel(first), texel(first + ivec2(1, 0)), part.x);
  vec4 lower = mix(texel(first + ivec2(0, 1)), texel(first + ivec2(1, 1)), part.x);
  colour = mix(upper, lower, part.y);
  colour.a = mix(colour.a, step(0.5 / 255.0, colour.a), style.w);
  colour *= style.xxxy;
}"""

# Blender shows overlays through a plain gamma of 2.2, not the sRGB curve.
_COPY = """
void main() {
  vec3 stored = texelFetch(image, ivec2(uv * vec2(textureSize(image, 0))), 0).rgb;
  colour = vec4(pow(stored, vec3(2.2)), 1.0);
}"""


class GpuScreen:
    """Draws ticks of a clip. Make and use it only while a viewport draws, with a GPU context."""

    def __init__(self) -> None:
        self._paint, self._copy = _shader(_PAINT), _shader(_COPY)
        picks = np.eye(4)[[0, 1, 2, 0, 2, 3]].tolist()
        self._quad = batch_for_shader(self._paint, "TRIS", {"pick": picks})
        self._images: Sequence[Pixels] = ()
        self._textures: dict[int, gpu.types.GPUTexture] = {}
        self._drawn: object = None
        self._target: Any = None

    def draw(
        self, clip: Clip, tick: int, window: Box, background: Colour, place: Sequence[int]
    ) -> None:
        """Shows `window` of the game's screen at x, y, width and height of the viewport."""
        x, y, width, height = place
        if [*map(id, self._images)] != [*map(id, clip.images)]:
            self._images, self._textures = clip.images, {}
        if self._target is None or (self._target.width, self._target.height) != (width, height):
            self._target = gpu.types.GPUOffScreen(width, height)
        wanted = (clip.frames[tick], window, background, width, height)
        if wanted != self._drawn:
            with self._target.bind():
                self._render(clip, tick, window, background)
            self._drawn = wanted

        corners = np.array([[0, 0], [width, 0], [width, height], [0, height]]) + np.array([x, y])
        _, _, across, down = gpu.state.viewport_get()
        matrix = _to_clip_space(corners, (0, down, across, 0))
        self._draw_quad(self._copy, self._target.texture_color, matrix, "ALPHA")

    def _render(self, clip: Clip, tick: int, window: Box, background: Colour) -> None:
        colour = [level / 255 for level in (*background, 255)]
        gpu.state.active_framebuffer_get().clear(color=colour)
        frame = clip.frames[tick]
        for matrix, image, (source, behind), evenly in zip(
            _to_clip_space(frame.corners, window),
            frame.images.tolist(),
            frame.factors.tolist(),
            frame.dims_evenly(clip.engine).tolist(),
            strict=True,
        ):
            if image not in self._textures:
                self._textures[image] = _texture(clip.images[image])
            style = abs(source), 1 - behind, image in clip.unfiltered, evenly
            self._paint.uniform_float("style", style)
            blend = "SUBTRACT" if source < 0 else "ALPHA_PREMULT"
            self._draw_quad(self._paint, self._textures[image], matrix, blend)

    def _draw_quad(self, shader: Any, texture: Any, matrix: Floats, blend: Any) -> None:
        gpu.state.blend_set(blend)
        shader.uniform_float("corners", matrix.ravel().tolist())
        shader.uniform_sampler("image", texture)
        self._quad.draw(shader)


def _to_clip_space(corners: Floats, window: Box) -> Floats:
    """Turns quads (..., 4, 2) into positions (..., 4, 4) whose depths give true perspective."""
    left, top, right, bottom = window
    x, y = corners[..., 0] - left, corners[..., 1] - top
    flat = [2 * x / (right - left) - 1, 1 - 2 * y / (bottom - top), 0 * x, np.ones_like(x)]
    return np.asarray(np.stack(flat, axis=-1) * corner_depths(corners)[..., None])


def _texture(pixels: Pixels) -> gpu.types.GPUTexture:
    values: Any = np.divide(pixels.reshape(-1), 255, dtype=np.float32)
    buffer = gpu.types.Buffer("FLOAT", len(values), values)
    return gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA8", data=buffer)


def _shader(fragment: str) -> Any:
    passed = gpu.types.GPUStageInterfaceInfo("xyangle_screen")
    passed.smooth("VEC2", "uv")
    info = gpu.types.GPUShaderCreateInfo()
    info.push_constant("MAT4", "corners")
    info.push_constant("VEC4", "style")
    info.sampler(0, "FLOAT_2D", "image")
    info.vertex_in(0, "VEC4", "pick")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "colour")
    info.vertex_source(_VERTEX)
    info.fragment_source(fragment)
    return gpu.shader.create_from_info(info)
