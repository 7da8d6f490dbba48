"""Runs each benchmark that the manual names, on a small scene. It must print its table; the times in it are free."""

import os
import re
import sys
import tarfile

import pytest

SCENE = """<scene version="3.0.0">
  <default name="resx" value="32"/>
  <default name="resy" value="32"/>
  <integrator type="path"><integer name="max_depth" value="3"/></integrator>
  <sensor type="perspective">
    <float name="fov" value="40"/>
    <transform name="to_world"><lookat origin="0, 2, 5" target="0, 0, 0" up="0, 1, 0"/></transform>
    <film type="hdrfilm">
      <integer name="width" value="$resx"/><integer name="height" value="$resy"/><rfilter type="tent"/>
    </film>
  </sensor>
  <emitter type="constant"><rgb name="radiance" value="1"/></emitter>
  <shape type="obj"><string name="filename" value="pyramid.obj"/><boolean name="face_normals" value="true"/></shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="2"/><rotate x="1" angle="-90"/><translate y="-0.5"/></transform>
  </shape>
</scene>"""

PYRAMID = """v 0 1 0
v -1 -0.5 1
v 1 -0.5 1
v 1 -0.5 -1
v -1 -0.5 -1
f 1 2 3
f 1 3 4
f 1 4 5
f 1 5 2
"""


@pytest.fixture
def scene(tmp_path):
    """A pyramid on a floor, which is also packed under the names of two public scenes."""
    file = tmp_path / "pyramid/scene.xml"
    file.parent.mkdir()
    file.write_text(SCENE)
    file.with_name("pyramid.obj").write_text(PYRAMID)
    (tmp_path / "scenes").mkdir()
    for name in "cornell-box", "kitchen":
        with tarfile.open(tmp_path / f"scenes/{name}.tar.xz", "w:xz") as archive:
            archive.add(file.parent, name)
    return file


@pytest.fixture
def script(run, shrunk, root, build, scene, tmp_path):
    def run_script(name, *arguments, shrink=False):
        render = shrunk("render", build / "bin/render") if shrink else build / "bin/render"
        environment = os.environ | {"TWINRAY_DATA": str(tmp_path)}
        return run(sys.executable, root / "bench" / name, "--render", render, *arguments, env=environment)

    return run_script


def rows_of(output):
    """The cells of all tables, by the first of each row. Every figure must be a number."""
    assert not re.search(r"\b(nan|inf)\b", output), output
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines() if line.startswith("| "))
    return {row[0]: row[1:] for row in rows}


def test_throughput(script):
    rows = rows_of(script("throughput", "--repeats", "1", shrink=True))
    assert list(rows) == ["Scene", "cornell-box", "kitchen"]
    assert len(rows["kitchen"]) == len(rows["Scene"])


def test_views(script, scene, root):
    sizes = "--views 3 --small-views 5 --model-count 3 --size 16 --spp 2 --triangles 100 --repeats 1 --device cpu"
    rows = rows_of(script("views", scene, "--models", root / "tests/scenes/animation", *sizes.split()))
    assert list(rows)[1:5] == ["RGBA PNG", "Four passes, EXR", "Four passes, arrays", "Small views, arrays"]
    assert list(rows)[-3:] == ["Turning a dynamic mesh", "Models", "3"]


def test_loading(script):
    rows = rows_of(script("loading", "--repeats", "1", "--millions", "0.01"))
    assert [rows[name][0] for name in ("kitchen", "sheet.obj", "sheet.ply", "sheet.glb")] == ["4", *["10,000"] * 3]


def test_limits(script):
    rows = rows_of(script("limits", "--scale", "0.02"))
    names = list(rows)
    refusals = names[1 : names.index("Growth")]
    assert len(refusals) == 5 and all(rows[name][1].isdigit() for name in refusals), "each is refused, for its limit"
    assert names[-1] == "Left by each Python renderer"


def test_rays(run, build, scene):
    rows = rows_of(run(build / "bench/rays_bench", scene))
    assert list(rows) == ["Scene", "pyramid"]
    assert int(rows["pyramid"][0]) > 0


def test_noise(run, build, scene):
    assert list(rows_of(run(build / "bench/noise_bench", "cpu", scene))) == ["Scene", "pyramid"]


def test_scale(run, build):
    assert list(rows_of(run(build / "bench/scale_bench", "cpu", "0.01")))[-1] == "10200"


def test_trees(run, build, scene, has_gpu):
    if not has_gpu:
        pytest.skip("there is no GPU")
    assert rows_of(run(build / "bench/trees_bench", scene))["pyramid"][0] == "6"  # With the floor's two.


def test_metrics(script):
    pytest.importorskip("flip_evaluator")
    pytest.importorskip("skimage")
    assert "lanterns" in rows_of(script("metrics"))


def test_agreement(script):
    pytest.importorskip("mitsuba")
    rows = rows_of(script("agreement", "cornell-box", "--spp", "256", "--variant", "scalar_rgb"))
    assert rows["cornell-box"][1] == "100.0%"


def test_versus_another_build(script, build):
    flags = ["--device", "cpu", "--size", "32x18", "--launch", "--baseline", build / "bin/render"]
    rows = rows_of(script("versus", "cornell-box", *flags))
    assert rows["cornell-box"][:2] == ["box", "Baseline"] and float(rows["cornell-box"][3]) > 0
    assert list(rows)[-1] == "Baseline, box"


def test_versus_mitsuba(script):
    pytest.importorskip("mitsuba")
    rows = rows_of(script("versus", "cornell-box", "--device", "cpu", "--size", "64x36", "--mitsuba"))
    assert list(rows)[-2:] == ["Mitsuba, box", "Mitsuba, tent"]


def test_denoising(script, build):
    if not (build / "oidn").exists():
        pytest.skip("Open Image Denoise was not installed")
    rows = rows_of(script("denoising", "kitchen", "--size", "48x32", "--converged-spp", "1024", "--seeds", "1"))
    noisy, builtin, oidn = map(float, rows["kitchen"][:3])
    assert min(noisy, builtin, oidn) > 0


def test_growth(script):
    assert list(rows_of(script("growth", "--device", "cpu", "--factors", "0.01")))[1:] == [
        "cloud x 0.01",
        "hair x 0.01",
    ]
