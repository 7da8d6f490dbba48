"""How `render batch` finds models, survives bad ones, and goes on where it stopped."""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import cv2
import numpy as np
import pytest
from inputs import TRIANGLE, gltf, read_pfm, write_png

SMALL = ["--cpu", "--size", "24x16", "--spp", "2", "--views", "3"]
LABELS = ["--cameras", "nerf,colmap", "--annotations", "coco,bop", "--mesh"]


def pyramid(height=1.0, shift=0.0):
    corners = [(0, height, 0), (-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)]
    return "".join(f"v {x + shift} {y} {z}\n" for x, y, z in corners) + "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def models(tmp_path):
    write(tmp_path / "in", {f"{'ab'[index % 2]}/{index}.obj": pyramid(1 + index) for index in range(6)})
    return tmp_path / "in"


@pytest.fixture
def batch(run, tmp_path):
    """Runs a small batch, and gives the lines that it added to the log, by scene."""

    def run_batch(*words, status=0):
        (tmp_path / "log.jsonl").unlink(missing_ok=True)
        run("render", "batch", *SMALL, "--log", "log.jsonl", *words, status=status, errors="replace")
        lines = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().split("\n")[:-1]]
        assert len({line["scene"] for line in lines}) == len(lines)
        return {line["scene"]: line for line in lines}

    return run_batch


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def statuses(log):
    return {name: line["status"] for name, line in log.items()}


def test_the_log_gives_the_fit(batch, tmp_path):
    write(tmp_path, {"tall.obj": pyramid(8, shift=10)})
    line = batch("tall.obj")["tall"]
    assert (line["status"], line["cause"], line["warnings"], line["images"]) == ("done", None, [], 3)
    assert (line["scale"], line["offset"]) == (1 / 8, [-10 / 8, -0.5, 0])
    assert sorted(path.name for path in (tmp_path / "out/tall").glob("*.png")) == ["0000.png", "0001.png", "0002.png"]


