"""Writes small Mitsuba scenes, one for each of the rarer features, and the large ones that time clouds and hair."""

import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np

SUN = """<emitter type="directional"><vector name="direction" value="0.5, -1, -0.6"/>
  <rgb name="irradiance" value="2"/></emitter>"""
SKY = '<emitter type="constant"><rgb name="radiance" value="0.3, 0.35, 0.45"/></emitter>'
CHECKER = """<texture type="checkerboard" name="{}"><rgb name="color0" value="{}"/><rgb name="color1" value="{}"/>
  <transform name="to_uv"><scale value="{}"/></transform></texture>"""


def scene_of(body: str, integrator: str = "path", depth: int = 12) -> str:
    return f"""<scene version="3.0.0"><default name="resx" value="128"/><default name="resy" value="128"/>
<integrator type="{integrator}"><integer name="max_depth" value="{depth}"/></integrator>
<sensor type="perspective"><float name="fov" value="30"/>
  <transform name="to_world"><lookat origin="0, 1.5, 5" target="0, 0, 0" up="0, 1, 0"/></transform>
  <film type="hdrfilm"><integer name="width" value="$resx"/><integer name="height" value="$resy"/>
    <rfilter type="tent"/></film></sensor>
<shape type="rectangle"><transform name="to_world"><rotate x="1" angle="-90"/><scale value="20"/>
  <translate y="-1.05"/></transform></shape>
{SKY}{body}</scene>"""


def write_grid(path: Path, values: np.ndarray) -> None:
    depth, height, width, channels = values.shape
    header = struct.pack("<5i6f", 1, width, height, depth, channels, 0, 0, 0, 1, 1, 1)
    path.write_bytes(b"VOL\x03" + header + values.astype("<f4").tobytes())


