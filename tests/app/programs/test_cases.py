"""The cases of tests/cases, whose right results are known from a specification or from another renderer."""

import sys

import pytest


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_every_case_holds(run, root, build, has_gpu, device):
    if device == "gpu" and not has_gpu:
        pytest.skip("there is no GPU")
    count = len(list((root / "tests/cases").glob("*/case.json")))
    flags = ["--gpu"] if device == "gpu" else []
    assert f"{count}/{count}" in run(sys.executable, root / "scripts/check-cases", build / "bin/render", *flags)