def test_bad_models_are_named_and_the_rest_are_finished(batch, models, tmp_path):
    huge = (
        "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    )
    causes = {
        "broken.glb": ("glTF\x02\0\0\0\xff", "broken.glb"),
        "empty.obj": ("", "empty"),
        "no-faces.obj": ("vt 0 0\n", "no faces"),
        "no-nodes.gltf": ('{"asset": {"version": "2.0"}}', "nothing is drawn"),
        "huge.ply": (
            huge + "element face 4000000000\nproperty list uchar int vertex_indices\nend_header\n",
            "huge.ply",
        ),
    }
    odd = ["{frame} %04d {pass}", '-a "b"\n$(c)', "chaise é ❤", "x" * 250, "twin"]
    write(models, {name: text for name, (text, _) in causes.items()} | {f"{name}.obj": TRIANGLE for name in odd})
    write(models, {"twin.gltf": gltf(), ".hidden/a.obj": TRIANGLE, "._twin.obj": "junk", "notes.txt": "none.obj"})
    write(tmp_path, {"secret.obj": TRIANGLE})
    (models / os.fsdecode(b"latin-\xe9.obj")).write_text(TRIANGLE)
    (models / "leak.obj").symlink_to(tmp_path / "secret.obj")
    (models / "dangling.obj").symlink_to(models / "absent.obj")
    os.mkfifo(models / "pipe.obj")

    log = batch("in", *LABELS, status=2)
    expected = {Path(name).stem: cause for name, (_, cause) in causes.items()}
    expected |= {"leak": "link that leads", "dangling": "dangling.obj", "pipe": "pipe"}
    assert {name for name, line in log.items() if line["status"] == "failed"} == set(expected)
    assert all(cause in log[name]["cause"] for name, cause in expected.items()), log
    done = [*odd[:4], "twin.obj", "twin.gltf", "latin-%E9", "a/0", "b/5"]
    assert all((tmp_path / "out" / name / "0002.png").exists() for name in done)
    assert len(log) == len(expected) + 7 + 6
    assert len(json.loads((tmp_path / "out/coco.json").read_text())["images"]) == 3 * 13


def test_a_model_reads_nothing_outside_its_input(batch, tmp_path):
    write_png(tmp_path / "secret.png", [[[255, 0, 0]]])
    write(tmp_path / "in", {"a.obj": "mtllib a.mtl\nusemtl m\n" + TRIANGLE, "a.mtl": "newmtl m\nmap_Kd ../secret.png"})
    assert "outside the root" in batch("in")["a"]["warnings"][0]
    assert batch("in", "--root", ".")["a"]["warnings"] == []


def test_lists_and_names(batch, models, tmp_path):
    write(tmp_path, {"other/0.obj": TRIANGLE, "more/0.obj": TRIANGLE})
    lines = ["# models", "a/0.obj", "", " a/2.obj ", str(models / "b/1.obj"), "a/../a/0.obj", "../other/0.obj"]
    (models / "list.txt").write_bytes(("\ufeff" + "\r\n".join(lines)).encode())
    assert list(sorted(batch("in/list.txt"))) == ["0", "a/0", "a/2", "b/1"]
    assert list(sorted(batch("other", "more"))) == ["more/0", "other/0"]


def test_only_what_is_missing_or_changed_is_rendered_again(batch, models, tmp_path):
    first = batch("in")
    before = contents(tmp_path / "out")
    again = batch("in")
    assert set(statuses(again).values()) == {"skipped"}
    assert again["a/4"]["scale"] == first["a/4"]["scale"] == pytest.approx(0.2)

    (tmp_path / "out/a/0/0001.png").unlink()
    untouched = (tmp_path / "out/a/0/0000.png").stat().st_ino
    (models / "b/1.obj").write_text(pyramid(7))
    assert [name for name, status in sorted(statuses(batch("in")).items()) if status == "done"] == ["a/0", "b/1"]
    assert (tmp_path / "out/a/0/0000.png").stat().st_ino == untouched
    after = contents(tmp_path / "out")
    assert {Path(name).parent for name in before if before[name] != after[name]} == {Path("b/1")}
    for flags in ["--overwrite"], ["--exposure", "1"]:
        assert set(statuses(batch("in", *flags)).values()) == {"done"}


@pytest.mark.parametrize("pattern", ["{}/{{scene}}/{{frame}}.png", "{}/{{scene}}_%03d.png"])
def test_shards_orders_and_ranks_give_the_same_files(batch, run, models, tmp_path, pattern):
    (tmp_path / "skies").mkdir()
    for index in range(4):
        write_png(tmp_path / f"skies/{index}.png", [[[60 * index, 255, 100]]])
    flags = ["--env", "skies", *LABELS, "-o"]
    whole = batch("in", *flags, pattern.format("whole"))
    assert len({line["env"] for line in whole.values()}) > 1
    shards = [batch("in", "--shard", f"{index}/4", *flags, pattern.format("parts")) for index in (2, 0, 3, 1)]
    assert sorted(name for shard in shards for name in shard) == sorted(whole)
    assert contents(tmp_path / "parts") == contents(tmp_path / "whole")

    as_root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    ranks = ["mpirun", "--oversubscribe", "-n", "3", "render-mpi", "batch", "in", *SMALL, "--log", "ranks.jsonl"]
    run(*ranks, *flags, pattern.format("ranks"), env=os.environ | as_root)
    assert len((tmp_path / "ranks.jsonl").read_text().splitlines()) == 6
    assert contents(tmp_path / "ranks") == contents(tmp_path / "whole")


def test_the_device_changes_no_file(run, models, tmp_path):
    """With no flag it is the GPU, if there is one."""
    for name, flags in ("cpu", ["--cpu"]), ("auto", []), ("all", ["--devices", "all"]):
        run(
            "render",
            "batch",
            "in",
            *flags,
            *SMALL[1:],
            *LABELS,
            "--transparent",
            "--passes",
            "all",
            "-o",
            f"{name}/{{scene}}/{{frame}}.exr",
        )
    assert contents(tmp_path / "cpu") == contents(tmp_path / "auto") == contents(tmp_path / "all")


def workers_of(process):
    return [int(word) for word in subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout.split()]


@pytest.mark.parametrize("labels", [[], LABELS], ids=["images", "labels"])
def test_being_killed_at_random_changes_no_file(batch, models, tmp_path, labels):
    flags = ["in", *labels, "--views", "40", "-o"]
    batch(*flags, "whole/{scene}/{frame}.png")
    chance = random.Random(1)
    kills = 0
    while True:
        wanted = len(list(tmp_path.glob("killed/**/*.png"))) + chance.randint(5, 150 if labels else 40)
        with subprocess.Popen(
            ["render", "batch", "-q", *SMALL, *flags, "killed/{scene}/{frame}.png"], cwd=tmp_path
        ) as process:
            while process.poll() is None and len(list(tmp_path.glob("killed/**/*.png"))) < wanted:
                time.sleep(0.001)
            for victim in [*workers_of(process), process.pid] if process.poll() is None else []:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(victim, signal.SIGKILL)
        if process.returncode == 0:
            break
        kills += 1
    assert kills > 0
    assert contents(tmp_path / "killed") == contents(tmp_path / "whole")


@pytest.mark.parametrize(
    ("sent", "cause"), [(signal.SIGSEGV, "crashed with signal 11"), (signal.SIGSTOP, "no progress")]
)
def test_a_model_that_crashes_or_hangs_takes_no_other_with_it(tmp_path, sent, cause):
    """The fault strikes whenever the model `b` has begun, which its receipt shows."""
    write(tmp_path / "in", {f"{name}.obj": pyramid() for name in "abc"})
    receipt = tmp_path / "out/b/.twinray-batch"
    command = [
        "render",
        "batch",
        "in",
        *SMALL,
        "--size",
        "64x64",
        "--spp",
        "512",
        "--timeout",
        "3s",
        "--log",
        "log.jsonl",
    ]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None:
            if receipt.exists():
                for worker in workers_of(process):
                    os.kill(worker, sent)
                receipt.unlink()
            time.sleep(0.002)
    log = {line["scene"]: line for line in map(json.loads, (tmp_path / "log.jsonl").read_text().splitlines())}
    assert (process.returncode, statuses(log)) == (2, {"a": "done", "b": "failed", "c": "done"})
    assert cause in log["b"]["cause"]


def test_each_image_has_its_own_noise_and_each_model_its_own_views(batch, tmp_path):
    write(tmp_path / "in", {"a.obj": pyramid(), "b.obj": pyramid()})

    def pictures(*flags):
        batch("in", "-o", "out/{scene}/{frame}.pfm", "--cameras", "nerf", *flags)
        cameras = [json.loads((tmp_path / f"out/{name}/transforms.json").read_text()) for name in "ab"]
        return cameras[0] == cameras[1], np.array_equal(*(read_pfm(tmp_path / f"out/{name}/0001.pfm") for name in "ab"))

    assert pictures() == (False, False)
    assert pictures("--same-views") == (True, False)
    assert pictures("--same-views", "--same-seed") == (True, True)


def test_frames_of_a_sequence_can_have_their_own_noise(render, tmp_path):
    write(tmp_path, {"a.obj": pyramid()})
    render("a.obj --cpu --size 16x16 --spp 2 --frames 0:2 --seed-per-image -o {frame}.pfm")
    render("a.obj --cpu --size 16x16 --spp 2 --frame 1 --seed-per-image -o alone.pfm")
    first, second, alone = (read_pfm(tmp_path / f"{name}.pfm") for name in ("0000", "0001", "alone"))
    assert np.array_equal(second, alone) and not np.array_equal(first, second)


def test_outputs_inside_the_input_are_no_models(batch, models):
    write(models, {"a/0/leg.obj": TRIANGLE})
    flags = ["in", "--mesh", "-o", "in/{scene}/{frame}.png"]
    assert set(batch(*flags)) == set(batch(*flags))


def test_another_built_in_environment_gives_other_images(batch, models, tmp_path):
    batch("in")
    batch("in", "--env", "none")
    assert not cv2.imread(str(tmp_path / "out/a/0/0000.png")).any()


@pytest.mark.parametrize(
    ("radiance", "flags", "stops"), [(0.25, [], 0), (1, [], 0), (8, [], -3), (8, ["--exposure=-4"], -4)]
)
def test_only_a_bright_hdri_lowers_the_exposure(batch, tmp_path, radiance, flags, stops):
    albedos = {"dark": 0.1, "pale": 0.8}
    for name, albedo in albedos.items():
        square = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nusemtl m\nf 1 2 3 4\n"
        write(tmp_path / "in", {f"{name}.obj": f"mtllib {name}.mtl\n{square}", f"{name}.mtl": f"newmtl m\nKd {albedo}"})
    (tmp_path / "sky.pfm").write_bytes(b"PF\n2 1\n-1\n" + np.full(6, radiance, "<f4").tobytes())
    batch("in", "--env", "sky.pfm", "--elevation=60", "--gamma=1", "--spp=256", "-o", "{scene}/{frame}.png", *flags)
    for name, albedo in albedos.items():
        middle = cv2.imread(str(tmp_path / name / "0000.png"))[7:9, 11:13] / 255
        assert middle.mean() == pytest.approx(albedo * radiance * 2**stops, abs=0.01)


def test_the_joined_annotations_are_all_of_these_flags(batch, models, tmp_path):
    batch("in", "--annotations", "coco")
    batch("in", "--annotations", "coco", "--size", "8x8", "--shard", "1/2")
    assert [image["width"] for image in json.loads((tmp_path / "out/coco.json").read_text())["images"]] == [8] * 9


def test_the_joined_annotations_outlast_a_retry_and_lose_a_failed_model(batch, models, tmp_path):
    batch("in", "--annotations", "coco")
    write(models, {"a/0.obj": "", "retry.txt": "a/0.obj\nb/1.obj"})
    assert statuses(batch("in/retry.txt", "--annotations", "coco", status=2)) == {"a/0": "failed", "b/1": "skipped"}
    images = json.loads((tmp_path / "out/coco.json").read_text())["images"]
    assert [image["file_name"][:3] for image in images[::3]] == ["a/2", "a/4", "b/1", "b/3", "b/5"]


def test_a_model_never_replaces_another_of_its_name(batch, tmp_path):
    write(tmp_path, {"chairs/model.obj": pyramid(1), "tables/model.obj": pyramid(2), "copy/model.obj": pyramid(1)})
    batch("chairs")
    before = contents(tmp_path / "out")
    assert "chairs/model.obj" in batch("tables", status=2)["model"]["cause"]
    assert contents(tmp_path / "out") == before
    batch("copy")
    batch("tables", "--overwrite")
    (tmp_path / "tables/model.obj").write_text("f 1 2 3")
    batch("tables", status=2)
    assert "tables/model.obj" in batch("chairs", status=2)["model"]["cause"], "nor one that is unfinished"


def test_a_sky_dome_is_left_out(batch, tmp_path):
    corners = [(x, y, z) for x, y, z in np.r_[np.eye(3), -np.eye(3)] * 50]
    faces = ["1 3 2", "3 4 2", "4 6 2", "6 1 2", "3 1 5", "4 3 5", "6 4 5", "1 6 5"]
    dome = "o dome\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in corners)
    dome += "".join("f " + " ".join(str(int(index) + 5) for index in face.split()) + "\n" for face in faces * 2)
    write(tmp_path, {"a.obj": "o model\n" + pyramid() + dome})
    line = batch("a.obj", "--annotations", "coco")["a"]
    assert line["scale"] == 0.5 and "sky dome" in line["warnings"][0]
    assert all(0 < each["area"] < 150 for each in json.loads((tmp_path / "out/coco.json").read_text())["annotations"])


def test_the_models_of_a_rank_whose_device_fails_go_to_the_others(run, models, tmp_path):
    rank = ["-n", "1", "render-mpi", "batch", "in", *SMALL[1:]]
    hidden = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "CUDA_VISIBLE_DEVICES": ""}
    run("mpirun", "--oversubscribe", *rank, "--cpu", ":", *rank, "--gpu", status=3, env=os.environ | hidden)
    assert len(list(tmp_path.glob("out/**/*.png"))) == 18


