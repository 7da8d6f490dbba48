import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[2]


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
