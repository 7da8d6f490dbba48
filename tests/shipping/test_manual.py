"""Runs the manual's commands, scenes and code. A page's blocks share a folder, and run in order.

A block that opens with ```LANGUAGE NAME.EXT is written to that file. One with any other word after its language builds
or installs Twinray, and scripts/check-release runs it; or, if the word is `gpu`, is itself a test that needs one.
"""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED_PAGES = sorted(ROOT.glob("tests/releases/*/manual/*.md"))

SCENE = """{
  "cameras": {"front": {"position": [0, 1, 4]}, "side": {"position": [4, 1, 0]}},
  "render": {"width": 16, "height": 12, "spp": 4},
  "environment": {"color": 1},
  "nodes": [{"name": "ball", "shape": {"type": "sphere"}}]
}"""

TRIANGLE = """ply
format ascii 1.0
element vertex 3
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 0
1 0 0
0 1 0
3 0 1 2
"""

# What a piece of a scene must stand in, by its first key.
SURROUNDINGS = {"color": '{"materials": {"a": {"type": "principled", %s}}}', "glass": '{"materials": {%s}}'}


def blocks_of(page):
    return re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)


def has_changed(released):
    """Whether a released page has blocks that the present one, which is run anyway, no longer has."""
    present = ROOT / "docs" / released.name
    return not present.exists() or not set(blocks_of(released)) <= set(blocks_of(present))


@pytest.fixture
def environment(run, shrunk, build, tmp_path):
    """With the files that the manual takes its reader to have."""
    shrunk("bin/render", build / "bin/render")
    shrunk("bin/render-mpi", build / "bin/render-mpi")
    shrunk("bin/viewer", f"xvfb-run --auto-servernum {build}/bin/viewer --exit-when-done")
    shrunk("build/bench/viewer_bench", f"xvfb-run --auto-servernum {build}/bench/viewer_bench")
    programs = {
        "scripts/run": '#!/bin/sh\nexec render "$@"',
        "scripts/view": '#!/bin/sh\nexec viewer "$@"',
        "scripts/test": "#!/bin/sh\n",
    }
    for name, text in (programs | {"scene.json": SCENE, "tree.assets/9f2c41d07be6a355.ply": TRIANGLE}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    cards, images = ROOT / "tests/scenes/import", ROOT / "tests/scenes/images"
    shutil.copytree(cards, tmp_path, dirs_exist_ok=True)
    shutil.copytree(cards, tmp_path / "kitchen")
    copies = {"kitchen/scene.xml": cards / "cards.xml"}
    copies |= {"model.glb": cards / "cards.gltf", "wood.jpg": images / "leaf.png", "orm.png": images / "leaf.png"}
    for name, source in copies.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(source, tmp_path / name)
    house = json.loads((cards / "cards.gltf").read_text())
    house["materials"][0]["name"] = "Window"
    house["nodes"][1]["name"], house["nodes"][2]["name"] = "Door", "Shed"
    (tmp_path / "house.glb").write_text(json.dumps(house))
    for name, target in {"assets": ROOT / "assets", "examples": ROOT / "examples", "build-debug": build}.items():
        (tmp_path / name).symlink_to(target)

    outputs = [
        word for name in ("sky.hdr", "reference.exr", "test.exr", "mitsuba.exr", "ours.exr") for word in ("-o", name)
    ]
    run("render", "scene.json", "--size", "64x64", *outputs)
    return os.environ | {
        "PATH": os.pathsep.join([str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
    }


@pytest.mark.parametrize(
    "page",
    [page for page in [*PAGES, *filter(has_changed, RELEASED_PAGES)] if blocks_of(page)],
    ids=lambda page: f"{page.parents[1].name}-{page.stem}" if page in RELEASED_PAGES else page.stem,
)
def test_blocks(run, environment, tmp_path, page):
    program = ""
    for language, word, text in blocks_of(page):
        assert language in ("", "cmake", "cpp", "jsonc", "python", "sh")
        if "." in word:
            (tmp_path / word).write_text(text)
        elif word:
            assert word == "gpu" or re.search(
                rf"block {page.stem} ({word}|.\$way.)", (ROOT / "scripts/check-release").read_text()
            )
            continue

        if language == "sh":
            run("bash", "-euxo", "pipefail", "-c", text, env=environment)
        elif language == "jsonc":
            whole = text if text.startswith("{") else SURROUNDINGS.get(text.split('"')[1], "{%s}") % text
            (tmp_path / "block.json").write_text(whole)
            run("render", "block.json", "--strict", env=environment)
        elif language == "cpp":
            (tmp_path / "block.cpp").write_text(text)
            library = Path(os.environ["TWINRAY_BUILD"]) / "lib"
            run(
                "g++",
                "-std=c++20",
                f"-I{ROOT}/src/app/library/include",
                "block.cpp",
                f"-L{library}",
                f"-Wl,-rpath,{library}",
                "-ltwinray",
            )
            run("./a.out")
        elif language == "python":
            program += text
    if program:
        run(sys.executable, "-c", program)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "NOTICES.md"], ids=lambda page: page.stem)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings], path


def test_the_pictures_are_small():
    assert sum(image.stat().st_size for image in (ROOT / "docs/images").iterdir()) < 4_000_000


def test_the_files_that_the_architecture_names_exist():
    text = (ROOT / "docs/architecture.md").read_text()
    paths = re.findall(r"`((?:app|base|cuda|render|scene|scripts|tests)/[\w./-]*)`", text)
    assert len(paths) > 50
    assert [path for path in paths if not (ROOT / "src" / path).exists() and not (ROOT / path).exists()] == []
