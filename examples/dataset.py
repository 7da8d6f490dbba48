#!/usr/bin/env python3
"""Renders a small multi-view data set: for each view a picture, and its depth, mask and camera."""

import argparse
from pathlib import Path

import numpy as np
import twinray
from numpy.typing import NDArray


def build_scene(size: int) -> twinray.Scene:
    """A floor, and on it a subject that is made of a NumPy mesh."""
    corners = np.concatenate([np.eye(3), -np.eye(3)])
    faces = [[0, 1, 2], [2, 1, 3], [3, 1, 5], [5, 1, 0], [2, 4, 0], [3, 4, 2], [5, 4, 3], [0, 4, 5]]
    return twinray.Scene(
        {
            "render": {"width": size, "height": size, "spp": 64},
            "environment": {"color": 0.8},
            "materials": {"red": {"type": "principled", "color": [0.8, 0.1, 0.1], "roughness": 0.3}},
            "nodes": [
                {"shape": {"type": "quad", "size": 20}, "translate": [0, -1, 0]},
                {"name": "subject", "shape": twinray.Mesh(corners, faces), "material": "red"},
            ],
        }
    )


def pose_at(angle: float) -> NDArray[np.float64]:
    """From above the floor towards the origin. Its columns are right, down, ahead and the position."""
    position = np.array([4 * np.sin(angle), 1.5, 4 * np.cos(angle)])
    ahead = -position / np.linalg.norm(position)
    right = np.array([np.cos(angle), 0, -np.sin(angle)])
    pose = np.eye(4)
    pose[:3] = np.stack([right, np.cross(ahead, right), ahead, position], axis=1)
    return pose


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--views", type=int, default=8)
    parser.add_argument("--size", type=int, default=256)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)

    scene = build_scene(arguments.size)
    subject = scene.object_ids("subject")
    focal, center = 1.5 * arguments.size, (arguments.size - 1) / 2
    intrinsics = np.array([[focal, 0, center], [0, focal, center], [0, 0, 1]])

    renderer = twinray.Renderer()
    for view in range(arguments.views):
        pose = pose_at(2 * np.pi * view / arguments.views)
        scene.calibration = twinray.Calibration(intrinsics, pose)
        renderer.render(scene)
        renderer.save(arguments.folder / f"{view:04}.png")
        np.savez_compressed(
            arguments.folder / f"{view:04}.npz",
            depth=renderer.read("depth"),
            mask=np.isin(renderer.read("object_id"), subject),
            intrinsics=intrinsics,
            camera_to_world=pose,
        )


if __name__ == "__main__":
    main()
