"""A job loses no work, and unfinished work never passes for finished."""

import os
import resource
import shutil
import signal
import subprocess
import time

import pytest
import twinray
from inputs import exr_attributes, write_ball

ENDLESS = "scene.json --cpu --spp 2000000000"


@pytest.fixture(autouse=True)
def scene(tmp_path):
    write_ball(tmp_path / "scene.json")


@pytest.fixture
def start(tmp_path):
    """Starts a job, and returns once it has said something."""
    jobs = []

    def start_job(line, until=" left", ranks=0, **options):
        mpi = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", str(ranks), "render-mpi"]
        if ranks and not shutil.which("render-mpi"):
            pytest.skip("render-mpi was not built")
        command = [*(mpi if ranks else ["render"]), *line.split()]
        job = subprocess.Popen(
            command, cwd=tmp_path, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
        )
        jobs.append(job)
        wait_for(job, until)
        return job

    yield start_job
    for job in jobs:
        if job.poll() is None:
            subprocess.run(["pkill", "-KILL", "-P", str(job.pid)])
            job.kill()


def wait_for(job, text):
    assert any(text in line for line in job.stderr), f"the job ended without saying {text!r}"


def finish(job):
    said = job.communicate(timeout=200)[1]
    return job.returncode, said


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def spp_in(path):
    return int(exr_attributes(path)["twinray:spp"])


def test_the_fingerprint_is_of_the_bytes_that_were_loaded(start, render, tmp_path):
    job = start(f"{ENDLESS} --checkpoint c.exr")
    write_ball(tmp_path / "scene.json", (0, 0, 1))
    job.terminate()
    assert finish(job)[0] == 143
    assert "scene_hash" in render(f"{ENDLESS} --checkpoint c.exr", status=2)
    write_ball(tmp_path / "scene.json")
    assert "Continuing" in render(f"{ENDLESS} --checkpoint c.exr --time-limit 0", status=124)


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, resource.RLIM_INFINITY))


def test_a_checkpoint_that_cannot_be_written_costs_no_image(render, tmp_path):
    said = render("scene.json --cpu --frames 0:2 --checkpoint c.exr -o a.pfm", status=4, preexec_fn=limit_file_size)
    assert "c.0001.exr: cannot be written" in said
    assert names_in(tmp_path) == ["a.0000.pfm", "a.0001.pfm", "scene.json"]


def test_a_merged_checkpoint_that_cannot_be_written_costs_no_image(render, tmp_path):
    render("scene.json --cpu --samples 0:4 -o part.exr")
    render("merge part.exr --checkpoint sum.exr -o a.pfm", status=4, preexec_fn=limit_file_size)
    assert names_in(tmp_path) == ["a.pfm", "part.exr", "scene.json"]


def test_a_job_saves_though_its_lock_was_tidied_away(start, tmp_path):
    job = start(f"{ENDLESS} --checkpoint c.exr --checkpoint-interval 0")
    (tmp_path / ".c.exr.lock").unlink()
    wait_for(job, " left")
    job.terminate()
    assert finish(job)[0] == 143


def test_a_finished_part_is_skipped(render):
    job = "scene.json --cpu --samples 0:2 --checkpoint c.exr -o part.exr --skip-finished"
    render(job)
    assert "Skipped" in render(job)


def test_parts_agree_on_whether_framing_was_corrected(render, tmp_path):
    nodes = [{"shape": {}}, {"shape": {"radius": 0.001}, "translate": [500, 0, 0]}]
    cameras = {"near": {"position": [0, 0, 5], "look_at": [0, 0, 0]}, "all": {}}
    write_ball(tmp_path / "scene.json", nodes=nodes, cameras=cameras)
    render("scene.json --cpu --all-cameras --samples 0:2 -o {camera}.exr")
    render("scene.json --cpu --camera all --samples 2:4 -o rest.exr")
    assert exr_attributes(tmp_path / "all.exr")["twinray:fingerprint.corrections"] == b"stray-fragments"
    render("merge all.exr rest.exr -o a.png")


