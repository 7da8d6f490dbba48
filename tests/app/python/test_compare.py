"""Comparing images from files and from arrays."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import twinray
from twinray import Renderer, Scene, compare

GREY = np.full((16, 20, 3), 0.5)


def test_one_changed_value_gives_the_known_errors() -> None:
    test = GREY.copy()
    test[3, 7, 1] = 0.75
    result = compare(GREY, test)
    assert (result.identical, result.differing_pixels, result.first_at, result.max_at) == (False, 1, (7, 3), (7, 3))
    assert result.max_abs == 0.25
    assert result.rmse == pytest.approx(0.25 / np.sqrt(GREY.size))
    assert result.relative_mse == pytest.approx(0.25**2 / 0.26 / GREY.size)
    assert result.psnr == pytest.approx(-20 * np.log10(result.rmse))
    np.testing.assert_array_equal(result.abs_errors, np.abs(test - GREY).max(axis=2))
    assert result.flip == pytest.approx(result.flip_errors.mean()) and result.flip > 0
    assert not result

    for name in "max_abs", "rmse", "relative_mse", "flip", "differing_pixels", "psnr", "ssim":
        value, key = getattr(result, name), name.removeprefix("max_").removeprefix("differing_")
        flag, margin = (f"min_{key}", -0.01) if name in ("psnr", "ssim") else (f"max_{key}", 0.01)
        loose: dict[str, Any] = {flag: value * (1 + margin)}
        tight: dict[str, Any] = {flag: value * (1 - margin)}
        assert compare(GREY, test, **loose) and not compare(GREY, test, **tight), flag

    test[0, 0] = np.nan
    assert compare(GREY, test).unmeasurable_pixels == 1 and not compare(GREY, test, max_rmse=9)


def test_any_layout_of_the_same_values_is_identical() -> None:
    ramp = np.arange(320.0).reshape(16, 20)
    opaque = np.stack([ramp, ramp, ramp, np.ones_like(ramp)], axis=2)
    for same in ramp.tolist(), np.asfortranarray(ramp), ramp.astype(np.float16), opaque, opaque[..., :3]:
        result = compare(ramp, same)
        assert result and result.identical and result.first_at is None


@pytest.mark.parametrize("extension", ["exr", "png"])
def test_the_answers_are_those_of_render_diff(
    run: Callable[..., str], room: Scene, tmp_path: Path, extension: str
) -> None:
    renderer, arrays = Renderer("cpu"), []
    paths = tmp_path / f"a.{extension}", tmp_path / f"b.{extension}"
    for seed, path in enumerate(paths):
        room.edit({"render": {"seed": seed, "width": 48, "height": 32}})
        renderer.render(room)
        renderer.save(path)
        arrays.append(renderer.picture() if extension == "png" else renderer.read())
    command = "render", "diff", *paths, "--noise", "--exposure", "1", "--pixels-per-degree", "30"
    theirs = json.loads(run(*command, "--json", "--heat-map", "theirs.png"))
    for reference, test in paths, arrays, (str(paths[0]), arrays[1]):
        files: dict[str, Any] = {"report": tmp_path / "report.html", "heat_map": tmp_path / "ours.png"}
        ours = compare(reference, test, noise=True, exposure=1, pixels_per_degree=30, **files)
        for key in "within_tolerance", "differing_pixels", "max_abs", "rmse", "relative_mse", "psnr", "ssim", "flip":
            assert getattr(ours, key) == pytest.approx(theirs[key], rel=1e-12), key
        assert (ours.within_noise, ours.identical, ours.ldr) == (True, False, extension == "png")
        assert str(ours) == run(*command)
        assert (tmp_path / "ours.png").read_bytes() == (tmp_path / "theirs.png").read_bytes()
        assert "within tolerance" in (tmp_path / "report.html").read_text()
    with pytest.raises(twinray.InputError, match="overwrite the input"):
        compare(*paths, heat_map=paths[0])


@pytest.mark.parametrize(
    ("test", "options", "text"),
    [
        (GREY[1:], {}, "20x15"),
        (GREY[..., :2], {}, "test image: it has 2 channels"),
        (GREY[:0], {}, "empty"),
        (GREY[0, 0], {}, "shape"),
        (GREY.astype(int), {}, "not int64"),
        ("absent.exr", {}, "absent.exr"),
        (GREY, {"max_flip": -1}, "tolerance for flip"),
        (GREY, {"tone_curve": "x"}, "tone_curve"),
        (GREY, {"exposure": 99}, "exposure"),
        (GREY, {"pixels_per_degree": 0}, "pixels_per_degree"),
        (GREY, {"report": "a.txt"}, ".html"),
    ],
)
def test_a_mistake_raises(test: Any, options: dict[str, Any], text: str) -> None:
    with pytest.raises(twinray.InputError, match=text):
        compare(GREY, test, **options)
