import sys

import numpy as np
import pytest


def test_embedding(run, build, tmp_path):
    before, after = (float(line.split()[3]) for line in run(build / "tests/bin/embed").splitlines())
    assert 4 < after < before < 5.6
    assert (tmp_path / "embedded.png").exists()


def test_the_data_sets_depths_and_cameras_put_its_masks_on_the_subject(run, root, tmp_path):
    run(sys.executable, root / "examples/dataset.py", "views", "--views", "3", "--size", "32")
    view = np.load(tmp_path / "views/0002.npz")
    rows, columns = np.nonzero(view["mask"])
    rays = np.linalg.inv(view["intrinsics"]) @ np.stack([columns, rows, np.ones_like(rows)])
    points = view["camera_to_world"] @ np.vstack([rays * view["depth"][rows, columns], np.ones_like(rows)])
    assert len(rows) > 100
    np.testing.assert_allclose(np.abs(points[:3]).sum(axis=0), 1, atol=1e-4)


def test_the_data_set_type_checks_against_the_stubs(run, root, tmp_path):
    (tmp_path / "wrong.py").write_text("import twinray\ntwinray.Renderer().render(twinray.InputError())\n")
    check = sys.executable, "-m", "mypy", "--strict", root / "examples/dataset.py", "wrong.py"
    report = run(*check, status=1)
    assert report.startswith("wrong.py:2: error") and 'type "InputError"' in report, report
    assert "Found 1 error" in report, report


def test_the_data_loader(run, root):
    pytest.importorskip("torch")
    said = run(
        sys.executable, root / "examples/data_loader.py", root / "tests/scenes/animation/flag.gltf", "--count", "20"
    )
    assert "(16, 64, 64, 3) (16, 64, 64)" in said and "(4, 64, 64, 3)" in said


def test_checking_an_image(run, root, tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text('{"render": {"width": 16, "height": 16}, "environment": {"color": 0.5}}')
    run("render", scene, "-o", "approved.exr")
    run(root / "examples/check-image", scene, "approved.exr")
    scene.write_text(scene.read_text().replace("0.5", "0.9"))
    run(root / "examples/check-image", scene, "approved.exr", status=1)
    assert (tmp_path / "difference.html").exists()


def test_the_effects(run, root, tmp_path):
    run(sys.executable, root / "examples/effects.py", "effects", "--detail", "16")
    for name in ("cloud", "fur", "wax", "prism"):
        run("render", f"effects/{name}.json", "--strict", "--size", "16x8", "--spp", "2", "-o", f"{name}.png")
        assert (tmp_path / f"{name}.png").exists()
