"""Random scenes for training the denoiser: rooms and lone objects, with every kind of material and light."""

from pathlib import Path
from typing import Any

import numpy as np
import twinray

Json = dict[str, Any]


def fractal_noise(rng: np.random.Generator, side: int = 256) -> np.ndarray:
    """A tiling pattern from 0 to 1, which may be streaked, banded or cut into patches."""
    x, y = np.meshgrid(*[np.fft.fftfreq(side) * side] * 2)
    frequency = np.hypot(x * rng.choice([1, 1, 8]), y) + 1
    noise = np.fft.ifft2(np.fft.fft2(rng.normal(size=(side, side))) / frequency ** rng.uniform(0.3, 2.2)).real
    noise = (noise - noise.mean()) / noise.std()
    shaped = [noise / 3, np.sin(4 * noise), np.tanh(30 * noise), np.tanh(noise)][rng.integers(4)]
    return np.asarray(shaped / 2 + 0.5).clip(0, 1)


def write_pfm(file: Path, pixels: np.ndarray) -> Path:
    file.write_bytes(b"PF\n%d %d\n-1.0\n" % pixels.shape[1::-1] + pixels.astype("<f4").tobytes())
    return file


class RandomScenes:
    def __init__(self, seed: int, folder: Path, photos: list[Path], hdris: list[Path], models: list[Path]) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.hdris, self.models = hdris, models
        self.patterns, self.normal_maps = list(photos), []
        for index in range(16):
            noise = fractal_noise(rng)[..., None]
            colors = noise * self.color() + (1 - noise) * self.color()
            self.patterns.append(write_pfm(folder / f"color{index}.pfm", colors))
            slopes = np.stack(np.gradient(fractal_noise(rng)), -1)
            normals = np.dstack([slopes / slopes.std() * 0.25, np.ones_like(noise)])
            normals /= np.linalg.norm(normals, axis=2, keepdims=True)
            self.normal_maps.append(write_pfm(folder / f"normal{index}.pfm", normals / 2 + 0.5))

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def pick(self, options: list[Any]) -> Any:
        return options[self.rng.integers(len(options))]

    def between(self, low: float, high: float) -> float:
        """Evenly on a logarithmic scale."""
        return float(low * (high / low) ** self.rng.random())

    def color(self) -> np.ndarray:
        saturation = self.pick([0.05, 0.2, 0.6, 0.97])
        return np.asarray(self.pick([0.9, 0.9, 0.8, 0.7, 0.6, 0.4, 0.2, 0.04]) * (1 - saturation * self.rng.random(3)))

    def light(self, level: float) -> np.ndarray:
        return np.asarray(level * (1 - self.pick([0.1, 0.3, 0.8]) * self.rng.random(3)))

    def texture(self) -> Json:
        if self.chance(0.1):
            return {"checker": {"even": self.rng.random(), "odd": self.rng.random()}, "scale": self.between(2, 40)}
        return {"image": self.pick(self.patterns), "scale": self.between(0.5, 8), "rotate": self.pick([0, 90, 37])}

    def material(self, is_wall: bool = False) -> Json:
        color = self.texture() if self.chance(0.35) else self.color()
        if is_wall and self.chance(0.6):
            color = self.light(self.rng.uniform(0.5, 0.9))
        roughness = self.pick([0, 0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8])
        opaque: list[Json] = [
            {"type": "diffuse", "color": color},
            {"type": "diffuse", "color": color},
            {"type": "plastic", "color": color, "roughness": roughness},
            {"type": "principled", "color": color, "roughness": self.texture() if self.chance(0.3) else roughness},
        ]
        glass = {
            "roughness": self.pick([0, 0, 0, 0.05, 0.3]),
            "thin": self.chance(0.3),
            "color": self.pick([1, self.light(1)]),
        }
        others: list[Json] = [
            {"type": "conductor", "color": self.light(0.9), "roughness": roughness},
            {
                "type": "principled",
                "color": color,
                "metallic": 1,
                "roughness": roughness,
                "anisotropy": self.pick([0, 0, 0.6]),
            },
            {"type": "principled", "color": color, "clearcoat": 1},
            {"type": "principled", "color": self.color() / 4, "sheen": self.color(), "roughness": 0.8},
            {"type": "dielectric", **glass},
            {"type": "principled", "transmission": 1, **glass},
            {"type": "principled", "color": color, "roughness": roughness, "opacity": self.rng.uniform(0.1, 0.9)},
            {"color": color, "opacity": self.texture(), "opacity_cutoff": self.pick([0, 0.25])},
        ]
        material: Json = self.pick(opaque + others[3:4] if is_wall else opaque + others + others[3:4])
        if self.chance(0.85 if "sheen" in material else 0.25):
            material["normal_map"] = {"image": self.pick(self.normal_maps), "scale": self.between(1, 12)}
            material["normal_strength"] = self.between(0.1, 1.5)
        if not is_wall and self.chance(0.03):
            material["emission"] = self.light(self.between(0.5, 10))
        if material.get("type") == "dielectric" and not material["thin"] and self.chance(0.15):
            material["medium"] = {"absorption": self.light(2), "scattering": self.pick([0, 3, 10])}
        return material

    def lathed_mesh(self) -> twinray.Mesh:
        """A vase, a ring or a lump, with ribs."""
        u, v = np.meshgrid(np.linspace(0, 1, 65), np.linspace(0, 1, 65))
        radius, height = np.sin(np.pi * v) * (1 + 0.4 * np.sin(v * self.rng.uniform(3, 20))), np.cos(np.pi * v)
        if self.chance(0.4):
            thickness = self.between(0.02, 0.4)
            radius, height = 1 + thickness * np.sin(2 * np.pi * v), thickness * np.cos(2 * np.pi * v)
        radius = radius * (1 + self.pick([0, 0, 0.05, 0.2]) * np.sin(2 * np.pi * u * self.rng.integers(2, 12)))
        points = np.dstack([radius * np.cos(2 * np.pi * u), height, radius * np.sin(2 * np.pi * u)])
        normals = np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0))
        first = np.arange(65 * 65).reshape(65, 65)[:-1, :-1].reshape(-1, 1)
        indices = np.vstack([first + [0, 1, 66], first + [0, 66, 65]])
        return twinray.Mesh(
            points.reshape(-1, 3), indices, normals=normals.reshape(-1, 3), uvs=np.dstack([u, v]).reshape(-1, 2)
        )

    def thing(self, reach: float) -> Json:
        size = self.between(0.05, 0.55)
        shape = self.pick(
            [
                {"type": "sphere"},
                {"type": "box", "size": 2},
                {"type": "box", "size": 2},
                {"type": "cylinder"},
                None,
                None,
            ]
        )
        node: Json = {
            "shape": shape or self.lathed_mesh(),
            "scale": size * np.array([self.pick([1, 1, 1, 0.4, 0.05, 2]) for _ in range(3)]),
        }
        if self.chance(0.15):  # Railings, slats or leaves.
            is_leaves = self.chance(0.5)
            step = self.rng.normal(size=3) * 0.05
            parts = [
                {
                    "shape": {"type": "disk"},
                    "scale": size / 6,
                    "translate": self.rng.normal(size=3) * size / 2,
                    "rotate": self.rng.uniform(0, 360, 3),
                }
                if is_leaves
                else {"shape": {"type": "box"}, "scale": [size / 20, 2 * size, size / 8], "translate": step * index}
                for index in range(80 if is_leaves else 12)
            ]
            node = {"children": parts}
        elif self.chance(0.2):  # Panels and mouldings, which only their normals and fine shadows tell apart.
            sizes = [size * self.rng.uniform([0.05, 0.05, 0.9], [3, 3, 1.1]) for _ in range(14)]
            places = [size * self.rng.uniform([-1, -1, -0.04], [1, 1, 0.04]) for _ in sizes]
            boxes = zip(sizes, places, strict=True)
            node = {"children": [{"shape": {"type": "box"}, "scale": scale, "translate": at} for scale, at in boxes]}
        x, z = self.rng.uniform(-reach, reach, 2)
        rotation = self.rng.uniform(0, 360, 3) * (1 if self.chance(0.4) else np.array([0, 1, 0]))
        height = size if self.chance(0.6) else self.rng.uniform(0, 2)
        return {**node, "translate": [x, height, z], "rotate": rotation, "material": f"m{self.rng.integers(12)}"}

    def environment(self) -> Json:
        sky = {"sun_elevation": self.rng.uniform(5, 70), "sun_angle": self.pick([0.533, 3]), "haze": self.between(1, 8)}
        source = self.pick(
            [{"sky": sky}, {"image": self.pick(self.hdris)}, {"image": self.pick(self.hdris)}, {"color": self.light(1)}]
        )
        return {**source, "rotation": self.rng.uniform(0, 360)}

    def lamp(self, materials: Json) -> Json:
        position = self.rng.uniform([-2.5, 1, -2.5], [2.5, 2.8, 2.5])
        if self.chance(0.2):
            return {
                "light": {"type": self.pick(["point", "spot"]), "intensity": self.light(self.between(1, 10))},
                "translate": position,
            }
        size, name = self.between(0.08, 1.5), f"lamp{len(materials)}"
        materials[name] = {"color": 0, "emission": self.light(self.between(0.5, 4) / size**2)}
        rotation = [self.pick([180, 180, 0, 90]), self.rng.uniform(0, 360), 0]
        return {
            "shape": {"type": self.pick(["sphere", "disk"]), "radius": size / 2},
            "material": name,
            "translate": position,
            "rotate": rotation,
        }

    def walls(self, materials: Json) -> list[Json]:
        """Of a room that is 6 m wide and 3 m high. One has an opening, which may have a pane."""
        gap = self.pick([0, 1, 3, 5])
        boxes = [
            ([0, 3.05, 0], [6.2, 0.1, 6.2]),
            ([0, 1.5, -3.05], [6.2, 3, 0.1]),
            ([0, 1.5, 3.05], [6.2, 3, 0.1]),
            ([-3.05, 1.5, 0], [0.1, 3, 6.2]),
            ([3.05, 0.4, 0], [0.1, 0.8, 6.2]),
        ]
        boxes += [([3.05, 1.9, side * (1.55 + gap / 4)], [0.1, 2.2, 3.1 - gap / 2]) for side in (-1, 1)]
        nodes = [
            {"shape": {"type": "box", "size": size}, "translate": at, "material": f"wall{self.rng.integers(3)}"}
            for at, size in boxes
        ]
        if self.chance(0.3):
            materials["pane"] = {"type": "dielectric"}
            nodes.append(
                {"shape": {"type": "box", "size": [0.01, 3, 6]}, "translate": [3.2, 1.5, 0], "material": "pane"}
            )
        return nodes if gap else [*nodes, self.lamp(materials)]

    def camera(self, distance: float) -> Json:
        angle = self.rng.uniform(0, 2 * np.pi)
        position = [distance * np.cos(angle), self.rng.uniform(0.3, 2.6), distance * np.sin(angle)]
        target = self.rng.uniform([-1, 0, -1], [1, 1.2, 1])
        return {
            "position": position,
            "look_at": target,
            "fov": self.between(9, 50),
            "aperture": self.between(0.005, 0.06) if self.chance(0.12) else 0,
        }

    def scene(self) -> Json:
        materials = {f"m{index}": self.material() for index in range(12)}
        materials |= {f"wall{index}": self.material(is_wall=True) for index in range(4)}
        is_room = self.chance(0.42)
        nodes = [self.thing(2 if is_room else 1.5) for _ in range(self.rng.integers(15, 80))]
        environment = self.environment()
        if not is_room and self.models and self.chance(0.2):
            nodes = [*nodes[:5], {"file": self.pick(self.models), "scale": 0.3}]
        if is_room or self.chance(0.5):
            nodes.append({"shape": {"type": "quad", "size": 6.2 if is_room else 30}, "material": "wall3"})
        if is_room:
            nodes += self.walls(materials)
        elif self.chance(0.06):
            environment |= {"medium": {"scattering": self.between(0.02, 0.2)}, "medium_radius": 6}
        nodes += [self.lamp(materials) for _ in range(self.pick([0, 1, 1, 2, 3] if is_room else [0, 0, 0, 1]))]
        render = {"transparent": not is_room and self.chance(0.3), "max_bounces": self.pick([4, 8, 8, 16])}
        camera = self.camera(2.9 if is_room else self.between(3, 8))
        return {"camera": camera, "render": render, "environment": environment, "materials": materials, "nodes": nodes}
