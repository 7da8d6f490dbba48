"""What the tests of lamps, light passes and product shots share."""

import twinray

FLOOR = {"name": "floor", "shape": {"type": "quad", "size": 100}, "material": "floor"}
BALL = {"name": "ball", "shape": {"type": "sphere"}, "material": "paint"}
MATERIALS = {
    "floor": {"type": "diffuse", "color": 0.5},
    "paint": {"type": "diffuse", "color": [0.8, 0.2, 0.1]},
    "black": {"type": "diffuse", "color": 0},
    "glass": {"type": "dielectric", "ior": 1.5},
    "mirror": {"type": "conductor", "color": 1},
}
LIGHTING = ["background", "emission", "volume"] + [
    f"{lobe}_{path}" for lobe in ("diffuse", "glossy", "transmission") for path in ("direct", "indirect")
]


def scene_of(nodes, render=(), **keys):
    """By default the camera is just above the origin, and sees nothing but that point of a floor."""
    camera = {"position": [0, 0.01, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 1}
    settings = {"width": 8, "height": 8, "spp": 1024, "filter": "box"} | dict(render)
    return twinray.Scene({"camera": camera, "render": settings, "materials": MATERIALS, "nodes": nodes} | keys)


def rendered(renderer, scene, name="color"):
    renderer.update(scene)
    renderer.render()
    return renderer.read(name)
