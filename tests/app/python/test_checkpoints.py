"""Sample ranges, checkpoints and merging, within the library and between it and the programs."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import twinray
from twinray import Checkpoint, InputError, Renderer, Scene

Run = Callable[..., str]
RELEASED = Path(__file__).resolve().parents[2] / "releases/1.0.0/checkpoints"
TRIANGLE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]]), [[0, 1, 2]]


def rendered(scene: Scene, **options: Any) -> Renderer:
    renderer = Renderer("cpu")
    assert renderer.render(scene, **options)
    return renderer


def with_spp(scene: Scene, spp: int) -> Scene:
    copy = scene.copy()
    copy.edit({"render": {"spp": spp}})
    return copy


@pytest.mark.parametrize("transparent", [False, True])
@pytest.mark.parametrize("crop", [None, (3, 2, 18, 11)])
def test_ranges_merge_to_the_bits_of_an_unbroken_render(
    renderer: Renderer, room: Scene, tmp_path: Path, transparent: bool, crop: Any
) -> None:
    room.edit({"render": {"transparent": transparent}, "display": {"exposure": 1}})
    room.edit({"output": {"passes": twinray.pass_names()[2:]}})
    ranges: list[Any] = [range(5, 12), (0, 1), [1, 5]]
    for index, samples in enumerate(ranges):
        assert renderer.render(room, samples=samples, crop=crop, checkpoint=tmp_path / f"part-{index}.exr")
    assert renderer.progress.spp == 4

    merged, whole = Checkpoint.merge(tmp_path.glob("part-*.exr")), rendered(room, crop=crop)
    assert (merged.spp, merged.wanted_spp, merged.first_missing) == (12, 12, None)
    assert merged.crop == (crop or (0, 0, 25, 17))
    assert merged.image_hash() == whole.image_hash()
    for name in twinray.pass_names():
        np.testing.assert_array_equal(merged.read(name), whole.read(name), name, strict=True)
    np.testing.assert_array_equal(merged.picture("denoised"), whole.picture("denoised"))
    merged.save(tmp_path / "merged.exr", layers=["depth"])
    whole.save(tmp_path / "whole.exr", layers=["depth"])
    assert twinray.compare(tmp_path / "whole.exr", tmp_path / "merged.exr").identical

    room.edit({"display": {"exposure": -1, "tone_curve": "agx"}})
    darker = Checkpoint.merge(tmp_path.glob("part-*.exr"), exposure=-1, tone_curve="agx")
    np.testing.assert_array_equal(darker.picture(), rendered(room, crop=crop).picture())


def test_a_gap_is_named_and_can_be_filled(renderer: Renderer, room: Scene, tmp_path: Path) -> None:
    parts = [tmp_path / "a.exr", tmp_path / "b.exr"]
    for part, samples in zip(parts, [(0, 3), (7, 12)], strict=True):
        rendered(room, samples=samples).save_checkpoint(part, passes=False)
    with pytest.raises(InputError, match="8 of 12 spp; the samples missing are 3:7"):
        Checkpoint.merge(parts)
    with pytest.raises(InputError, match="overlap"):
        Checkpoint.merge([parts[0], parts[0]])
    partial = Checkpoint.merge(parts, allow_partial=True)
    assert (partial.spp, partial.first_missing) == (8, (3, 7))
    for name in "depth", "denoised":
        with pytest.raises(InputError, match="saved with passes"):
            partial.read(name)

    with pytest.raises(InputError, match="would lose"):
        Checkpoint.load(parts[0]).save_checkpoint(parts[1])
    partial.save_checkpoint(parts[1])
    assert renderer.render(room, checkpoint=parts[1])
    assert renderer.image_hash() == rendered(room).image_hash()
    assert renderer.progress.rays == rendered(room, samples=(3, 7)).progress.rays


@pytest.mark.parametrize(("threshold", "first", "then"), [(0, 5, 12), (0.05, 32, 80)])
def test_a_checkpoint_continues_on_any_device(
    renderer: Renderer, room: Scene, tmp_path: Path, threshold: float, first: int, then: int
) -> None:
    earlier = rendered(with_spp(room, first), noise_threshold=threshold)
    earlier.save_checkpoint(tmp_path / "a.exr")
    renderer.update(with_spp(room, then), noise_threshold=threshold)
    renderer.load_checkpoint(tmp_path / "a.exr")
    assert renderer.image_hash() == earlier.image_hash()
    assert renderer.render()
    renderer.save_checkpoint(tmp_path / "a.exr")
    whole = rendered(with_spp(room, then), noise_threshold=threshold)
    assert Checkpoint.load(tmp_path / "a.exr").image_hash() == renderer.image_hash() == whole.image_hash()
    with pytest.raises(InputError, match="would lose"):
        earlier.save_checkpoint(tmp_path / "a.exr")


CHANGES: dict[str, Callable[[Scene], None]] = {
    "transform": lambda scene: scene.set_transform("ball", np.diag([1, 1.001, 1, 1])),
    "visibility": lambda scene: scene.set_visible("floor", False),
    "assignment": lambda scene: scene.set_material("floor", "paint"),
    "mesh": lambda scene: scene.set_mesh("ball", twinray.Mesh(*TRIANGLE)),
    "removal": lambda scene: scene.remove("bulb"),
    "material": lambda scene: scene.edit({"materials": {"paint": {"color": 0.5}}}),
    "light": lambda scene: scene.edit({"nodes": [{"light": {"type": "point"}, "translate": [0, 3, 0]}]}),
    "camera": lambda scene: scene.edit({"camera": {"fov": 41}}),
    "lens": lambda scene: scene.edit({"camera": {"aperture": 0.1}}),
    "named camera": lambda scene: scene.edit({"camera": "side"}),
    "environment": lambda scene: scene.edit({"environment": {"strength": 2}}),
    "fog": lambda scene: scene.edit({"environment": {"medium": {}}}),
    "seed": lambda scene: scene.edit({"render": {"seed": 1}}),
    "filter": lambda scene: scene.edit({"render": {"filter": "tent"}}),
}


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_another_scene_never_resumes_merges_or_overwrites(
    room: Scene, tmp_path: Path, change: str, from_file: bool
) -> None:
    if from_file:
        room.save(tmp_path / "room.json")
        room = Scene.load(tmp_path / "room.json")
    first, second = tmp_path / "first.exr", tmp_path / "second.exr"
    renderer = rendered(room, samples=(0, 4), checkpoint=first)
    saved = first.read_bytes()
    CHANGES[change](room)
    renderer.render(room, samples=(4, 12), checkpoint=second)
    renderer.render(room)
    attempts: list[Callable[[], object]] = [
        lambda: renderer.load_checkpoint(first),
        lambda: renderer.save_checkpoint(first),
        lambda: renderer.render(checkpoint=first),
        lambda: Checkpoint.merge([first, second]),
        lambda: Checkpoint.load(second).save_checkpoint(first),
    ]
    for attempt in attempts:
        with pytest.raises(InputError, match="another render"):
            attempt()
    assert first.read_bytes() == saved
    assert renderer.image_hash() == rendered(room).image_hash()


def test_the_time_of_an_animation_and_the_pixels_of_a_texture_count(room: Scene, tmp_path: Path) -> None:
    def scene_with(texel: float, time: float) -> Scene:
        (tmp_path / "map.pfm").write_bytes(b"PF\n1 1\n-1.0\n" + np.full(3, texel, "<f4").tobytes())
        scene = room.copy()
        growing = {"shape": {}, "material": "map", "keyframes": [{"time": 0, "scale": 1}, {"time": 1, "scale": 2}]}
        scene.edit({"materials": {"map": {"color": {"image": tmp_path / "map.pfm"}}}, "nodes": [growing]})
        scene.set_time(time)
        return scene

    rendered(scene_with(0.5, 0.5), checkpoint=tmp_path / "a.exr")
    assert rendered(scene_with(0.5, 0.5), checkpoint=tmp_path / "a.exr").progress.rays == 0
    for other in scene_with(0.6, 0.5), scene_with(0.5, 0.6):
        with pytest.raises(InputError, match="scene_hash"):
            rendered(other, checkpoint=tmp_path / "a.exr")


def test_the_edits_that_led_to_a_scene_do_not_count(renderer: Renderer, room: Scene, tmp_path: Path) -> None:
    final, mesh = room.copy(), twinray.Mesh(*TRIANGLE)
    for scale in 3, 1, 2:
        room.set_mesh("ball", twinray.Mesh(TRIANGLE[0] * scale, TRIANGLE[1]) if scale != 2 else mesh)
        room.set_transform("floor", np.diag([scale, 1, 1, 1]))
        renderer.render(room)
    room.set_visible("floor", False)  # The checkpoint is of the scene as update() saw it.
    renderer.save_checkpoint(tmp_path / "a.exr")

    final.set_transform("floor", np.diag([2, 1, 1, 1]))
    final.set_mesh("ball", mesh)
    final.edit({"display": {"exposure": 2}})
    assert rendered(final, checkpoint=tmp_path / "a.exr").progress.rays == 0


def test_saving_never_loses_samples(room: Scene, tmp_path: Path) -> None:
    path = tmp_path / "a.exr"
    rendered(room, samples=(2, 8), checkpoint=path)
    saved = path.read_bytes()
    for samples in (0, 2), (3, 12), (2, 7):
        with pytest.raises(InputError, match="would lose"):
            rendered(room, samples=samples).save_checkpoint(path)
    with pytest.raises(InputError, match="would lose"):
        rendered(room, samples=(0, 2)).render(checkpoint=path)
    with pytest.raises(InputError, match="more than the 6 asked for"):
        rendered(with_spp(room, 6), checkpoint=path)
    assert path.read_bytes() == saved

    whole = rendered(room)
    whole.save_checkpoint(path, passes=False)
    assert Checkpoint.load(path).read("depth")[8, 12] == pytest.approx(3)
    whole.save(tmp_path / "image.exr")
    with pytest.raises(InputError, match="no checkpoint"):
        whole.save_checkpoint(tmp_path / "image.exr")
    rendered(room, samples=(0, 2)).save_checkpoint(path, overwrite=True)
    assert Checkpoint.load(path).spp == 2
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.exr", "image.exr"]


@pytest.mark.parametrize("ending", ["false", "exception", "time"])
def test_a_render_saves_however_it_ends(renderer: Renderer, room: Scene, tmp_path: Path, ending: str) -> None:
    def interrupt(_: float) -> None:
        raise KeyboardInterrupt

    path, endless = tmp_path / "a.exr", with_spp(room, 2**31)
    if ending == "exception":
        with pytest.raises(KeyboardInterrupt):
            renderer.render(endless, checkpoint=path, progress=interrupt)
    elif ending == "false":
        assert not renderer.render(endless, checkpoint=path, progress=lambda _: False)
    else:
        assert not renderer.render(endless, checkpoint=path, time_limit=0)
    assert Checkpoint.load(path).read("samples").sum() == renderer.progress.samples > 0
    assert Checkpoint.load(path).image_hash() == renderer.image_hash()


def test_a_render_saves_at_intervals_and_locks_its_file(renderer: Renderer, room: Scene, tmp_path: Path) -> None:
    path = tmp_path / "a.exr"
    totals: list[int] = []

    def look(_: float) -> bool:
        if totals:
            assert Checkpoint.load(path).read("samples").sum() == totals[-1]
        with pytest.raises(InputError, match="another job is using"):
            rendered(room, checkpoint=path)
        totals.append(renderer.progress.samples)
        return len(totals) < 3

    assert not renderer.render(with_spp(room, 2**31), checkpoint=path, checkpoint_interval=0, progress=look)
    assert len(totals) == 3


def test_a_change_of_scene_during_a_render_spares_its_checkpoint(room: Scene, tmp_path: Path) -> None:
    renderer, endless = rendered(room, checkpoint=tmp_path / "a.exr"), with_spp(room, 2**31)
    saved = (tmp_path / "a.exr").read_bytes()

    def change(_: float) -> None:
        endless.edit({"camera": {"fov": 20}})
        renderer.update(endless)

    with pytest.raises(InputError, match="another render"):
        renderer.render(endless, checkpoint=tmp_path / "a.exr", checkpoint_interval=0, progress=change)
    assert (tmp_path / "a.exr").read_bytes() == saved


@pytest.mark.parametrize("animated", [False, True])
@pytest.mark.parametrize("camera", [None, "side"])
def test_checkpoints_and_parts_pass_between_the_programs_and_the_library(
    run: Run, renderer: Renderer, room: Scene, tmp_path: Path, camera: str | None, animated: bool
) -> None:
    if animated:
        room.edit({"nodes": [{"shape": {}, "keyframes": [{"time": 0, "scale": 1}, {"time": 1, "scale": 2}]}]})
    room.save(tmp_path / "room.json")
    scene = Scene.load(tmp_path / "room.json", camera=camera, time=0.25 if animated else None)
    scene.edit({"render": {"width": 20, "height": 14, "spp": 10, "seed": 3}, "display": {"exposure": 1}})
    command = ["render", "room.json", "--cpu", "--size", "20x14", "--spp", "10", "--seed", "3"]
    command += (["--camera", camera] if camera else []) + (["--time", "0.25"] if animated else [])
    if camera:
        scene.edit({"render": {"shutter": 0.5, "fps": 30}})
        command += ["--shutter", "0.5", "--fps", "30"]
    whole = rendered(scene)

    run(*command, "--samples", "0:4", "-o", "theirs.exr")
    renderer.render(scene, samples=(4, 10), checkpoint=tmp_path / "ours.exr")
    assert Checkpoint.merge([tmp_path / "theirs.exr", tmp_path / "ours.exr"]).image_hash() == whole.image_hash()
    run("render", "merge", "theirs.exr", "ours.exr", "--denoise", "-o", "merged.pfm")
    assert twinray.compare(tmp_path / "merged.pfm", whole.read("denoised")).identical

    assert "Continuing from the 6 spp" in run(*command, "--checkpoint", "ours.exr", "--stats", "stats.json")
    assert json.loads((tmp_path / "stats.json").read_text())["image_hash"] == whole.image_hash()
    renderer.update(scene)
    renderer.load_checkpoint(tmp_path / "theirs.exr")
    assert renderer.progress.spp == 4
    assert renderer.render()
    assert renderer.image_hash() == whole.image_hash()

    scene.set_visible("floor", False)
    renderer.render(scene, checkpoint=tmp_path / "edited.exr")
    assert "another render" in run(*command, "--checkpoint", "edited.exr", status=2)


def test_a_checkpoint_of_release_1_0_0_continues(tmp_path: Path) -> None:
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    renderer = Renderer("cpu")
    renderer.update(with_spp(Scene.load(tmp_path / "scene.json"), 48))
    renderer.load_checkpoint(tmp_path / "plain.exr")
    assert renderer.progress.spp == 8
    assert twinray.compare(tmp_path / "plain.pfm", renderer.read()).identical


def test_samples_from_before_a_correction_are_neither_used_nor_lost(tmp_path: Path) -> None:
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    old, scene = tmp_path / "doubled-faces.exr", Scene.load(tmp_path / "model.obj")
    scene.edit({"render": {"width": 12, "height": 8, "spp": 16}})
    renderer = rendered(scene, samples=(8, 16), checkpoint=tmp_path / "new.exr")
    renderer.render(scene)
    attempts: list[Callable[[Path], object]] = [
        renderer.load_checkpoint,
        renderer.save_checkpoint,
        lambda path: renderer.render(checkpoint=path),
    ]
    for attempt in attempts:
        with pytest.raises(InputError, match="was corrected: .*both sides"):
            attempt(old)
    with pytest.raises(InputError, match="doubled-faces"):
        Checkpoint.merge([tmp_path / "doubled-faces-part.exr", tmp_path / "new.exr"])
    assert old.read_bytes() == (RELEASED / old.name).read_bytes()


@pytest.mark.parametrize(
    ("mistake", "kind", "text"),
    [
        (lambda r, d: r.save_checkpoint(d / "a.png"), InputError, "must end with .exr"),
        (lambda r, d: r.save_checkpoint(d / "absent/a.exr"), twinray.OutputError, "folder does not exist"),
        (lambda r, d: r.load_checkpoint(d / "absent.exr"), InputError, "absent.exr"),
        (lambda r, d: r.render(checkpoint_interval=float("nan")), InputError, "interval"),
        (lambda r, d: r.render(time_limit=-1), InputError, "time limit"),
        (lambda r, d: Renderer("cpu").save_checkpoint(d / "a.exr"), InputError, "no scene"),
        (lambda r, d: Renderer("cpu").load_checkpoint(RELEASED / "plain.exr"), InputError, "no scene"),
        (lambda r, d: Checkpoint.merge([]), InputError, "no checkpoints"),
        (lambda r, d: Checkpoint.merge("a.exr"), TypeError, "iterable of paths"),
        (lambda r, d: Checkpoint.merge([3]), TypeError, "iterable of paths"),
        (lambda r, d: Checkpoint.merge([RELEASED / "plain.exr"], tone_curve="x"), InputError, "tone_curve: .*agx"),
        (lambda r, d: Checkpoint.load(RELEASED / "plain.pfm"), InputError, "not an EXR"),
    ],
)
def test_a_mistake_raises(
    room: Scene, tmp_path: Path, mistake: Callable[[Renderer, Path], object], kind: type[Exception], text: str
) -> None:
    with pytest.raises(kind, match=text):
        mistake(rendered(room), tmp_path)
    assert not list(tmp_path.iterdir())
