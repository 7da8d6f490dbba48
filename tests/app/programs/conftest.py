import json

import pytest
from inputs import read_pfm


@pytest.fixture
def render(run):
    """Runs `render` with the words of a line."""
    return lambda line, **options: run("render", *line.split(), **options)


@pytest.fixture
def picture(render, tmp_path):
    def render_picture(line):
        render(f"--cpu --size 16x16 --spp 16 -o picture.pfm {line}")
        return read_pfm(tmp_path / "picture.pfm")

    return render_picture


@pytest.fixture
def info(render):
    def read_info(line):
        said = render(f"info --json {line}")
        return json.loads(said[said.index("{\n") :])

    return read_info
