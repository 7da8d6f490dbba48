"""Renders one scene with Mitsuba 3, in a process of its own. It takes a Job as JSON, and prints the seconds taken."""

import json
import sys
import time
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Job:
    scene: str
    variant: str
    width: int
    height: int
    renders: list[tuple[int, int, int, str]]  # For each: its samples, those of one pass, a seed, and a file or "".


def main() -> None:
    import drjit as dr
    import mitsuba as mi

    job = Job(**json.loads(sys.argv[1]))
    mi.set_variant(job.variant)
    mi.set_log_level(mi.LogLevel.Error)
    scene = mi.load_file(job.scene, resx=job.width, resy=job.height)

    def render(spp: int, per_pass: int, seed: int) -> Any:
        passes = spp // per_pass
        total = mi.render(scene, spp=per_pass, seed=seed << 16)
        for index in range(1, passes):
            total += mi.render(scene, spp=per_pass, seed=seed << 16 | index)
            dr.eval(total)
        mean = total / passes
        dr.eval(mean)
        dr.sync_thread()
        return mean

    seconds = []
    for spp, per_pass, seed, file in job.renders:
        start = time.perf_counter()
        image = render(spp, per_pass, seed)
        seconds.append(time.perf_counter() - start)
        if file:
            mi.Bitmap(image).write(file)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
