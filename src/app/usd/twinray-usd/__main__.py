"""twinray-usd FILE INHERITED_VARIANT VARIANT: turns a USD stage into a GLB.

The first line of its output is a JSON object with the files that were read, the variants on offer and the one that was
chosen. The GLB follows. It ends with status 2 and a message if it cannot convert the file.
"""

import json
import os
import resource
import shlex
import sys
from pathlib import Path
from typing import Any

from glb import RefusalError

# Where the command in the message below puts the packages, for an interpreter that pip may not change.
OWN_PACKAGES = Path.home() / f".local/share/twinray/python{sys.version_info.major}.{sys.version_info.minor}"


def limit_resources() -> None:
    """A stage can refer to any number of files, so its own size says nothing about what it needs."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for kind, most in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CPU, 1800), (resource.RLIMIT_CORE, 0)):
        present = resource.getrlimit(kind)[0]
        limit = most if present == resource.RLIM_INFINITY else min(most, present)
        resource.setrlimit(kind, (limit, limit))


def convert(path: str, inherited_variant: str, variant: str, report: dict[str, Any]) -> bytes:
    sys.path.append(str(OWN_PACKAGES))
    try:
        from stage import convert_stage
    except ModuleNotFoundError as error:
        target = [] if sys.prefix != sys.base_prefix else ["--target", str(OWN_PACKAGES)]
        command = shlex.join([sys.executable, "-m", "pip", "install", *target, "usd-core", "numpy"])
        raise RefusalError(f"reading USD needs Pixar's library; install it with: {command}") from error
    return convert_stage(path, inherited_variant, variant, report)


def main() -> int:
    # USD prints its own diagnostics, which may quote files that the scene is not allowed to read.
    output, errors = (os.fdopen(os.dup(stream), "wb") for stream in (1, 2))
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    limit_resources()

    report: dict[str, Any] = {"files": []}
    glb, status = b"", 0
    try:
        path, inherited_variant, variant = sys.argv[1:]
        glb = convert(path, inherited_variant, variant, report)
    except RefusalError as refusal:
        errors.write(str(refusal).encode(errors="replace"))
        status = 2
    except Exception as error:
        errors.write(f"the stage cannot be converted ({type(error).__name__}: {error})".encode(errors="replace"))
        status = 2
    with output, errors:
        output.write(json.dumps(report).encode() + b"\n")
        output.write(glb)
    return status


sys.exit(main())
