#!/usr/bin/env python3
"""Writes the scenes of the gallery's cloud, fur, wax and prism, from NumPy arrays."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import twinray
from numpy.typing import NDArray

FLOOR = {"shape": {"type": "quad", "size": 60}, "material": "floor"}


def lumps(random: np.random.Generator, side: int) -> NDArray[np.float64]:
    """Noise with a standard deviation of 1, which has less of each finer frequency."""
    across = np.fft.fftfreq(side, 1 / side)
    frequency = np.sqrt(across[:, None, None] ** 2 + across[:, None] ** 2 + across[: side // 2 + 1] ** 2)
    spectrum = np.fft.rfftn(random.normal(size=(side,) * 3)) * np.where(frequency > 3, (frequency + 1) ** -2.2, 0)
    noise = np.fft.irfftn(spectrum)
    return np.asarray(noise / noise.std())


def cloud(detail: int) -> dict[str, Any]:
    random = np.random.default_rng(5)
    z, y, x = np.meshgrid(*[np.linspace(-1, 1, detail)] * 3, indexing="ij", sparse=True)
    inside = np.full((detail,) * 3, -1.0)
    for a, c, rise, radius in random.uniform([-0.68, -0.3, 0, 0.1], [0.68, 0.3, 1, 0.22], (60, 4)):
        b = -0.25 + 0.9 * rise * (0.68 - abs(a))
        inside = np.maximum(inside, radius - np.sqrt((x - a) ** 2 + (y - b) ** 2 + (z - c) ** 2))
    density = np.clip((np.minimum(inside, y + 0.33) + 0.028 * lumps(random, detail)) * 40, 0, 1) * (inside > -0.1)
    medium = {"scattering": 45, "anisotropy": 0.3, "grid": twinray.Grid(density, [[-1] * 3, [1] * 3])}
    return {
        "camera": {"position": [0, -0.5, 3.4], "look_at": [0, 0.05, 0], "fov": 24},
        "render": {"max_bounces": 256},
        "environment": {"color": [0.12, 0.27, 0.62]},
        "materials": {"cloud": {"type": "dielectric", "ior": 1, "medium": medium}},
        "nodes": [
            {"shape": {"type": "box", "size": 2}, "material": "cloud"},
            {"light": {"type": "sun", "irradiance": [3.6, 3.1, 2.4], "direction": [1, -0.7, -0.45]}},
        ],
    }


def fur(detail: int) -> dict[str, Any]:
    random = np.random.default_rng(1)
    count = 2 * detail**2
    roots = random.normal(size=(count, 1, 3))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    along = np.linspace(-0.2, 1.2, 6)[:, None]
    sway = 0.07 * np.sin(9 * roots[..., [1, 2, 0]]) + random.normal(0, 0.025, (count, 1, 3)) - [0, 0.1, 0]
    points = roots * (0.5 + 0.25 * along) + along**2 * sway
    radii = np.tile(np.linspace(0.0018, 0.0003, 6), count)
    coat = twinray.Mesh.curves(points.reshape(-1, 3), radii, [6] * count, basis="bspline")
    spots = [{"position": 0.32, "color": [0.03, 0.012, 0.005]}, {"position": 0.5, "color": [0.75, 0.42, 0.14]}]
    spotted = {"voronoi": {"scale": 3.2}, "coordinates": "object", "ramp": {"stops": spots}}
    ball = {"shape": {"type": "sphere", "radius": 0.5}, "material": "skin"}
    return {
        "camera": {"position": [0, 1.6, 5.4], "look_at": [0, 0.7, 0], "fov": 24},
        "render": {"max_bounces": 48},
        "environment": {"color": 0.3},
        "materials": {
            "floor": {"color": 0.35},
            "skin": {"color": [0.2, 0.1, 0.05]},
            "red": {"type": "hair", "eumelanin": 0.35, "pheomelanin": 1.2},
            "spotted": {"type": "hair", "color": spotted, "radial_roughness": 0.6},
        },
        "nodes": [
            FLOOR,
            {"children": [ball, {"shape": coat}], "material": "red", "translate": [-0.82, 0.72, 0]},
            {"children": [ball, {"shape": coat}], "material": "spotted", "translate": [0.82, 0.72, 0]},
            {"light": {"type": "area", "size": 2, "power": 170, "look_at": [0, 0.7, 0]}, "translate": [-3, 4, 3]},
            {"light": {"type": "area", "size": 1, "power": 90, "look_at": [0, 0.7, 0]}, "translate": [2, 3, -3]},
        ],
    }


def wax(detail: int) -> dict[str, Any]:
    materials: dict[str, Any] = {"floor": {"color": 0.12}, "flame": {"color": 0, "emission": [200, 115, 45]}}
    nodes: list[dict[str, Any]] = [FLOOR]
    drips = {"factor": 0.03, "noise": {}, "coordinates": "world", "mapping": {"scale": [2, 0.3, 2]}}
    for x, z, height, color in (
        (-0.85, 0, 0.75, [0.95, 0.3, 0.2]),
        (0, -0.3, 1.15, [0.98, 0.9, 0.7]),
        (0.85, 0.1, 0.55, [0.5, 0.85, 0.6]),
    ):
        name = f"wax {x}"
        materials[name] = {"type": "principled", "color": color, "roughness": 0.35, "displacement": drips}
        materials[name] |= {"subsurface": 1, "subsurface_radius": [0.05, 0.04, 0.03]}
        # The profile runs up the outside, and down into the pool around the wick.
        profile = [(0, -0.02), (0.3, -0.02), (0.33, 0), (0.33, height / 2), (0.33, height - 0.05), (0.31, height)]
        profile += [(0.26, height), (0.2, height - 0.16), (0, height - 0.18)]
        turns = np.arange(12) * np.pi / 6
        positions = [[r * np.cos(turn), y, r * np.sin(turn)] for r, y in profile for turn in turns]
        faces = [[k, k + 12, k + 12 + step, k + step] for k in range(96) for step in [-11 if k % 12 == 11 else 1]]
        candle = {"type": "mesh", "positions": positions, "indices": faces}
        nodes.append({"shape": candle, "material": name, "translate": [x, 0, z], "subdivision": max(detail // 64, 1)})
        flame = {"shape": {"type": "sphere", "radius": 0.022}, "material": "flame", "scale": [1, 3.2, 1]}
        nodes.append(flame | {"translate": [x, height - 0.04, z]})
    return {
        "camera": {"position": [0, 1.9, 4.4], "look_at": [0, 0.52, 0], "fov": 24},
        "environment": {"color": [0.1, 0.12, 0.16]},
        "display": {"tone_curve": "agx"},
        "materials": materials,
        "nodes": nodes,
    }


def prism(_: int) -> dict[str, Any]:
    """A prism of flint glass before white bars, each of which it spreads into a spectrum."""
    corners = [[x, y, z] for y in (0.001, 0.9) for x, z in ((0.65, 0), (-0.65, -0.55), (-0.65, 0.55))]
    faces = [[0, 2, 1], [3, 4, 5], [0, 1, 4, 3], [1, 2, 5, 4], [2, 0, 3, 5]]
    bar = {"shape": {"type": "box", "size": [0.035, 16, 0.035]}, "material": "bar", "translate": [0, 0, -5]}
    return {
        "camera": {"position": [0, 2.1, 4.4], "look_at": [0, 0.42, 0], "fov": 21},
        "render": {"max_bounces": 16},
        "environment": {"color": 0.05},
        "materials": {
            "floor": {"color": 0.4},
            "bar": {"color": 0, "emission": 7},
            "flint": {"type": "dielectric", "ior": 1.65, "dispersion": 0.7},
        },
        "nodes": [
            FLOOR | {"shape": {"type": "disk", "radius": 1.1}},
            {
                "shape": {"type": "mesh", "positions": corners, "indices": faces},
                "material": "flint",
                "rotate": [0, 12, 0],
            },
            *[{"children": [bar], "rotate": [0, turn, 0]} for turn in range(-90, 91, 5)],
        ],
    }


def main() -> None:
    makers = {make.__name__: make for make in (cloud, fur, wax, prism)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scenes", nargs="+", choices=makers, default=list(makers))
    parser.add_argument("--detail", type=int, default=256, help="the voxels along a side of the cloud, and so on")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.scenes:
        scene = twinray.Scene(makers[name](arguments.detail))
        scene.edit({"render": {"width": 900, "height": 520, "spp": 1024}})
        scene.save(arguments.folder / f"{name}.json")


if __name__ == "__main__":
    main()
