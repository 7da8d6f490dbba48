"""Making, loading and editing scenes, and what a mistake raises."""

import base64
import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import twinray
from card import SQUARE, on_cpu, shifted


@pytest.fixture
def model(tmp_path):
    """Two triangles, of the material "paint", of which one slides 2 along X in a second."""
    numbers = np.float32([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 2, 0, 0]).tobytes()
    parts = [(0, 3, "VEC3"), (36, 2, "SCALAR"), (44, 2, "VEC3")]
    sliding = {"sampler": 0, "target": {"node": 1, "path": "translation"}}
    contents = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "translation": [-1, 0, 0]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "paint"}],
        "animations": [{"samplers": [{"input": 1, "output": 2}], "channels": [sliding]}],
        "buffers": [
            {"byteLength": 68, "uri": "data:application/octet-stream;base64," + base64.b64encode(numbers).decode()}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "accessors": [
            {"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126}
            for offset, count, kind in parts
        ],
    }
    (tmp_path / "model.gltf").write_text(json.dumps(contents))
    return tmp_path / "model.gltf"


@pytest.mark.parametrize("choice", [{}, {"camera": "side"}, {"camera": {"fov": 30}}])
def test_a_dict_has_the_camera_that_its_file_would(choice, tmp_path):
    description = {"cameras": {"front": {"position": [0, 0, 9]}, "side": {"position": [9, 0, 0]}}} | choice
    (tmp_path / "scene.json").write_text(json.dumps(description))
    scene = twinray.Scene(description)
    assert repr(scene.calibration) == repr(twinray.Scene.load(tmp_path / "scene.json").calibration)
    scene.edit({"camera": None})
    assert scene.calibration.camera_to_world[:3, 3].tolist() == [0, 0, 9]


def test_edits_give_the_bits_of_a_fresh_scene_and_upload_little(renderer, scene, tmp_path):
    rubble = np.random.default_rng(1).random((60_000, 3)) * 0.01 + np.repeat(np.linspace(-2, 2, 20_000), 3)[:, None]
    scene.edit({"nodes": [{"shape": twinray.Mesh(rubble, np.arange(60_000).reshape(-1, 3))}]})
    whole = renderer.update(scene)
    edits = [
        lambda: scene.edit({"materials": {"lamp": {"emission": 5}}, "environment": {"color": 0.5}}),
        lambda: scene.edit({"camera": {"fov": 30}}),
        lambda: scene.set_transform("card", shifted(x=0.5)),
        lambda: scene.set_mesh("card", twinray.Mesh(SQUARE[0], SQUARE[1][:1])),
        lambda: scene.set_material("card", "white"),
        lambda: scene.set_visible("card", False),
    ]
    seen = set()
    for edit in edits:
        edit()
        assert renderer.update(scene) <= whole / 2
        renderer.render()
        scene.save(tmp_path / "saved.json")
        assert renderer.image_hash() == on_cpu(twinray.Scene.load(tmp_path / "saved.json")).image_hash()
        seen.add(renderer.image_hash())
    assert len(seen) == len(edits)


def test_an_edit_keeps_what_it_does_not_name_and_a_copy_stays(scene):
    before = scene.copy()
    scene.edit({"render": {"height": 8}, "cameras": {"side": {"position": [5, 0, 0]}}})
    assert (scene.width, scene.height, before.height) == (24, 8, 16)
    assert scene.calibration.camera_to_world[:3, 3].tolist() == [0, 0, 4]
    scene.edit({"camera": "side"})
    assert scene.calibration.camera_to_world[:3, 3].tolist() == [5, 0, 0]
    scene.remove("card")
    assert (scene.node_names, scene.camera_names, before.node_names) == ([], ["side"], ["card"])
    assert before.bounds.tolist() == [[-1, -1, 0], [1, 1, 0]]


def test_a_nodes_ids_cover_its_files_and_instances(scene, model):
    twins = [{"name": name, "instance": "pair"} for name in ("left", "right", "left")]
    scene.edit({"prototypes": {"pair": {"file": model}}, "nodes": twins})
    assert [scene.object_ids(name) for name in ("card", "left", "right")] == [[1], [2, 3, 6, 7], [4, 5]]


def test_a_material_replaces_all_of_its_name(scene, model):
    scene.remove("card")
    for y in (0, -1):
        scene.edit({"nodes": [{"file": model, "translate": [0, y, 0]}]})
    scene.edit({"materials": {"paint": {"color": [0, 1, 0]}}})
    renderer = on_cpu(scene)
    assert len(np.unique(renderer.read("material_id"))) == 3
    assert renderer.read("albedo").max(axis=(0, 1)).tolist() == [0, 1, 0]


def test_removing_frees_what_a_file_brought_and_keeps_the_scenes_own(renderer, scene, model, tmp_path):
    for turn in range(3):
        scene.edit({"nodes": [{"name": "model", "file": model}]})
        renderer.render(scene)
        mix = {"type": "mix", "first": "lamp", "second": f"spare {turn}"}
        scene.edit({"materials": {f"mix {turn}": mix, f"spare {turn}": {"color": 0, "emission": 3}}})
        scene.set_material("card", f"mix {turn}")
        scene.save(tmp_path / "before.json")
        scene.remove("model")
        renderer.render(scene)
        hidden = twinray.Scene.load(tmp_path / "before.json")
        hidden.set_visible("model", np.False_)
        assert renderer.image_hash() == on_cpu(hidden).image_hash()
    assert scene.material_names[2:] == ["lamp", "white", *(f"{it} {n}" for n in range(3) for it in ("mix", "spare"))]
    assert scene.node_names == ["card"]


def test_a_file_plays_or_says_why_not(model):
    for scene in twinray.Scene({"nodes": [{"file": model}]}), twinray.Scene.load(model, time=0):
        scene.set_time(0.5)
        assert scene.bounds[1, 0] == 2
    with pytest.warns(UserWarning, match="loaded with a time"):
        twinray.Scene.load(model).set_time(0.5)
    with pytest.warns(UserWarning, match="loaded with a time"):
        twinray.Scene.load(model).edit({"time": 0.5})
    for references in False, True:
        scene.save(model.with_suffix(".json"), references=references)
        saved = twinray.Scene.load(model.with_suffix(".json"))
        assert saved.bounds[1, 0] == 2
        saved.set_time(0)
        assert saved.bounds[1, 0] == 1


def test_an_automatic_camera_stays_through_time_and_hiding(model):
    changes = [
        lambda scene: scene.set_time(0.5),
        lambda scene: scene.edit({"time": 0.5}),
        lambda scene: scene.set_visible("ball", False),
    ]
    for change in changes:
        scene = twinray.Scene({"nodes": [{"file": model}, {"name": "ball", "shape": {}, "translate": [-9, 0, 0]}]})
        before = scene.calibration.camera_to_world
        change(scene)
        np.testing.assert_array_equal(scene.calibration.camera_to_world, before)
        scene.remove("ball")
        assert not np.array_equal(scene.calibration.camera_to_world, before)


def test_the_camera_that_renders_follows_the_named_one_that_it_is():
    view = {"position": [0, 0, 5], "look_at": [0, 0, 0]}
    scene = twinray.Scene({"camera": "wide", "cameras": {"twin": view, "wide": view}})
    scene.edit({"cameras": {"twin": view | {"position": [0, 0, 7]}}})
    assert scene.calibration.camera_to_world[2, 3] == 5
    scene.edit({"cameras": {"wide": {"position": [0, 0, 9], "look_at": [0, 0, 0]}}})
    assert scene.calibration.camera_to_world[2, 3] == 9


def test_a_root_confines_loading_and_later_edits(model, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    (root / "empty.json").write_text("{}")
    (root / "outward.json").write_text(json.dumps({"nodes": [{"file": str(model)}]}))
    with pytest.raises(twinray.InputError, match="root"):
        twinray.Scene.load(root / "outward.json", root=root)
    for scene in twinray.Scene.load(root / "empty.json", root=root), twinray.Scene(root=root).copy():
        with pytest.raises(twinray.InputError, match="root"):
            scene.edit({"nodes": [{"file": model}]})


def test_up_turns_a_model_upright(tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n")
    assert twinray.Scene.load(tmp_path / "a.obj", up="z").bounds.tolist() == [[0, 0, -2], [1, 3, 0]]


def test_keys_change_one_by_one_and_none_restores_them(scene):
    scene.edit({"environment": {"color": 0.5}})
    scene.edit({"environment": {"strength": 4}})
    assert on_cpu(scene).read()[0, 0].tolist() == [2, 2, 2]
    scene.edit({"environment": {"strength": None}})
    assert on_cpu(scene).read()[0, 0].tolist() == [0.5, 0.5, 0.5]
    scene.edit({"environment": None})
    assert on_cpu(scene).read()[0, 0].tolist() == [0, 0, 0]

    scene.edit({"camera": {"keyframes": [{"time": time, "position": [0, 0, 4 + time]} for time in (0, 9)]}})
    scene.edit({"camera": {"fov": 30}, "time": 1})
    assert scene.calibration.camera_to_world[2, 3] == 5
    scene.edit({"camera": {"keyframes": None}, "time": 2})
    assert scene.calibration.camera_to_world[2, 3] == 5


def test_values_are_copied_and_read_back(scene):
    description = copy.deepcopy({"meshes": {"square": twinray.Mesh(*SQUARE)}, "nodes": [{"shape": "square"}]})
    assert twinray.Scene(description).bounds.tolist() == scene.bounds.tolist()
    other = copy.deepcopy(scene)
    other.set_transform("card", shifted(y=2))
    assert (other.transform("card")[1, 3], scene.transform("card")[1, 3]) == (2, 0)
    for calibration in pickle.loads(pickle.dumps(scene.calibration)), eval(repr(scene.calibration)):
        assert calibration.intrinsics.tolist() == scene.calibration.intrinsics.tolist()
    with pytest.raises(ValueError, match="read-only"):
        scene.calibration.camera_to_world[0, 3] = 5


def test_a_name_may_be_any_bytes(scene):
    scene.edit({"nodes": [{"name": ["caf", 0xE9]}]})
    assert scene.node_names == ["caf\udce9", "card"]
    scene.remove("caf\udce9")
    assert scene.node_names == ["card"]


def test_keyframes_follow_the_time(scene):
    keyframes = [{"time": 0, "scale": 1}, {"time": 2, "scale": 5}]
    scene.edit({"nodes": [{"shape": {"type": "sphere"}, "keyframes": keyframes}]})
    scene.set_time(1)
    assert scene.bounds[1].tolist() == pytest.approx([3, 3, 3])


def test_what_is_dropped_is_a_warning(scene):
    with pytest.warns(UserWarning, match="absent.png"):
        scene.edit({"materials": {"white": {"color": {"image": Path("absent.png")}}}})
    assert len(scene.warnings) == 1


@pytest.mark.parametrize(
    ("mistake", "kind", "text"),
    [
        (lambda s: s.edit({"render": {"spp": 8}, "nodes": [{"material": "whte"}]}), ValueError, 'mean "white"'),
        (lambda s: s.edit({"render": {"width": 0}}), twinray.InputError, '"width"'),
        (lambda s: s.edit({"camera": {"fov": float("nan")}}), twinray.Error, "^camera.fov: "),
        (
            lambda s: s.edit({"nodes": [{"name": '",['}, {"shape": {"radius": -1}}]}),
            ValueError,
            r"^nodes\[1].shape.radius: ",
        ),
        (lambda s: s.edit({"render": {"spp": 1, "sed": 1}}), ValueError, "^render.sed: "),
        (lambda s: twinray.Scene.load("caf\udce9.glb"), ValueError, "caf\udce9.glb: "),
        (lambda s: s.edit({"nodes": [{"shape": {1}}]}), TypeError, "cannot hold a set"),
        (lambda s: s.set_visible("crad", False), ValueError, 'unknown node "crad"'),
        (lambda s: s.set_transform("card", np.eye(3)), ValueError, r"shape \(4, 4\), not \(3, 3\)"),
        (lambda s: s.set_transform("card", shifted(x=1).T), ValueError, "row 0, 0, 0, 1"),
        (lambda s: s.set_transform("card", shifted(x=np.inf)), ValueError, "finite"),
        (lambda s: twinray.Mesh(SQUARE[0], [[0, 1, 4]]), ValueError, "4"),
        (lambda s: twinray.Mesh(SQUARE[0], [[0, 1, -1]]), ValueError, "whole numbers"),
        (lambda s: twinray.Mesh(*SQUARE, uvs=[[0, 0]]), ValueError, "uvs"),
        (lambda s: twinray.Calibration(np.ones((3, 3)), np.eye(4)), ValueError, "fx"),
        (
            lambda s: setattr(s, "calibration", twinray.Calibration(np.eye(3), np.diag([2, 1, 1, 1]))),
            ValueError,
            "scale",
        ),
        (lambda s: twinray.Scene.load("absent.glb"), ValueError, "absent.glb"),
        (lambda s: twinray.Renderer("tpu"), ValueError, "auto, cpu, gpu"),
        (lambda s: twinray.Renderer("gpu", gpu=99), RuntimeError, "."),
        (lambda s: twinray.Renderer("cpu").read(), ValueError, "no scene"),
        (lambda s: on_cpu(s).render(s, noise_threshold=-1), ValueError, "noise threshold must be"),
        (lambda s: on_cpu(s).render(noise_threshold=0.1), ValueError, "with the scene"),
        (lambda s: on_cpu(s).picture("depth"), ValueError, "only color and denoised"),
        (lambda s: twinray.Renderer("cpu").picture(), ValueError, "no scene"),
        (lambda s: on_cpu(s).read("z"), ValueError, "depth"),
        (lambda s: on_cpu(s).save("absent/a.png"), OSError, "folder does not exist"),
        (lambda s: on_cpu(s).save("a.png", layers=["depth"]), ValueError, "only an .exr"),
    ],
)
def test_a_mistake_raises_and_changes_nothing(scene, mistake, kind, text):
    before = on_cpu(scene).image_hash()
    with pytest.raises(kind, match=text):
        mistake(scene)
    assert on_cpu(scene).image_hash() == before


def test_colours_from_0_to_255_are_refused() -> None:
    points, grey = np.eye(3), np.full((3, 3), 128, np.uint8)
    with pytest.raises(twinray.InputError, match="from 0 to 1"):
        twinray.Mesh(points, [[0, 1, 2]], colors=grey)
    with pytest.raises(twinray.InputError, match="from 0 to 1"):
        twinray.Mesh.curves(points, 0.1, colors=grey.tolist())
    assert twinray.Mesh(points, [[0, 1, 2]], colors=np.eye(3, dtype=int)).colors.tolist() == points.tolist()
