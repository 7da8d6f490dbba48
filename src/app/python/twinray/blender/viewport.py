"""The rendered view of a 3D viewport. A thread traces, and Blender's own thread reads the scene and draws."""

import threading
import weakref
from dataclasses import dataclass, replace
from typing import Any

import gpu
from gpu_extras.presets import draw_texture_2d

from .. import Error, Renderer, Scene
from .camera import View, viewport_view
from .passes import with_alpha
from .sync import SceneSync

PREVIEW_DIVISOR = 4  # The first picture after a change is this much coarser.
SECONDS_PER_STEP = 0.1


@dataclass(frozen=True)
class _Request:
    scenes: tuple[Scene, Scene]  # The preview, and the picture itself.
    device: str
    denoises: bool
    is_transparent: bool


@dataclass(frozen=True)
class _Picture:
    request: _Request
    pixels: Any
    status: str
    is_final: bool


class _Tracer:
    """Renders the latest request. It holds nothing of Blender's."""

    def __init__(self) -> None:
        self.picture: _Picture | None = None
        self._request: _Request | None = None
        self._is_stopped = False
        self._has_news = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def start(self, request: _Request) -> None:
        self._request = request
        self._has_news.set()

    def stop(self) -> None:
        self._is_stopped = True
        self._has_news.set()
        self._thread.join()

    def _run(self) -> None:
        renderers: dict[str, Renderer] = {}
        while self._has_news.wait():
            self._has_news.clear()
            request = self._request
            if self._is_stopped or request is None:
                return
            try:
                renderers = {request.device: renderers.get(request.device) or Renderer(request.device)}
                self._render(renderers[request.device], request)
            except Error as error:
                renderers = {}
                self.picture = _Picture(request, None, str(error), True)

    def _render(self, renderer: Renderer, request: _Request) -> None:
        for scene in request.scenes:
            renderer.update(scene)
            is_complete = False
            while not is_complete:
                is_complete = renderer.render(time_limit=SECONDS_PER_STEP)
                color = renderer.read("denoised" if request.denoises else "color")
                pixels = with_alpha(color, renderer, request.is_transparent)[::-1].copy()
                status = f"Sample {renderer.progress.spp} of {request.scenes[1].spp}, {renderer.device_name}"
                self.picture = _Picture(request, pixels, status, is_complete and scene is request.scenes[1])
                if self._has_news.is_set():
                    return


def _lighting_of(shading: Any) -> tuple[Any, ...]:
    names = (
        "use_scene_lights_render",
        "use_scene_world_render",
        "studio_light",
        "studiolight_rotate_z",
        "studiolight_intensity",
    )
    return tuple(getattr(shading, name) for name in names)


class Viewport:
    def __init__(self) -> None:
        self.sync = SceneSync()
        self._has_read = False
        self._tracer = _Tracer()
        weakref.finalize(self, self._tracer.stop)
        self._view: View | None = None
        self._request: _Request | None = None
        self._failure = ""
        self._texture: tuple[_Picture, Any] | None = None
        self._settings: tuple[Any, ...] = ()
        self._lighting: tuple[Any, ...] = ()

    def update(self, depsgraph: Any, space: Any) -> None:
        """Selecting an object, say, changes nothing that is rendered, and then the samples stay."""
        scene = depsgraph.scene_eval
        own = scene.twinray
        has_changed = self.sync.read(depsgraph, trusts_updates=self._has_read, space=space)
        self._lighting = _lighting_of(space.shading)
        settings = own.viewport_samples, own.device.lower(), own.viewport_denoise, scene.render.film_transparent
        if has_changed or settings != self._settings:
            self._view = None
        self._has_read, self._settings = True, settings

    def draw(self, context: Any, depsgraph: Any) -> tuple[str, bool]:
        """Returns a line for the status, and whether the picture is finished."""
        if _lighting_of(context.space_data.shading) != self._lighting:  # Blender does not count this as an update.
            self.update(depsgraph, context.space_data)
        view = viewport_view(context)
        if view != self._view:
            self._view = view
            self._start(view)
        picture = self._tracer.picture
        if self._failure or picture is None:
            return self._failure or "Starting", bool(self._failure)

        if picture.pixels is not None:
            if self._texture is None or self._texture[0] is not picture:
                height, width = picture.pixels.shape[:2]
                data = gpu.types.Buffer("FLOAT", picture.pixels.size, picture.pixels.ravel())
                self._texture = picture, gpu.types.GPUTexture((width, height), format="RGBA16F", data=data)
            gpu.state.blend_set("ALPHA_PREMULT")
            draw_texture_2d(self._texture[1], (0, 0), view.width, view.height)
            gpu.state.blend_set("NONE")
        return picture.status, picture.is_final and picture.request is self._request

    def _start(self, view: View) -> None:
        samples, *options = self._settings
        coarse = replace(
            view, width=max(view.width // PREVIEW_DIVISOR, 1), height=max(view.height // PREVIEW_DIVISOR, 1)
        )
        try:
            preview = self.sync.scene_for(coarse, 1)
            preview.edit({"render": {"guiding": "off"}})
            self._request, self._failure = _Request((preview, self.sync.scene_for(view, samples)), *options), ""
            self._tracer.start(self._request)
        except Error as error:
            self._failure = str(error)
