"""What users stored with an earlier release still opens. Its manual's programs are run by test_manual.py."""

import shutil
from pathlib import Path

import numpy as np
import pytest

RELEASES = Path(__file__).resolve().parents[1] / "releases"

CHECKPOINTS = {
    "plain": ["scene.json"],
    "passes": ["scene.json"],
    "crop": ["scene.json", "--crop", "6x4+3+2", "--transparent"],
    "adaptive": ["scene.json", "--noise-threshold", "0.2"],
    "built-in": ["--size", "12x8"],
}


def pixels_of(path):
    return np.frombuffer(path.read_bytes().split(b"\n", 3)[3], "<f4").reshape(-1, 3)


@pytest.fixture
def stored(tmp_path):
    """The checkpoints of 1.0.0, in format 1."""
    return shutil.copytree(RELEASES / "1.0.0/checkpoints", tmp_path, dirs_exist_ok=True)


@pytest.fixture
def stored_in_format_2(tmp_path):
    return shutil.copytree(RELEASES / "2.0.0/checkpoints", tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "scene", sorted(RELEASES.glob("*/scenes/*.json")), ids=lambda path: f"{path.parts[-3]}-{path.stem}"
)
def test_a_saved_scene_gives_its_picture_but_for_noise(run, tmp_path, scene):
    run("render", scene, "--strict", "-o", "now.pfm")
    now, then = (np.minimum(pixels_of(path), 2) for path in (tmp_path / "now.pfm", scene.with_suffix(".pfm")))
    np.testing.assert_allclose(now.mean(axis=0), then.mean(axis=0), rtol=0.02)
    assert np.abs(now - then).mean() < 0.08 * then.mean()


@pytest.mark.parametrize("name", [*CHECKPOINTS, "doubled-faces", "behind-pane"])
def test_a_checkpoint_merges_to_its_picture(run, stored, name):
    run("render", "merge", f"{name}.exr", "-o", "now.pfm")
    picture = "plain" if name == "passes" else name  # passes.pfm is of the same samples, but denoised.
    assert (stored / "now.pfm").read_bytes() == (stored / f"{picture}.pfm").read_bytes()


def test_a_checkpoint_with_passes_can_be_denoised(run, stored):
    run("render", "merge", "passes.exr", "--denoise", "-o", "now.pfm")
    run("render", "scene.json", "--spp", "4096", "--seed", "1", "-o", "converged.pfm")
    converged = pixels_of(stored / "converged.pfm")
    denoised, noisy = (np.abs(pixels_of(stored / name) - converged).mean() for name in ("now.pfm", "plain.pfm"))
    assert denoised < noisy


def test_parts_merge_to_the_whole(run, stored):
    run("render", "merge", "part-1.exr", "part-0.exr", "-o", "now.pfm")
    assert (stored / "now.pfm").read_bytes() == (stored / "plain.pfm").read_bytes()


@pytest.mark.parametrize("name", CHECKPOINTS)
def test_a_checkpoint_continues(run, stored, name):
    said = run("render", *CHECKPOINTS[name], "--spp", "48", "--checkpoint", f"{name}.exr", "-o", "now.pfm")
    assert f"Continuing from the {32 if name == 'adaptive' else 8} spp" in said


def test_a_checkpoint_from_before_a_correction_is_kept_and_not_continued(run, stored):
    old = (stored / "doubled-faces.exr").read_bytes()
    job = ["render", "model.obj", "--size", "12x8", "--spp", "48"]
    said = run(*job, "--checkpoint", "doubled-faces.exr", "-o", "now.pfm")
    assert "starting afresh" in said and "both sides" in said
    assert (stored / "doubled-faces.exr.old").read_bytes() == old
    run(*job, "-o", "fresh.pfm")
    run("render", "diff", "fresh.pfm", "now.pfm")
    assert "Continuing from the 48 spp" in run(*job, "--checkpoint", "doubled-faces.exr")


def test_a_checkpoint_from_behind_a_pane_is_not_mixed_in(run, stored):
    said = run("render", "behind-pane.json", "--spp", "16", "--checkpoint", "behind-pane.exr", "-o", "now.pfm")
    assert "starting afresh" in said and "through glass" in said
    assert pixels_of(stored / "now.pfm").mean() > 0.1 > pixels_of(stored / "behind-pane.pfm").mean()


def test_a_checkpoint_of_a_room_continues_with_path_guiding(run, stored):
    said = run("render", "scene.json", "--guiding", "on", "--spp", "48", "--checkpoint", "plain.exr", "-o", "now.pfm")
    assert "Continuing from the 8 spp" in said


def test_the_checkpoint_of_another_scene_is_refused_whatever_was_corrected(run, stored):
    (stored / "other.obj").write_text((stored / "model.obj").read_text() + "# Another file.\n")
    said = run("render", "other.obj", "--size", "12x8", "--checkpoint", "doubled-faces.exr", status=2)
    assert "scene_hash" in said


def test_a_part_from_before_a_correction_is_not_averaged_with_a_corrected_one(run, stored):
    run("render", "model.obj", "--size", "12x8", "--spp", "16", "--samples", "8:16", "-o", "new.exr")
    for parts in ["doubled-faces-part.exr", "new.exr"], ["new.exr", "doubled-faces-part.exr"]:
        assert "doubled-faces" in run("render", "merge", *parts, "-o", "now.pfm", status=2)


def test_a_part_merges_with_a_new_one(run, stored):
    run("render", "scene.json", "--spp", "8", "--samples", "3:8", "-o", "new.exr")
    assert "with 8 spp" in run("render", "merge", "part-0.exr", "new.exr", "-o", "now.pfm")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("plain", ""),
        ("guided", "--guiding on"),
        ("studio", "--studio"),
        ("layers", "--passes lighting,light_groups,ambient_occlusion,crypto_object"),
    ],
)
def test_a_checkpoint_in_format_2_merges_to_its_picture_and_continues(run, stored_in_format_2, name, flags):
    run("render", "merge", f"{name}.exr", "-o", "now.pfm")
    assert (stored_in_format_2 / "now.pfm").read_bytes() == (stored_in_format_2 / f"{name}.pfm").read_bytes()
    said = run("render", "scene.json", *flags.split(), "--spp", "48", "--checkpoint", f"{name}.exr", "-o", "now.exr")
    assert "Continuing from the 8 spp" in said


def test_parts_in_format_2_merge_to_the_whole(run, stored_in_format_2):
    run("render", "merge", "part-1.exr", "part-0.exr", "-o", "now.pfm")
    assert (stored_in_format_2 / "now.pfm").read_bytes() == (stored_in_format_2 / "plain.pfm").read_bytes()
