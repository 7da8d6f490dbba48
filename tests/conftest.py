import os
import subprocess
from pathlib import Path

import pytest

SHRINKER = """#!/usr/bin/env bash
has_gpu=%s
small=(--size 16x12)
[[ $* == *--samples* ]] || small+=(--spp 4)
[[ $1 =~ ^(diff|info|merge|schema|selftest|trace|--version)$ ]] && small=()
$has_gpu || set -- "${@/#--gpu/--cpu}"
%s "$@" "${small[@]}" || [[ $? == 3 && $has_gpu == false && $1 == --compare ]]
"""


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["TWINRAY_BUILD"])


@pytest.fixture
def run(tmp_path):
    """Runs a command in the test's folder, expects the status, and gives all that it printed."""

    def run_command(*command, status=0, **options):
        result = subprocess.run(
            command,
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    return run_command


@pytest.fixture
def has_gpu(run):
    said = run("render", "--size", "1x1", "--spp", "1", "-o", "probe.png")
    assert "on the GPU" in said or os.environ.get("TWINRAY_REQUIRE_GPU") != "1", said
    return "on the GPU" in said


@pytest.fixture
def shrunk(has_gpu, tmp_path):
    """Makes a program that stands before a command. It keeps the images small, and does without a GPU if it must."""

    def make(name, command):
        program = tmp_path / name
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(SHRINKER % ("true" if has_gpu else "false", command))
        program.chmod(0o755)
        return program

    return make
