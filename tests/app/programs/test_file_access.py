"""A scene from a stranger reads only what a scene has any business reading."""

import gzip
import json

import pytest
from inputs import CORNERS, TRIANGLE, gltf, write_png

SECRET = "hunter2 " * 20


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/notes.txt").write_text(SECRET)
    (tmp_path / "model").mkdir()
    return tmp_path / "model"


def naming(path):
    """Scenes that read the path, each in its own way."""
    shape = f'<shape type="obj"><string name="filename" value="{path}"/></shape>'
    return {
        "buffer.gltf": gltf(buffers=[{"byteLength": 72, "uri": path}]),
        "include.pbrt": f'WorldBegin\nInclude "{path}"\n',
        "include.xml": f'<scene version="3.0.0"><include filename="{path}"/></scene>',
        "shape.xml": f'<scene version="3.0.0">{shape}</scene>',
        "library.obj": f"mtllib {path}\nusemtl a\n{TRIANGLE}",
        "image.json": json.dumps({"environment": {"image": path}}),
    }


@pytest.mark.parametrize("name", naming(""))
@pytest.mark.parametrize("path", ["../other/notes.txt", "link.bin"])
def test_a_file_of_no_known_kind_outside_the_folder_is_not_read(render, folder, name, path):
    (folder / "link.bin").symlink_to("../other/notes.txt")
    (folder / name).write_text(naming(path)[name])
    said = render(f"convert --strict model/{name} out.json", status=2)
    assert "outside" in said and "hunter2" not in said


def test_a_known_kind_must_suit_its_use(render, folder, tmp_path):
    (tmp_path / "other/keys.json").write_text(SECRET)
    (tmp_path / "other/notes.txt.gz").write_bytes(gzip.compress(SECRET.encode()))
    (folder / "a.gltf").write_text(naming("../other/keys.json")["buffer.gltf"])
    (folder / "a.pbrt").write_text(naming("../other/notes.txt.gz")["include.pbrt"])
    for name in "a.gltf", "a.pbrt":
        said = render(f"info model/{name}", status=2)
        assert "outside" in said and "hunter2" not in said


def test_files_of_known_kinds_are_read_unless_a_root_rules_them_out(render, info, folder, tmp_path):
    (tmp_path / "other/a.bin").write_bytes(CORNERS.tobytes())
    (folder / "a.gltf").write_text(naming("../other/a.bin")["buffer.gltf"])
    read = {(tmp_path / name).resolve() for name in info("model/a.gltf --root .")["files"]}
    assert read == {folder / "a.gltf", tmp_path / "other/a.bin"}
    assert "root" in render("info model/a.gltf --root model", status=2)


def test_links_into_a_cache_count_if_they_parse_as_what_they_name(render, info, folder, tmp_path):
    (tmp_path / "other/1f3a").write_text(TRIANGLE)
    write_png(tmp_path / "other/77b0", [[1, 2]])
    (tmp_path / "other/key").write_text(SECRET)
    for name, target in ("a.obj", "1f3a"), ("a.png", "77b0"), ("a.pbrt", "key"):
        (folder / name).symlink_to(f"../other/{target}")
    (folder / "a.json").write_text(json.dumps({"environment": {"image": "a.png"}, "nodes": [{"file": "a.obj"}]}))
    assert info("--strict model/a.json")["triangles"] == 1
    (folder / "b.pbrt").write_text('Include "a.pbrt"\n')
    assert "hunter2" not in render("info model/b.pbrt", status=2)


def test_control_characters_from_a_file_are_escaped(render, tmp_path):
    evil = "a\x1b[2J\x07b"
    (tmp_path / "a.obj").write_text(f"mtllib {evil}.mtl\nusemtl {evil}\n{TRIANGLE}")
    (tmp_path / "a.pbrt").write_text(f'Include "{evil}"\n')
    (tmp_path / "a.gltf").write_text(gltf(nodes=[{"mesh": 0, "name": evil}], extensionsUsed=[evil]))
    for said in (
        render("info a.obj"),
        render("info a.pbrt", status=2),
        render("trace a.gltf --cpu --size 3x3 --pixel 1,1 --sample 0"),
    ):
        assert "\x1b" not in said and "\x07" not in said and "x1b" in said
