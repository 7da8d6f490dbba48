"""Twinray and Mitsuba 3 behind one interface, each run as the program that a user would start."""

import json
import os
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

from mitsuba_job import Job

Size = tuple[int, int]


@dataclass(frozen=True)
class Launch:
    output: str
    seconds: float
    host_bytes: int


def launch(command: list[str]) -> Launch:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {' '.join(command)}")
    return Launch(output, time.perf_counter() - start, usage.ru_maxrss * 1024)


class Contender(Protocol):
    def tracing_seconds(self, size: Size, spp: int, repeats: int) -> list[float]:
        """Of warm renders, without loading or saving."""

    def write_images(self, size: Size, images: list[tuple[int, Path]]) -> None:
        """With independent noise. For each: its samples and its file."""

    def start_to_finish(self, size: Size, spp: int, file: Path) -> Launch: ...


class Twinray:
    def __init__(self, program: Path, scene: Path, device: str) -> None:
        self.command = [str(program), str(scene), f"--{device}", "--strict", "--quiet", "--stats", "/dev/stdout"]

    def start_to_finish(self, size: Size, spp: int, file: Path, seed: int = 0) -> Launch:
        flags = f"-D resx={size[0]} -D resy={size[1]} --spp {spp} --seed {seed}".split()
        return launch([*self.command, *flags, "-o", str(file)])

    def tracing_seconds(self, size: Size, spp: int, repeats: int) -> list[float]:
        file = Path(self.command[1]).with_name("timed.pfm")
        return [json.loads(self.start_to_finish(size, spp, file).output)["seconds"]["render"] for _ in range(repeats)]

    def write_images(self, size: Size, images: list[tuple[int, Path]]) -> None:
        for seed, (spp, file) in enumerate(images):
            self.start_to_finish(size, spp, file, seed)


class Mitsuba:
    """In the variant and with the size of pass that prove fastest. Trying them also fills its cache of kernels."""

    def __init__(self, scene: Path, device: str, size: Size, spp: int) -> None:
        self.scene = scene
        pass_sizes = [spp, spp // 4, spp // 16]
        trials = []
        for variant in ["cuda_ad_rgb"] if device == "gpu" else ["llvm_ad_rgb", "scalar_rgb"]:
            self.variant = variant
            tried = pass_sizes[:1] if variant == "scalar_rgb" else pass_sizes
            renders = [render for each in tried for render in [(each, each, 0, ""), (spp, each, 0, "")]]
            seconds = json.loads(self.run(size, renders).output)[1::2]
            trials += [(taken, variant, each) for taken, each in zip(seconds, tried, strict=True)]
        _, self.variant, self.per_pass = min(trials)

    def run(self, size: Size, renders: list[tuple[int, int, int, str]]) -> Launch:
        job = Job(str(self.scene), self.variant, *size, renders)
        return launch([sys.executable, str(Path(__file__).with_name("mitsuba_job.py")), json.dumps(asdict(job))])

    def start_to_finish(self, size: Size, spp: int, file: Path) -> Launch:
        return self.run(size, [(spp, self.per_pass, 0, str(file))])

    def tracing_seconds(self, size: Size, spp: int, repeats: int) -> list[float]:
        seconds: list[float] = json.loads(self.run(size, [(spp, self.per_pass, 0, "")] * (1 + repeats)).output)
        return seconds[1:]

    def write_images(self, size: Size, images: list[tuple[int, Path]]) -> None:
        self.run(size, [(spp, min(spp, 1024), seed, str(file)) for seed, (spp, file) in enumerate(images)])