def cloud_density(side: int) -> np.ndarray:
    """A few merged balls, whose edges waves of many sizes eat into."""
    random = np.random.default_rng(2)
    axis = np.linspace(-1, 1, side, dtype=np.float32)
    z, y, x = axis[:, None, None], axis[None, :, None], axis[None, None, :]
    inside = np.full((side, side, side), -1, np.float32)
    for a, b, c, radius in random.uniform([-0.5, -0.3, -0.3, 0.25], [0.5, 0.3, 0.3, 0.42], (9, 4)).tolist():
        np.maximum(inside, radius - np.sqrt((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2), out=inside)
    for frequency in np.geomspace(6, 60, 16).tolist():
        a, b, c, d, e, f = random.uniform(0.6, 1.4, 6).tolist()
        inside += (
            np.sin(frequency * (a * x + d)) * np.sin(frequency * (b * y + e)) * np.sin(frequency * (c * z + f))
        ) * (0.4 / frequency)
    return np.asarray(np.clip(inside * 25, 0, 1))[..., None]


def cloud(folder: Path, side: int, scale: float, albedo: str, depth: int) -> str:
    write_grid(folder / "density.vol", cloud_density(side))
    body = f"""{SUN}<shape type="cube"><bsdf type="null"/><medium type="heterogeneous" name="interior">
  {grid("sigma_t", "density.vol")}{albedo}<float name="scale" value="{scale}"/>
  <phase type="hg"><float name="g" value="0.4"/></phase></medium></shape>"""
    return scene_of(body, "volpath", depth)


def grid(name: str, file: str) -> str:
    return f"""<volume type="gridvolume" name="{name}"><string name="filename" value="{file}"/>
  <transform name="to_world"><scale value="2"/><translate value="-1"/></transform></volume>"""


def strands(folder: Path, count: int, radius: float, kind: str, bsdf: str) -> str:
    """A ball with strands of 7 points that droop from its upper part."""
    random = np.random.default_rng(3)
    up, around = random.uniform(-0.3, 1, count), random.uniform(0, 2 * np.pi, count)
    outwards = np.stack([np.sqrt(1 - up**2) * np.cos(around), up, np.sqrt(1 - up**2) * np.sin(around)], -1)[:, None]
    along = np.linspace(-0.1, 1.1, 7)[None, :, None]
    points = outwards * (0.55 + 0.55 * along) + along**2 * (random.normal(0, 0.04, (count, 1, 3)) - [0, 0.4, 0])
    lines = ("".join(f"{x:.5f} {y:.5f} {z:.5f} {radius}\n" for x, y, z in strand) for strand in points.tolist())
    (folder / "strands.txt").write_text("\n".join(lines))
    body = f"""{SUN}<shape type="sphere"><float name="radius" value="0.55"/></shape>
<shape type="{kind}"><string name="filename" value="strands.txt"/>{bsdf}</shape>"""
    return scene_of(body, depth=32)


def ball(kind: str, inner: str = "", **numbers: float) -> str:
    listed = "".join(f'<float name="{name}" value="{value}"/>' for name, value in numbers.items())
    lamp = """<shape type="sphere"><point name="center" value="-3, 4, 2"/>
  <emitter type="area"><rgb name="radiance" value="12"/></emitter></shape>"""
    return scene_of(f'{lamp}<shape type="sphere"><bsdf type="{kind}">{inner}{listed}</bsdf></shape>')


def slide(folder: Path, kind: str, name: str, rest: str) -> str:
    image = np.random.default_rng(4).random((4, 6, 3)).repeat(16, 0).repeat(16, 1)
    (folder / "slide.pfm").write_bytes(b"PF\n96 64\n-1\n" + image.astype("<f4").tobytes())
    return scene_of(f"""<emitter type="{kind}">{rest}
  <texture type="bitmap" name="{name}"><string name="filename" value="slide.pfm"/></texture>
  <transform name="to_world"><lookat origin="0.5, 2, 1" target="0, -1, -1" up="0, 1, 0"/></transform></emitter>""")


def small_scenes(folder: Path) -> Iterator[tuple[str, str]]:
    """The name and the text of each. The files that it names are in the folder until the next is asked for."""
    yield "cloud", cloud(folder, 48, 8, '<rgb name="albedo" value="0.95, 0.9, 0.8"/>', 32)
    write_grid(folder / "albedo.vol", np.random.default_rng(1).uniform(0.3, 1, (4, 4, 4, 3)))
    yield "albedo-grid", cloud(folder, 32, 6, grid("albedo", "albedo.vol"), 32)
    yield "linear-curves", strands(folder, 300, 0.015, "linearcurve", '<bsdf type="diffuse"/>')
    yield "bspline-curves", strands(folder, 300, 0.015, "bsplinecurve", '<bsdf type="diffuse"/>')
    blond = '<bsdf type="hair"><float name="eumelanin" value="0.5"/></bsdf>'
    yield "hair", strands(folder, 3000, 0.004, "bsplinecurve", blond)
    red = '<rgb name="base_color" value="0.7, 0.3, 0.15"/>'
    layers = {"metallic": 0.3, "anisotropic": 0.6, "spec_tint": 0.5, "sheen": 0.7, "sheen_tint": 0.5, "flatness": 0.4}
    yield "principled", ball("principled", red, roughness=0.4, clearcoat=0.8, clearcoat_gloss=0.6, **layers)
    yield "principled-glass", ball("principled", red, roughness=0.3, spec_trans=0.8, eta=1.4)
    yield "principledthin", ball("principledthin", red, roughness=0.4, spec_trans=0.4, diff_trans=0.9, sheen=0.4)
    alphas = CHECKER.format("alpha_u", 0.08, 0.4, 4) + '<string name="distribution" value="ggx"/>'
    yield "textured-anisotropy", ball("roughconductor", alphas, alpha_v=0.2)
    inner = CHECKER.format("color0", "0.8, 0.2, 0.1", "0.1, 0.2, 0.8", 12)
    nested = f"""<texture type="checkerboard" name="reflectance">{inner}
  <transform name="to_uv"><scale value="2"/></transform></texture>"""
    yield "nested-textures", ball("diffuse", nested)
    yield "textured-spot", slide(folder, "spot", "texture", '<rgb name="intensity" value="60"/>')
    yield (
        "projector",
        slide(folder, "projector", "irradiance", '<float name="fov" value="40"/><float name="scale" value="20"/>'),
    )


def large_scene(name: str, folder: Path, factor: float = 1) -> str:
    """The cloud of 256^3 voxels or the head of 100,000 strands, or one with a multiple of those."""
    if name == "cloud":
        return cloud(folder, round(256 * factor ** (1 / 3)), 40, '<rgb name="albedo" value="0.98"/>', 64)
    return strands(folder, round(100_000 * factor), 0.0005, "bsplinecurve", '<bsdf type="hair"/>')
