"""Twinray, Cycles and Mitsuba 3 behind one interface, each run as the program that a user would start."""

import json
import os
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from typing import Protocol

from mitsuba_job import Job
from versus_scenes import MODELS

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Task:
    """What every contender is to render."""

    scene: Path
    device: str
    size: tuple[int, int]
    spp: int
    filter: str


@dataclass(frozen=True)
class Launch:
    output: str
    seconds: float
    host_bytes: int


def launch(*words: object) -> Launch:
    command = [str(word) for word in words]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, errors="replace") as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {' '.join(command)}\n{output[-1000:]}")
    return Launch(output, time.perf_counter() - start, usage.ru_maxrss * 1024)


class Contender(Protocol):
    name: str

    def can_render(self, task: Task) -> bool: ...

    def prepare(self, scene: Path) -> None:
        """Does what is needed once for a scene, and is not timed. Several scenes may be prepared at once."""

    def write_images(self, task: Task, files: dict[int, Path]) -> float:
        """Writes a PFM file for each seed, and gives the seconds that one takes, without loading or saving."""

    def start_to_finish(self, task: Task, file: Path) -> Launch: ...


@dataclass
class Twinray:
    name: str
    program: Path
    flags: str = ""

    def can_render(self, task: Task) -> bool:
        return True

    def prepare(self, scene: Path) -> None:
        """It reads every scene as it is."""

    def start_to_finish(self, task: Task, file: Path, seed: int = 0) -> Launch:
        width, height = task.size
        flags = f"--{task.device} --size {width}x{height} --spp {task.spp} --filter {task.filter} --seed {seed}"
        flags += f" {self.flags} --quiet --stats /dev/stdout"
        return launch(self.program, task.scene, *flags.split(), "-o", file)

    def write_images(self, task: Task, files: dict[int, Path]) -> float:
        """Each image has a process of its own, so its time includes the training of its path guide."""
        launches = [self.start_to_finish(task, file, seed) for seed, file in files.items()]
        return float(median(json.loads(each.output)["seconds"]["render"] for each in launches))


class Mitsuba:
    """In the variant and with the size of pass that prove fastest. Trying them also fills its cache of kernels."""

    name = "Mitsuba"

    def __init__(self) -> None:
        self.fastest: dict[Path, tuple[str, int]] = {}

    def can_render(self, task: Task) -> bool:
        return task.scene.suffix == ".xml"

    def prepare(self, scene: Path) -> None:
        scene.with_name("tent.xml").write_text(scene.read_text())
        scene.with_name("box.xml").write_text(scene.read_text().replace('<rfilter type="tent"', '<rfilter type="box"'))

    def run(self, task: Task, variant: str, renders: list[tuple[int, int, int, str]]) -> Launch:
        job = Job(str(task.scene.with_name(f"{task.filter}.xml")), variant, *task.size, renders)
        return launch(sys.executable, BENCH / "mitsuba_job.py", json.dumps(asdict(job)))

    def settings(self, task: Task) -> tuple[str, int]:
        if task.scene not in self.fastest:
            trials = []
            for variant in ["cuda_ad_rgb"] if task.device == "gpu" else ["llvm_ad_rgb", "scalar_rgb"]:
                sizes = [task.spp] if variant == "scalar_rgb" else [max(task.spp // parts, 1) for parts in (1, 4, 16)]
                renders = [render for each in sizes for render in [(each, each, 0, ""), (task.spp, each, 0, "")]]
                seconds = json.loads(self.run(task, variant, renders).output)[1::2]
                trials += [(taken, variant, each) for taken, each in zip(seconds, sizes, strict=True)]
            self.fastest[task.scene] = min(trials)[1:]
        return self.fastest[task.scene]

    def start_to_finish(self, task: Task, file: Path) -> Launch:
        variant, per_pass = self.settings(task)
        return self.run(task, variant, [(task.spp, per_pass, 0, str(file))])

    def write_images(self, task: Task, files: dict[int, Path]) -> float:
        variant, per_pass = self.settings(task)
        renders = [
            (per_pass, per_pass, 0, ""),
            *[(task.spp, per_pass, seed, str(file)) for seed, file in files.items()],
        ]
        return float(median(json.loads(self.run(task, variant, renders).output)[1:]))


@dataclass
class Cycles:
    python: Path  # One that can import bpy.
    name = "Cycles"

    def can_render(self, task: Task) -> bool:
        """It has no tent filter, and convert_scene.py does not know all that Veach's scenes use."""
        return task.filter == "box" and not task.scene.parent.name.startswith("veach")

    def prepare(self, scene: Path) -> None:
        if scene.with_suffix(".blend").exists():
            return
        source = scene
        if scene.parent.name in MODELS:
            description = json.loads(scene.read_text())
            model = Path(description["nodes"][0]["file"])
            if b"EXT_meshopt_compression" in model.read_bytes():
                description["nodes"][0]["file"] = str(scene.with_name("plain.glb"))
                launch(self.python, BENCH / "cycles/unpack_meshopt.py", model, scene.with_name("plain.glb"))
                (source := scene.with_name("plain.json")).write_text(json.dumps(description))
        launch(self.python, BENCH / "cycles/convert_scene.py", source, scene.with_suffix(".blend"))

    def run(self, task: Task, renders: list[tuple[int, int, str]]) -> Launch:
        job = {
            "blend": str(task.scene.with_suffix(".blend")),
            "device": task.device,
            "size": task.size,
            "renders": renders,
        }
        return launch(self.python, BENCH / "cycles/render_job.py", json.dumps(job))

    def start_to_finish(self, task: Task, file: Path) -> Launch:
        return self.run(task, [(task.spp, 0, str(file))])

    def write_images(self, task: Task, files: dict[int, Path]) -> float:
        """Cycles cannot time its tracing alone, so the time of a render of one sample is taken away."""
        renders = [(1, 0, "")] * 4 + [(task.spp, seed, str(file)) for seed, file in files.items()]
        seconds = json.loads(self.run(task, renders).output.rpartition("\nseconds: ")[2].splitlines()[0])
        return float(median(seconds[4:]) - median(seconds[1:4])) * task.spp / (task.spp - 1)
