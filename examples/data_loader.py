#!/usr/bin/env python3
"""Feeds a PyTorch DataLoader with views of a model, each with a texture, a pose and a light of its own."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import twinray
from torch.utils.data import DataLoader


class Views:
    """Item N is the same in every process and on every device."""

    def __init__(self, model: Path, count: int) -> None:
        self.count = count
        self.renderer: twinray.Renderer | None = None
        self.scene = twinray.Scene(
            {
                "camera": {"position": [0, 0.5, 2.5], "look_at": [0, 0, 0]},
                "render": {"width": 64, "height": 64, "spp": 16},
                "environment": {"color": 0.5},
                "materials": {"paint": {"type": "principled"}},
                "nodes": [
                    {"name": "model", "file": model, "fit": 1, "two_sided": True, "material": "paint", "dynamic": True},
                    {"name": "lamp", "light": {"type": "point"}, "translate": [1, 2, 2]},
                ],
            }
        )

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> dict[str, Any]:
        # A renderer cannot be pickled, so each worker process makes its own.
        self.renderer = self.renderer or twinray.Renderer(gpu_memory=2**29)
        random = np.random.default_rng(index)
        texture = twinray.Texture(random.random((8, 8, 3)))
        self.scene.update_material("paint", {"color": {"image": texture}, "roughness": random.random()})
        self.scene.update_light("lamp", {"intensity": 20 * random.random()})
        angle, turn = random.uniform(0, 2 * np.pi), np.eye(4)
        turn[0:3:2, 0:3:2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        self.scene.set_transform("model", turn)
        views = self.renderer.render_views(self.scene, [self.scene.calibration], ["color", "depth"], seeds=[index])
        return {name: images[0] for name, images in views.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--count", type=int, default=64)
    arguments = parser.parse_args()
    views: Any = Views(arguments.model, arguments.count)
    # CUDA does not survive a fork.
    for batch in DataLoader(views, batch_size=16, num_workers=2, multiprocessing_context="spawn"):
        print(tuple(batch["color"].shape), tuple(batch["depth"].shape), f"mean {batch['color'].mean():.3f}")


if __name__ == "__main__":
    main()
