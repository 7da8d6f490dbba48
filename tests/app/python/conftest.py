import json
import os
import subprocess

import numpy as np
import pytest
import twinray
from card import SQUARE


@pytest.fixture(params=["cpu", "gpu"])
def renderer(request: pytest.FixtureRequest) -> twinray.Renderer:
    try:
        return twinray.Renderer(request.param)
    except twinray.DeviceError as error:
        if os.environ.get("TWINRAY_REQUIRE_GPU") == "1":
            raise
        pytest.skip(str(error))


@pytest.fixture
def scene():
    """A card that glows (1, 2, 3), 4 m ahead of the camera."""
    return twinray.Scene(
        {
            "camera": {"position": np.array([0, 0, 4]), "look_at": (0, 0, 0)},
            "render": {"width": np.int64(24), "height": 16, "spp": 4},
            "materials": {"lamp": {"color": 0, "emission": [1, 2, 3]}, "white": {"color": 1}},
            "nodes": [{"name": "card", "shape": twinray.Mesh(*SQUARE), "material": "lamp"}],
        }
    )


@pytest.fixture
def room() -> twinray.Scene:
    """A noisy scene: a unit sphere at the origin, 4 m ahead of the camera, on a floor and under a small light."""
    return twinray.Scene(
        {
            "camera": {"position": [0, 0, 4], "look_at": [0, 0, 0]},
            "cameras": {"side": {"position": [4, 1, 0], "look_at": [0, 0, 0]}},
            "render": {"width": 25, "height": 17, "spp": 12},
            "environment": {"color": 0.2},
            "materials": {"paint": {"color": [0.8, 0.2, 0.1]}, "glow": {"color": 0, "emission": 30}},
            "nodes": [
                {"name": "toys", "children": [{"name": "ball", "shape": {"type": "sphere"}, "material": "paint"}]},
                {"name": "floor", "shape": {"type": "quad", "size": 8}, "translate": [0, -1, 0]},
                {"name": "bulb", "shape": {"radius": 0.3}, "material": "glow", "translate": [1, 3, 3]},
            ],
        }
    )


@pytest.fixture
def info():
    """Returns what `render info` says of a file."""

    def read_info(path):
        return json.loads(subprocess.run(["render", "info", "--json", path], capture_output=True, check=True).stdout)

    return read_info


@pytest.fixture
def still_life(root):
    scene = twinray.Scene.load(root / "tests/scenes/features/product.json")
    scene.edit({"render": {"width": 32, "height": 24, "spp": 16}})
    return scene
