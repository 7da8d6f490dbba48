import gzip
import platform
import re
import subprocess
import sys

import pytest
import twinray


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", build, "--prefix", folder], check=True, capture_output=True)
    return folder


def test_a_project_builds_against_it(run, prefix, tmp_path):
    run(
        "cmake",
        "-S",
        prefix / "share/twinray/examples/embed",
        "-B",
        ".",
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    run("ninja")
    assert "m away" in run("./embed")


def test_the_library_shows_only_its_api(run, prefix):
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", next(prefix.rglob("libtwinray.so"))).splitlines()
    assert symbols and all("twinray::v1::" in symbol for symbol in symbols)
    for header in (prefix / "include/twinray").iterdir():
        assert all(
            re.fullmatch(r"<(\w+|twinray/\w+\.h)>", it) for it in re.findall(r"#include (.*)", header.read_text())
        )


def test_the_program_its_page_and_its_scenes(run, build, prefix):
    render = prefix / "bin/render"
    assert run(render, "--version") == f"Twinray {twinray.__version__}\n"
    assert run(prefix / "bin/twinray", "--version") == run(render, "--version")
    assert 'CPACK_DEBIAN_MAIN_PACKAGE_CONFLICTS "raster3d"' in (build / "CPackConfig.cmake").read_text()
    assert r"\-\-turntable" in gzip.decompress((prefix / "share/man/man1/render.1.gz").read_bytes()).decode()
    assert run(render, "schema") == (prefix / "share/twinray/scene.schema.json").read_text()
    scenes = list((prefix / "share/twinray/scenes").glob("*.json"))
    assert len(scenes) > 5
    for scene in scenes:
        run(render, "info", "--strict", scene)


def test_the_desktop_entry(run, prefix):
    assert run("desktop-file-validate", prefix / "share/applications/twinray.desktop") == ""


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--turnt", "--turntable"),
        ("di", "diff"),
        ("diff --max-f", "--max-flip"),
        ("diff --turn", ""),
        ("ro", "room.json"),
    ],
)
def test_completion(run, prefix, tmp_path, words, expected):
    (tmp_path / "room.json").touch()
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _twinray "$1" "${@: -1}"; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/render"
    assert run("bash", "-c", script, completion, "render", *words.split()).strip() == expected


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has such processors")
def test_an_old_processor_gets_a_message(run, prefix, build):
    old = "qemu-x86_64", "-cpu", "Nehalem"
    for program in (prefix / "bin").iterdir():
        assert "needs a processor with AVX2" in run(*old, program, "--version", status=3)

    # The library throws. It can only do so while none of its global variables is initialised with newer instructions.
    assert "needs a processor with AVX2" in run(*old, build / "tests/bin/embed", status=1)
    assert re.search("ImportError: .* with AVX2", run(*old, sys.executable, "-c", "import twinray", status=1))
