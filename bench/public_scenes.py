"""Where the benchmarks find the program and the public scenes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RENDER = ROOT / "build/bin/render"
DATA = Path(os.environ.get("TWINRAY_DATA", ROOT.parent / "shared")).resolve()


def unpacked(names: Iterable[str]) -> Iterator[tuple[str, Path]]:
    """Each name with its scene.xml, which is there until the next. A scene that is absent is reported as skipped."""
    for name in names:
        archive = DATA / f"scenes/{name}.tar.xz"
        if not archive.exists():
            print(f"skipped {name}: there is no {archive}; set TWINRAY_DATA", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
            yield name, Path(folder, name, "scene.xml")