def test_fail_fast(batch, models):
    write(models, {"0.obj": ""})
    assert "b/5" not in batch("in", "--fail-fast", status=2)


def test_every_view_shows_the_whole_model(batch, models, tmp_path):
    batch("in", "--views", "12", "--transparent", "--fov", "20:80", "--filter", "box")
    for path in (tmp_path / "out").rglob("*.png"):
        assert cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[..., 3].any()
    shutil.rmtree(tmp_path / "out")
    batch("in", "--views", "12", "--size", "48x64", "--passes", "depth", "-o", "out/{scene}/{pass}{frame}.png")
    for path in (tmp_path / "out").rglob("depth*.png"):
        depth = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        assert depth.any() and not depth[[0, -1]].any() and not depth[:, [0, -1]].any()


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("in -o a/{frame}.png", 2, "needs {scene}"),
        ("in --shard 2/2", 2, "from 0 to N-1"),
        ("in --elevation 30:10", 2, "lower end first"),
        ("in --cameras colmap --projection equirectangular", 2, "COLMAP has no equirectangular"),
        ("in --annotations bop --distortion 0.1", 2, "no distortion"),
        ("in --fov 20:200", 2, "fov"),
        ("in --passes flow -o {scene}/{pass}{frame}.png", 2, "only .exr and .pfm files can hold the pass flow"),
        ("in --env in", 2, "holds no images"),
        ("in --env absent.hdr", 2, "absent.hdr"),
        ("in --log in/a/0.obj", 2, "is not the log of a batch"),
        ("in -o in/a/0.obj/{scene}.png", 4, "in/a/0.obj"),
    ],
)
def test_refusals(render, models, flags, status, message):
    assert message in render(f"batch --cpu {flags}", status=status)
