"""What CMake chooses on other people's machines, with stand-ins for their nvcc and their cards."""

import os
import shutil

import pytest


def stand_in(path, output):
    path.write_text(f"#!/bin/sh\nprintf '{output}'\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("cards", "architectures"),
    [
        (r"8.9\n", "75-virtual;89-real"),
        (r"12.0\n8.6\n8.6\n6.1\n", "75-virtual;86-real;120-real"),
        (r"No devices were found\n", "75-virtual;90-real"),
    ],
)
def test_the_cards_that_are_present_get_native_code(run, root, tmp_path, cards, architectures):
    stand_in(tmp_path / "nvcc", r"sm_61\nsm_75\nsm_86\nsm_89\nsm_90\nsm_120\n")
    stand_in(tmp_path / "nvidia-smi", cards)
    (tmp_path / "ask.cmake").write_text(
        f"cmake_minimum_required(VERSION 3.25)\ninclude({root}/cmake/CudaArchitectures.cmake)\n"
        'twinray_architectures_of_present_gpus(chosen)\nmessage("${chosen}")\n'
    )
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert run("cmake", "-DCMAKE_CUDA_COMPILER=nvcc", "-P", "ask.cmake", env=environment).strip() == architectures


def test_an_nvcc_that_is_too_old_gives_a_cpu_build_and_the_reason(run, root, tmp_path):
    stand_in(tmp_path / "nvcc", r"Cuda compilation tools, release 11.8, V11.8.89\n")
    said = run(
        "cmake", "-S", root, "-B", "b", "-G", "Ninja", "-DTWINRAY_TESTS=OFF", f"-DCMAKE_CUDA_COMPILER={tmp_path}/nvcc"
    )
    assert "CUDA 11.8" in said and "CPU back end alone" in said


@pytest.mark.parametrize(("cmake", "gcc", "chosen"), [("3.22.1", 11, "3.31.0 g++-12"), ("3.25.1", 12, "3.25.1 c++")])
def test_the_scripts_replace_the_tools_of_ubuntu_22_04_alone(run, root, tmp_path, cmake, gcc, chosen):
    for folder in ["scripts", "bin", "build/cmake/bin"]:
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(root / "scripts/setup.bash", tmp_path / "scripts")
    stand_in(tmp_path / "bin/cmake", rf"cmake version {cmake}\n")
    stand_in(tmp_path / "bin/c++", rf"{gcc}\n")
    stand_in(tmp_path / "bin/dpkg-query", r"installed\n")
    stand_in(tmp_path / "build/cmake/bin/cmake", r"cmake version 3.31.0\n")
    script = "source scripts/setup.bash; use_recent_tools; echo $(cmake --version) ${CXX:-c++}"
    said = run("bash", "-c", script, env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
    assert said.strip().endswith(f"cmake version {chosen}")


@pytest.mark.skipif(not shutil.which("micromamba"), reason="Dear ImGui 1.90 comes from conda-forge, through micromamba")
def test_the_keys_that_edit_text_work_with_dear_imgui_1_90(run, root, tmp_path):
    packages = ["imgui=1.90", "sdl2=2.30"]
    run("micromamba", "create", "--yes", "--prefix", tmp_path / "new", "-c", "conda-forge", "--no-deps", *packages)
    flags = ["-std=c++20", "-DGLFW_INCLUDE_NONE", f"-I{root}/src", "-Inew/include", "-Wl,--allow-shlib-undefined"]
    run("c++", *flags, root / "tests/shipping/typing.cpp", "new/lib/libimgui.so", "-o", "typing")
    said = run("./typing", env={"LD_LIBRARY_PATH": "new/lib"})
    assert said.startswith("1.90") and said.endswith(" entered b\n")


def test_a_missing_gpu_is_a_failure_where_one_is_required(run, build):
    command = [build / "tests/bin/api_test", "--gtest_filter=PinnedHashes.*/gpu"]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "TWINRAY_REQUIRE_GPU": "0"}
    assert "SKIPPED" in run(*command, env=environment)
    assert "TWINRAY_REQUIRE_GPU=1, but" in run(*command, env=environment | {"TWINRAY_REQUIRE_GPU": "1"}, status=1)
