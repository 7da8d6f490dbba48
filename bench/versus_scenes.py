"""The scenes on which bench/versus measures: Bitterli's rooms, two models under an HDRI, and a sunlit room."""

import json
import subprocess
from pathlib import Path

from feature_scenes import large_scene
from public_scenes import DATA

ROOMS = ["cornell-box", "veach-mis", "veach-ajar", "staircase", "kitchen"]
HDRI = DATA / "hdri/rooitou_park_1k.hdr"

# For each model: its file, and the camera's position and target.
MODELS = {
    "sofa": ("GlamVelvetSofa/GlamVelvetSofa.glb", [1.6, 1.3, 3.2], [0, 0.38, -0.1]),
    "garden": ("JapaneseBridgeGarden/scene.glb", [14, 11, 18], [0, 3.2, 0]),
    "vase": ("GlassVaseFlowers/GlassVaseFlowers.glb", [0.03, 0.19, 0.62], [0.03, 0.1, 0]),
}

# What fills the sunlit room's window: a thin pane, a pane of solid glass, or nothing.
WINDOWS = {"sunlit": ("rectangle", "thin"), "sunlit-solid": ("cube", "solid"), "sunlit-open": None}


def model_scene(name: str) -> str:
    file, position, target = MODELS[name]
    scene = {
        "camera": {"position": position, "look_at": target, "fov": 40, "fov_axis": "horizontal"},
        "render": {"max_bounces": 8},
        "environment": {"image": str(HDRI), "rotation": -90},  # As Blender has it.
        "nodes": [{"file": str(DATA / "gltf" / file)}],
    }
    return json.dumps(scene)


def shape(kind: str, bsdf: str, center: tuple[float, float, float], size: tuple[float, float, float]) -> str:
    (x, y, z), (width, height, depth) = center, (each / 2 for each in size)
    matrix = f"{width} 0 0 {x} 0 {height} 0 {y} 0 0 {depth} {z} 0 0 0 1"
    transform = f'<transform name="to_world"><matrix value="{matrix}"/></transform>'
    return f'<shape type="{kind}">{transform}<ref id="{bsdf}"/></shape>'


def sunlit_room(window: tuple[str, str] | None) -> str:
    """A furnished room in Mitsuba's format. The HDRI's low sun shines in through its one window, which faces +Z."""
    colors = {"wall": "0.8, 0.78, 0.72", "floor": "0.45, 0.3, 0.18", "red": "0.6, 0.12, 0.1", "blue": "0.15, 0.25, 0.5"}
    bsdfs = [
        f'<bsdf type="diffuse" id="{name}"><rgb name="reflectance" value="{color}"/></bsdf>'
        for name, color in colors.items()
    ]
    bsdfs += [
        f'<bsdf type="{kind}" id="{name}"><float name="int_ior" value="1.5"/></bsdf>'
        for name, kind in [("thin", "thindielectric"), ("solid", "dielectric")]
    ]
    boxes = [
        ("floor", (0, -0.1, 0), (6.4, 0.2, 6.4)),
        ("wall", (0, 3.1, 0), (6.4, 0.2, 6.4)),
        ("wall", (0, 1.5, -3.1), (6.4, 3, 0.2)),
        *[("wall", (side * 3.1, 1.5, 0), (0.2, 3, 6)) for side in (-1, 1)],
        *[("wall", (side * 2.2, 1.5, 3.1), (2, 3, 0.2)) for side in (-1, 1)],
        *[("wall", (0, height, 3.1), (2.4, 0.6, 0.2)) for height in (0.3, 2.7)],
        ("wall", (0, 1.5, 3.05), (0.08, 1.8, 0.06)),
        ("red", (1.9, 0.4, 0.3), (1.2, 0.8, 1.8)),
        ("blue", (0.2, 0.35, 1.2), (0.7, 0.7, 0.7)),
    ]
    shapes = [shape("cube", *box) for box in boxes]
    if window:
        shapes.append(shape(*window, (0, 1.5, 3.12), (2.6, 2, 0.006 if window[0] == "cube" else 2)))
    return f"""<scene version="3.0.0">
  <default name="resx" value="1920"/><default name="resy" value="1080"/><default name="max_depth" value="17"/>
  <integrator type="path"><integer name="max_depth" value="$max_depth"/></integrator>
  <sensor type="perspective">
    <float name="fov" value="75"/>
    <transform name="to_world"><matrix value="0.6 0 0.8 -2.6 0 1 0 1.3 -0.8 0 0.6 -1.6 0 0 0 1"/></transform>
    <film type="hdrfilm">
      <integer name="width" value="$resx"/><integer name="height" value="$resy"/><rfilter type="tent"/>
    </film>
  </sensor>
  <emitter type="envmap"><string name="filename" value="{HDRI}"/></emitter>
  {"".join(bsdfs + shapes)}
</scene>"""


def prepare(name: str, work: Path) -> Path:
    """Puts a scene into a folder of its own below `work`, and gives its file."""
    file = work / name / ("scene.json" if name in MODELS else "scene.xml")
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        if name in ("cloud", "hair"):
            file.write_text(large_scene(name, file.parent))
        elif name in MODELS or name in WINDOWS:
            file.write_text(model_scene(name) if name in MODELS else sunlit_room(WINDOWS[name]))
        else:
            subprocess.run(["tar", "-xf", DATA / f"scenes/{name}.tar.xz", "-C", work], check=True)
    return file
