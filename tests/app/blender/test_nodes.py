"""Every shader node of the Blender engine, beside Cycles.

A case must either agree with Cycles and give no warning, or be listed as one that warns and then name its node.
TWINRAY_BPY may name a Python that has the module bpy, to test that too.
"""

import functools
import json
import os
import shutil
from pathlib import Path

import pytest
from test_blender import BLENDER, run

JOBS = Path(__file__).with_name("node_jobs.py")
FAMILIES = {
    "tiles": "Math VectorMath Ranges Vectors Mix Colours Tables Patterns Images Inputs Links Shaders Relief",
    "strands": "Hair Particles Points",
    "worlds": "World",
}


@pytest.fixture(scope="module", params=["program", "module"])
def results_of(request, tmp_path_factory):
    if request.param == "module":
        command = [os.environ.get("TWINRAY_BPY") or pytest.skip("TWINRAY_BPY is not set"), JOBS]
    elif shutil.which("blender"):
        command = [*BLENDER, "--background", "--python", JOBS, "--"]
    else:
        pytest.skip("there is no blender")

    @functools.cache
    def results(job):
        folder = tmp_path_factory.mktemp(job)
        run(command, job, folder)
        return json.loads((folder / f"{job}.json").read_text())

    return results


def fault_of(case):
    if wanted := case["wanted_warning"]:
        return None if any(wanted in text for text in case["warnings"]) else f"no warning holds {wanted}"
    if case["warnings"]:
        return case["warnings"][0]
    return None if case["error"] <= case["tolerance"] else f"the error is {case['error']:.2g}: {case['where']}"


@pytest.mark.parametrize(("job", "family"), [(job, name) for job, names in FAMILIES.items() for name in names.split()])
def test_a_node_follows_cycles_or_is_named_in_a_warning(results_of, job, family):
    assert {case["family"] for case in results_of(job)} == set(FAMILIES[job].split())
    cases = [case for case in results_of(job) if case["family"] == family]
    worst = max((case for case in cases if not case["wanted_warning"]), key=lambda case: case["error"])
    print(f"{family}: {len(cases)} cases, of which the worst is off by {worst['error']:.1e}: {worst['name']}")
    faults = [f"{case['name']}: {fault}" for case in cases if (fault := fault_of(case))]
    assert not faults, "\n".join(faults)
