"""The render engine that Blender calls."""

import sys
import time
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import bpy
import numpy as np

from .. import Error, Renderer
from .camera import View, final_view
from .passes import Frame, wanted_passes, with_alpha
from .sync import SceneSync
from .viewport import Viewport

SECONDS_BETWEEN_PREVIEWS = 1


class _Kept:
    """Blender usually makes a new engine for every render, so the scene and its copy on the device are kept here."""

    def __init__(self) -> None:
        self.sync = SceneSync()
        self.last_reading: tuple[object, str] | None = None  # The engine's token, and its view layer.
        self._buffer: Any = np.empty(0, np.float32)
        self._renderer: tuple[tuple[str, int], Future[Renderer]] | None = None

    def buffer_of(self, size: int) -> Any:
        """Touching fresh memory for every image takes longer than filling it."""
        if self._buffer.size != size:
            self._buffer = np.empty(size, np.float32)
        return self._buffer

    def renderer_for(self, scene: Any) -> Future[Renderer]:
        """A GPU takes a while to start, which it does on another thread."""
        choice = scene.twinray.device.lower(), scene.render.threads if scene.render.threads_mode == "FIXED" else 0
        if self._renderer is None or self._renderer[0] != choice:
            self._renderer = None
            starter = ThreadPoolExecutor(1)
            self._renderer = choice, starter.submit(Renderer, choice[0], threads=choice[1])
            starter.shutdown(wait=False)
        return self._renderer[1]


_kept = _Kept()


def free_memory() -> None:
    """Frees what is kept between final renders, on the host and on the GPU."""
    global _kept
    _kept = _Kept()


def forget_warnings(*_arguments: Any) -> None:
    """Another file gets its own warnings, even if they read as those of the last did."""
    _kept.sync.reported.clear()


def _crop_of(render: Any, view: View) -> tuple[int, int, int, int]:
    if not render.use_border:
        return 0, 0, view.width, view.height
    left, right = (
        int(np.float32(side) * np.float32(view.width)) for side in (render.border_min_x, render.border_max_x)
    )
    low, high = (int(np.float32(side) * np.float32(view.height)) for side in (render.border_min_y, render.border_max_y))
    return left, view.height - high, right - left, high - low


class Engine(bpy.types.RenderEngine):
    bl_idname = "TWINRAY"
    bl_label = "Twinray"
    bl_use_shading_nodes_custom = False
    bl_use_eevee_viewport = True

    _viewport: Viewport | None = None
    _token: object = None

    def update_render_passes(self, scene: Any = None, view_layer: Any = None) -> None:
        self.register_pass(scene, view_layer, "Combined", 4, "RGBA", "COLOR")
        for each in wanted_passes(view_layer):
            self.register_pass(scene, view_layer, each.name, len(each.channels), each.channels, each.kind)

    def render(self, depsgraph: Any) -> None:
        try:
            self._render(depsgraph)
        except Error as error:
            free_memory()
            self.report({"ERROR"}, f"Twinray: {error}")
        except Exception:  # Blender crashes soon after an exception that has left an engine.
            free_memory()
            self.report({"ERROR"}, f"Twinray: {traceback.format_exc()}")

    def view_update(self, context: Any, depsgraph: Any) -> None:
        self._viewport = self._viewport or Viewport()
        self._viewport.update(depsgraph, context.space_data)

    def view_draw(self, context: Any, depsgraph: Any) -> None:
        if self._viewport is None:
            return
        self.bind_display_space_shader(depsgraph.scene)
        status, is_finished = self._viewport.draw(context, depsgraph)
        self.unbind_display_space_shader()
        self.update_stats("", status)
        self._report_new(self._viewport.sync)
        if not is_finished:
            self.tag_redraw()

    def _report_new(self, sync: SceneSync) -> None:
        for text in sync.take_new_warnings():
            self.report({"WARNING"}, f"Twinray: {text}")
            print(f"Twinray: warning: {text}", file=sys.stderr)

    def _render(self, depsgraph: Any) -> None:
        self.update_stats("", "Reading the scene")
        _kept.renderer_for(depsgraph.scene_eval)
        # With Persistent Data, Blender keeps the engine and its graph, which then lists what has changed.
        self._token = self._token or object()
        reading = self._token, depsgraph.view_layer.name
        _kept.sync.read(depsgraph, trusts_updates=reading == _kept.last_reading)
        _kept.last_reading = reading
        for name in [view.name for view in self.get_result().views]:  # In stereo there is one for each eye.
            self.active_view_set(name)
            if not self.test_break():
                self._render_view(depsgraph)

    def _render_view(self, depsgraph: Any) -> None:
        blender_scene, sync = depsgraph.scene_eval, _kept.sync
        settings = blender_scene.twinray
        view = final_view(depsgraph, sync.warn, self)
        scene = sync.scene_for(view, settings.samples)
        self._report_new(sync)

        renderer = _kept.renderer_for(blender_scene).result()
        frame = Frame(renderer, scene, blender_scene, sync.materials.pass_indices)
        crop = _crop_of(blender_scene.render, view)
        result = self.begin_result(0, 0, crop[2], crop[3], layer=depsgraph.view_layer.name, view=self.active_view_get())
        shown = time.monotonic()

        def progress(fraction: float) -> bool:
            nonlocal shown
            self.update_progress(fraction)
            if not bpy.app.background and time.monotonic() - shown > SECONDS_BETWEEN_PREVIEWS:
                self.update_stats("", f"Sample {renderer.progress.spp} of {settings.samples}, {renderer.device_name}")
                self._fill(result, frame, "color", [])
                self.update_result(result)
                shown = time.monotonic()
            return not self.test_break()

        try:
            region = crop if blender_scene.render.use_border else None
            is_complete = renderer.render(
                scene, noise_threshold=settings.noise_threshold, crop=region, progress=progress
            )
            passes = wanted_passes(depsgraph.view_layer) if is_complete else []
            self._fill(result, frame, "denoised" if settings.denoise and is_complete else "color", passes)
        finally:
            self.end_result(result)

    @staticmethod
    def _fill(result: Any, frame: Frame, color: str, passes: list[Any]) -> None:
        light = frame.light(color)
        height, width = light.shape[:2]
        readers = {each.name: each.read for each in passes}

        # Only the collection takes a whole array at once, for all of its passes together. Its rows run upwards.
        targets = result.layers[0].passes
        values = _kept.buffer_of(height * width * sum(each.channels for each in targets))
        start = 0
        for each in targets:
            size = height * width * each.channels
            pixels = values[start : start + size].reshape(height, width, -1)[::-1]
            if each.name == "Combined":
                with_alpha(light, frame.renderer, frame.blender_scene.render.film_transparent, pixels)
            else:
                pixels[:] = readers[each.name](frame).reshape(pixels.shape) if each.name in readers else 0
            start += size
        targets.foreach_set("rect", values)