def test_a_checkpoint_is_tried_again(start, tmp_path):
    job = start(f"{ENDLESS} --checkpoint c.exr --checkpoint-interval 0", "tried again", preexec_fn=limit_file_size)
    resource.prlimit(job.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    job.terminate()
    assert finish(job)[0] == 143
    assert spp_in(tmp_path / "c.exr") > 0


def test_a_second_job_on_a_checkpoint_is_refused(start, render, tmp_path):
    job = start(f"{ENDLESS} --checkpoint c.exr")
    (tmp_path / "link.exr").symlink_to("c.exr")
    for name in "c.exr", "link.exr":
        assert "another job" in render(f"scene.json --cpu --seed 1 --checkpoint {name}", status=2)
    job.terminate()
    finish(job)
    assert names_in(tmp_path) == ["c.exr", "link.exr", "scene.json", "scene.partial.png"]


def test_the_sums_are_saved_before_the_passes_are_found(start, tmp_path):
    job = start(f"{ENDLESS} --size 960x540 --denoise --checkpoint c.exr")
    job.terminate()
    while not (tmp_path / "c.exr").exists():
        time.sleep(0.001)
    job.send_signal(signal.SIGSTOP)
    assert b"albedo.R" not in exr_attributes(tmp_path / "c.exr")["channels"]
    job.send_signal(signal.SIGCONT)
    assert finish(job)[0] == 143
    assert b"albedo.R" in exr_attributes(tmp_path / "c.exr")["channels"]


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU])
def test_the_signals_of_schedulers_save(start, tmp_path, number):
    job = start(f"{ENDLESS} --checkpoint c.exr", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    job.send_signal(number)
    assert finish(job)[0] == 128 + number
    assert spp_in(tmp_path / "c.exr") > 0


def test_nohup_is_respected(start):
    job = start(ENDLESS, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    job.send_signal(signal.SIGHUP)
    wait_for(job, " left")
    job.terminate()
    assert finish(job)[0] == 143


def test_ctrl_c_under_plain_mpirun_saves(start, tmp_path):
    job = start(f"{ENDLESS} --checkpoint c.exr", ranks=2)
    job.send_signal(signal.SIGINT)
    finish(job)
    assert spp_in(tmp_path / "c.exr") > 0


def freeze_rank_1(job):
    for child in subprocess.check_output(["pgrep", "-P", str(job.pid)], text=True).split():
        with open(f"/proc/{child}/environ", "rb") as variables:
            if b"OMPI_COMM_WORLD_RANK=1\0" in variables.read():
                os.kill(int(child), signal.SIGSTOP)


def test_the_samples_of_a_frozen_rank_go_to_the_others(start, render, tmp_path):
    job = start(f"{ENDLESS} --checkpoint c.exr --time-limit 4", ranks=3)
    freeze_rank_1(job)
    status, said = finish(job)
    assert status == 124 and "going on without rank 1" in said, said
    spp = max(
        int(line.split()[0].split(b":")[1])
        for line in exr_attributes(tmp_path / "c.exr")["twinray:checkpoint.samples"].splitlines()
    )
    render(f"scene.json --cpu --spp {spp} --checkpoint c.exr -o resumed.pfm")
    render(f"scene.json --cpu --spp {spp} -o whole.pfm")
    render("diff whole.pfm resumed.pfm")


def test_the_frames_of_a_frozen_rank_go_to_the_others(start, tmp_path):
    job = start("scene.json --cpu --spp 8000 --frames 0:12 --checkpoint c/{frame}.exr -o a.pfm", "a.0002.pfm", ranks=2)
    freeze_rank_1(job)
    status, said = finish(job)
    assert status == 0 and "rank 1 has stopped answering" in said, said
    assert len(list(tmp_path.glob("a.00??.pfm"))) == 12
    assert [spp_in(path) for path in tmp_path.glob("c/*.exr")] == [8000] * 12, "it wakes as the job ends"


@pytest.mark.parametrize("job", ["--spp 180000", "--spp 15000 --frames 0:4"])
def test_the_work_of_a_rank_whose_device_hangs_goes_to_the_others(run, render, build, tmp_path, job):
    if not shutil.which("render-mpi"):
        pytest.skip("render-mpi was not built")
    rank = ["render-mpi", *f"scene.json --cpu --threads 1 {job} --rank-timeout 1 -o shared.pfm".split()]
    hanging = ["env", f"LD_PRELOAD={build}/tests/libhang.so", *rank]
    said = run(
        "mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "1", *rank, ":", "-n", "1", *hanging, timeout=200
    )
    assert "rank 1 has stopped answering" in said
    render(f"scene.json --cpu {job} -o alone.pfm")
    for image in tmp_path.glob("alone*.pfm"):
        render(f"diff {image.name} {image.name.replace('alone', 'shared')}")


def test_a_time_limit_that_leaves_work_has_status_124(render, tmp_path):
    render("scene.json --cpu --frames 0:1000 --time-limit 0 -o f/{frame}.png", status=124)
    render(f"{ENDLESS} --time-limit 0 -o timed.png")
    assert (tmp_path / "timed.png").exists()

    render("scene.json --cpu -o a.png")
    good = (tmp_path / "a.png").read_bytes()
    job = "scene.json --cpu --size 64x64 --spp 512 --checkpoint c.exr -o a.png"
    render(f"{job} --time-limit 0", status=124)
    assert (tmp_path / "a.png").read_bytes() == good and (tmp_path / "a.partial.png").exists()
    assert "Skipped" not in render(f"{job} --skip-finished")
    assert not (tmp_path / "a.partial.png").exists()
    assert "Skipped" in render(f"{job} --skip-finished")


def test_a_time_limit_in_the_library_waits_for_the_path_guide(root, tmp_path):
    """A checkpoint holds no guide, so a job that stopped while training would never get a sample."""
    scene = twinray.Scene.load(root / "tests/releases/1.0.0/checkpoints/scene.json")
    scene.edit({"render": {"guiding": "on", "width": 2048, "height": 2048, "spp": 2**30}})  # The longest training.
    renderer = twinray.Renderer("cpu", threads=2)
    assert not renderer.render(scene, crop=(1000, 1000, 8, 8), checkpoint=tmp_path / "c.exr", time_limit=0)
    assert twinray.Checkpoint.load(tmp_path / "c.exr").read("samples").sum() == renderer.progress.samples > 0


@pytest.mark.parametrize("extension", ["png", "exr", "jpg", "pfm", "hdr"])
def test_only_the_frames_of_this_render_are_skipped(render, tmp_path, extension):
    job = f"scene.json --cpu --frames 0:2 --skip-finished -o a.{extension}"
    render(job)
    assert "skipped 2" in render(job)
    write_ball(tmp_path / "scene.json", (0, 0, 1))
    os.utime(tmp_path / "scene.json", (time.time() + 5,) * 2)
    assert "skipped" not in render(job)


@pytest.mark.parametrize("change", ["--spp 5", "--exposure 1", "--denoise", "--passes depth", "--env studio"])
def test_other_flags_make_another_render(render, change):
    render("scene.json --cpu -o a.exr")
    assert "Skipped" not in render(f"scene.json --cpu -o a.exr --skip-finished {change}")


def test_a_merge_with_a_part_missing_fails_unless_it_is_for_a_checkpoint(render, tmp_path):
    render("scene.json --cpu --samples 0:2 -o part.exr")
    assert "missing are 2:4" in render("merge part.exr -o a.png", status=2)
    assert not (tmp_path / "a.png").exists()
    render("merge part.exr --checkpoint sum.exr")
    assert "Continuing from the 2 spp" in render("scene.json --cpu --checkpoint sum.exr")


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("f.%04d.png", "f.0012.png"),
        ("f%d.png", "f12.png"),
        ("new/f.####.png", "new/f.0012.png"),
        ("new/deep/{frame}.png", "new/deep/0012.png"),
        ("%03d/f.png", "012/f.png"),
        ("f.#.png", "f.12.png"),
        ("f%05dL.png", "f00012L.png"),
        ("take#.png", "take#.0012.png"),
        ("take#2.png", "take#2.0012.png"),
        ("50%done.png", "50%done.0012.png"),
    ],
)
def test_patterns_number_the_frames(render, tmp_path, pattern, name):
    render(f"scene.json --cpu --frames 12:13 -o {pattern}")
    assert [str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.png")] == [name]
