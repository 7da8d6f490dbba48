"""What a training loop does at every step: edits, many views, rays, and scenes that go to other processes."""

import json
import os
import pickle
import shutil

import numpy as np
import pytest
import twinray


def color_of(renderer, scene):
    renderer.render(scene)
    return renderer.read()


def same_bits(renderer, first, second):
    return color_of(renderer, first).tobytes() == color_of(twinray.Renderer("cpu"), second).tobytes()


@pytest.fixture
def calibrations(room):
    found = []
    for index, lens in enumerate([{}, {"projection": "fisheye"}, {"distortion": [0.1, 0, 0, 0]}, {"aperture": 0}] * 2):
        scene = room.copy()
        scene.edit({"camera": {"position": [index - 3, 1, 4]} | lens})
        found.append(scene.calibration)
    return found


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"render": {"transparent": True}},
        {"render": {"guiding": "on"}},
        {"environment": {"medium": {"scattering": 0.1}}},
    ],
)
def test_each_view_has_the_bits_that_it_has_alone(renderer, room, calibrations, more):
    room.edit(more)
    names = [name for name in twinray.pass_names() if "flow" not in name]
    cpu = twinray.Renderer("cpu")
    for passes in names, [name for name in names if name != "denoised"], ["depth"]:
        views = renderer.render_views(room, calibrations, passes, seeds=range(5, 13))
        for index in 0, 1, 2, 7:
            alone = room.copy()
            alone.calibration = calibrations[index]
            alone.edit({"render": {"seed": 5 + index}})
            cpu.render(alone)
            assert [name for name in passes if views[name][index].tobytes() != cpu.read(name).tobytes()] == []
    assert views["depth"].shape == (8, 17, 25)
    assert same_bits(renderer, room, room), "the renderer goes on with single images"


def test_views_have_the_scenes_seed_and_flow_to_the_next(renderer, room, calibrations):
    views = renderer.render_views(room, [calibrations[0], calibrations[0], calibrations[4]], passes=["color", "flow"])
    assert views["color"].shape == (3, 17, 25, 3) and np.array_equal(views["color"][0], views["color"][1])
    assert np.abs(views["flow"][0]).max() < 1e-3 < 1 < np.abs(views["flow"][1]).max()
    on_device = renderer.render_views(room, calibrations, on_device=True)["color"]
    assert on_device.__dlpack_device__()[0] == (2 if renderer.device == "gpu" else 1)
    with pytest.raises(twinray.InputError, match="2 seeds for 8 calibrations"):
        renderer.render_views(room, calibrations, seeds=[1, 2])


def test_intersect(renderer, room):
    hits = renderer.intersect(room, [[0, 0, 4], [2, 5, 0], [0, 0, 4]], [[0, 0, -7], [0, -1, 0], [0, 0, 1]])
    assert hits["distance"] == pytest.approx([3, 6, np.inf])
    assert hits["normal"] == pytest.approx(np.array([[0, 0, 1], [0, 1, 0], [0, 0, 0]]), abs=1e-6)
    assert [room.object_names[number] for number in hits["object_id"]] == ["ball", "floor", ""]

    directions = np.random.default_rng(0).normal(size=(5000, 3))
    ours, cpus = (each.intersect(room, [0, 1, 3], directions) for each in (renderer, twinray.Renderer("cpu")))
    assert all(ours[name].tobytes() == cpus[name].tobytes() for name in ours)
    assert renderer.intersect(room, np.zeros((0, 3)), np.zeros((0, 3)))["normal"].shape == (0, 3)
    for origin, direction in ([np.nan, 0, 0], [1, 0, 0]), ([0, 0, 0], [0, 0, 0]):
        with pytest.raises(twinray.InputError, match="0 must be finite"):
            renderer.intersect(room, [origin], [direction])


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.full((2, 4, 3), [255, 0, 188], np.uint8), [1, 0, 0.5029]),
        (np.full((2, 4), 65535, np.uint16), [1, 1, 1]),
        (np.full((4, 8, 3), [3, 0.5, 0])[::2, ::2], [3, 0.5, 0]),
        (np.full((2, 4, 1), 0.25, np.float16), [0.25] * 3),
    ],
)
def test_textures_from_arrays(renderer, room, tmp_path, array, expected):
    texture = twinray.Texture(array)
    assert (texture.width, texture.height) == (4, 2)
    room.edit({"environment": {"color": 0, "image": texture}})
    assert color_of(renderer, room)[0, 0] == pytest.approx(expected, abs=1e-4)
    room.save(tmp_path / "a.json", references=True)
    assert same_bits(renderer, room, twinray.Scene.load(tmp_path / "a.json"))
    copy = room.copy()
    copy.edit({"environment": {"image": pickle.loads(pickle.dumps(texture))}})
    assert same_bits(renderer, room, copy)


@pytest.mark.parametrize("kind", [np.uint8, np.float32])
def test_a_textures_alpha_is_straight(renderer, room, kind):
    texture = twinray.Texture((np.full((2, 2, 4), [1, 0, 1, 0.2]) * (255 if kind == np.uint8 else 1)).astype(kind))
    room.update_material("paint", {"color": {"image": texture}})
    renderer.render(room)
    assert renderer.read("albedo")[8, 12] == pytest.approx([1, 0, 1])
    assert same_bits(renderer, room, pickle.loads(pickle.dumps(room)))


def test_bad_textures():
    for source, message in (
        (np.zeros((2, 2, 5)), "shape"),
        (np.zeros((2, 2), int), "int64"),
        ("absent.png", "absent.png"),
        (np.zeros((0, 2)), "0"),
    ):
        with pytest.raises(twinray.InputError, match=message):
            twinray.Texture(source)
    with pytest.warns(UserWarning, match="1 of the texture's texels"):
        twinray.Texture([[np.nan, 1.0]])


def test_updates_keep_the_other_keys(renderer):
    def lit(roughness, intensity):
        material = {"type": "principled", "color": {"checker": {}}, "metallic": 1, "roughness": roughness}
        lamp = {"name": "lamp", "light": {"type": "spot", "angle": 20, "intensity": intensity}, "translate": [0, 4, 0]}
        return twinray.Scene(
            {
                "render": {"width": 16, "height": 16, "spp": 4},
                "materials": {"m": material},
                "nodes": [{"name": "ball", "shape": {}, "material": "m"}, lamp],
            }
        )

    scene = lit(0.1, 1)
    renderer.render(scene)
    scene.update_material("m", {"type": "principled", "roughness": 0.9})
    scene.update_light("lamp", {"intensity": 7})
    for update, name, changes, message in [
        (scene.update_material, "m", {"metallic": 0, "roughnes": 1}, "roughnes"),
        (scene.update_material, "n", {}, "unknown material"),
        (scene.update_light, "lamp", {"intensity": -1}, "intensity"),
        (scene.update_light, "ball", {}, "has no light"),
    ]:
        with pytest.raises(twinray.InputError, match=message):
            update(name, changes)
    assert same_bits(renderer, scene, lit(0.9, 7)) and renderer.read().any()


def test_nodes_in_the_world(root):
    flag = {"name": "flag", "file": root / "tests/scenes/animation/flag.gltf", "translate": [1, 0, 0], "class": 3}
    scene = twinray.Scene(
        {
            "nodes": [
                {"name": "arm", "rotate": [0, 0, 90], "scale": [-2, 2, 2], "children": [flag]},
                {"name": "ball", "shape": {}},
            ]
        }
    )
    assert scene.world_transform("flag") == pytest.approx(
        np.array([[0, -2, 0, 0], [-2, 0, 0, -2], [0, 0, 2, 0], [0, 0, 0, 1]])
    )
    assert scene.bounds_of("flag") == pytest.approx(np.array([[-2, -4, 0], [2, 0, 0]]))
    nodes = scene.nodes
    sheet = next(node for node in nodes if node.object_id == 1)
    assert [(node.name, node.parent, node.class_id) for node in nodes[:2]] == [("arm", None, 0), ("flag", 0, 3)]
    assert sheet.class_id == 3 and (nodes[-1].name, nodes[-1].object_id) == ("ball", 2)

    scene.set_time(0.7)
    mesh = scene.posed_mesh("flag")
    corners = mesh.positions[mesh.indices]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert (normals[:, 2] > 0).all(), "a mirrored face keeps its front"
    scene.remove("ball")
    hits = twinray.Renderer("cpu").intersect(
        scene, corners.mean(axis=1) + np.array([0, 0, 5]), np.tile([0, 0, -1], (len(corners), 1))
    )
    assert hits["distance"] == pytest.approx(5, abs=1e-5) and mesh.positions[:, 2].max() > 0.1
    assert np.array_equal(pickle.loads(pickle.dumps(mesh)).uvs, mesh.uvs)


def test_a_pickled_scene_needs_none_of_its_files(renderer, root, tmp_path):
    shutil.copytree(root / "tests/scenes", tmp_path / "scenes")
    scene = twinray.Scene.load(tmp_path / "scenes/animation/flag.gltf", time=0, fit=2, root=tmp_path)
    scene.edit(
        {
            "render": {"width": 24, "height": 16, "spp": 2},
            "nodes": [{"name": "cards", "file": tmp_path / "scenes/import/cards.gltf", "fit": 1}],
        }
    )
    scene.update_material("cloth", {"roughness": 0.1})
    pickled = pickle.dumps(scene)
    shutil.rmtree(tmp_path / "scenes")
    copy = pickle.loads(pickle.dumps(pickle.loads(pickled)))
    for each in scene, copy:
        each.set_time(0.6)
        each.edit({"render": {"width": 10}})
    assert same_bits(renderer, scene, copy)
    assert copy.material_names == scene.material_names and copy.object_ids("cards") == scene.object_ids("cards")
    with pytest.raises(twinray.InputError, match="outside the root"):
        copy.edit({"nodes": [{"file": root / "tests/scenes/import/cards.gltf"}]})
    with pytest.raises(twinray.InputError, match="not a scene"):
        twinray.Scene.__new__(twinray.Scene).__setstate__(scene.__getstate__()[:-9])


def bytes_read():
    with open("/proc/self/io") as counters:
        return int(counters.readline().split()[1])


@pytest.mark.parametrize("more", [{}, {"fit": 3}])
def test_a_file_that_is_placed_again_is_not_read_again(tmp_path, more):
    path = tmp_path / "a.obj"
    text = "v 0 0 0\nv {} 0 0\nv 0 1 0\nf 1 2 3\n" + "# padding\n" * 100_000
    path.write_text(text.format(1))
    placing = {"nodes": [{"name": "a", "file": path} | more]}
    before = bytes_read()
    scene = twinray.Scene(placing)
    once = bytes_read()
    scene.remove("a")
    scene.edit(placing)
    twinray.Scene(placing)
    assert once - before > 1_000_000 > 100 * (bytes_read() - once)

    stamp = path.stat()
    path.write_text(text.format(2))
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    width, height, _ = np.ptp(twinray.Scene(placing).bounds, axis=0)
    assert width == 2 * height, "a file that has changed is read again, whatever its size and its time"


def test_the_cache_keeps_to_roots_and_repeats_warnings(root, tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(root / "tests/scenes/images/leaf.png", tmp_path)
    (tmp_path / "in/a.mtl").write_text("newmtl m\nmap_Kd ../leaf.png")
    (tmp_path / "in/a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    placing = {"nodes": [{"file": tmp_path / "in/a.obj"}]}
    assert twinray.Scene(placing).warnings == []
    for _ in range(2):
        with pytest.warns(UserWarning, match="outside the root"):
            twinray.Scene(placing, root=tmp_path / "in")
    assert twinray.Scene(placing).warnings == []


def test_a_linked_model_has_the_materials_beside_the_link(tmp_path):
    def albedos_of(name):
        scene = twinray.Scene({"nodes": [{"file": tmp_path / name / "m.obj"}]})
        scene.edit({"render": {"width": 16, "height": 8, "spp": 1}})
        renderer = twinray.Renderer("cpu")
        renderer.update(scene)
        return renderer.read("albedo").max(axis=(0, 1)).tolist()

    for name in "red", "blue":
        (tmp_path / name).mkdir()
    (tmp_path / "red/m.obj").write_text("mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    (tmp_path / "red/m.mtl").write_text("newmtl m\nKd 1 0 0")
    (tmp_path / "blue/m.obj").symlink_to(tmp_path / "red/m.obj")
    with pytest.warns(UserWarning):
        assert min(albedos_of("blue")) > 0
    (tmp_path / "blue/M.MTL").write_text("newmtl m\nKd 0 0 1")
    assert [albedos_of("blue"), albedos_of("red")] == [[0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("more", [[{}, {}], [{"fit": 1}, {"fit": 2}], [{}, {"two_sided": True}]])
def test_placing_in_steps_gives_the_bits_of_one_file(renderer, root, tmp_path, more, is_nested):
    file = str(root / "tests/scenes/import/cards.gltf")
    if is_nested:
        (tmp_path / "inner.json").write_text(json.dumps({"nodes": [{"file": file}]}))
        file = str(tmp_path / "inner.json")
    nodes = [{"file": file, "rotate": [0, 20, 0], "translate": [index, 0, 0]} | each for index, each in enumerate(more)]
    rest = {"render": {"width": 24, "height": 16, "spp": 2}, "environment": {"color": 1}}
    (tmp_path / "a.json").write_text(json.dumps(rest | {"nodes": nodes}))
    scene = twinray.Scene(rest)
    for node in nodes:
        scene.edit({"nodes": [node]})
    assert same_bits(renderer, scene, twinray.Scene.load(tmp_path / "a.json"))


@pytest.mark.parametrize("name", ["cards.gltf", "boxes.json"])
@pytest.mark.parametrize("start", ["edit", "load", "pickle", "model"])
def test_placing_a_file_again_gives_the_bits_of_the_saved_scene(renderer, root, tmp_path, name, start):
    boxes = [{"shape": {"type": kind}, "rotate": [30, 10, 5]} for kind in ("box", "quad")]
    (tmp_path / "boxes.json").write_text(json.dumps({"nodes": boxes}))
    file = str(tmp_path / name if name == "boxes.json" else root / "tests/scenes/import" / name)
    first, second = ({"file": file, "rotate": [0, 20, 7], "translate": [index, 0, 0]} for index in (0, 1))
    rest = {
        "render": {"width": 24, "height": 16, "spp": 2},
        "environment": {"image": twinray.Texture(np.random.default_rng(0).random((4, 8, 3)))},
        "camera": {"position": [0, 1, 4], "look_at": [0, 0, 0]},
    }
    (tmp_path / "a.json").write_text(json.dumps({"nodes": [first]}))
    scene = twinray.Scene.load(file if start == "model" else tmp_path / "a.json")
    if start in ("edit", "pickle"):
        scene = twinray.Scene({"nodes": [first]})
    if start == "pickle":
        scene = pickle.loads(pickle.dumps(scene))
    scene.edit(rest | {"nodes": [second]})
    scene.save(tmp_path / "b.json", references=True)
    others = [twinray.Scene.load(tmp_path / "b.json"), pickle.loads(pickle.dumps(scene))]
    if start != "model":
        others.append(twinray.Scene(rest | {"nodes": [first, second]}))
    cpu = twinray.Renderer("cpu")
    for other in others:
        assert renderer.render(scene) and cpu.render(other)
        assert all(renderer.read(each).tobytes() == cpu.read(each).tobytes() for each in ("color", "position"))


def test_the_cache_finds_files_that_are_added_later(tmp_path):
    def albedos():
        scene = twinray.Scene({"nodes": [{"file": tmp_path / "m.obj"}], "render": {"width": 32, "height": 16}})
        renderer = twinray.Renderer("cpu")
        renderer.update(scene)
        return {tuple(pixel) for pixel in renderer.read("albedo").reshape(-1, 3).tolist()}

    def paint(name, color):
        (tmp_path / name).write_bytes(b"PF\n1 1\n-1\n" + np.array(color, "<f4").tobytes())

    corners = "v 0 0 0\nv 2 0 0\nv 1 1 0\nvt 0.1 0.1\nvt 1.9 0.1\nvt 1 0.9\nf 1/1 2/2 3/3\n"
    (tmp_path / "m.obj").write_text("mtllib m.mtl\nusemtl m\n" + corners)
    (tmp_path / "m.mtl").write_text("newmtl m\nKd 1 1 1\nmap_Kd t.<UDIM>.pfm")
    paint("T.1001.pfm", [1, 0, 0])
    assert (1, 0, 0) in albedos() and (0, 0, 1) not in albedos()
    paint("t.1002.pfm", [0, 0, 1])
    assert {(1, 0, 0), (0, 0, 1)} <= albedos()
    paint("t.1001.pfm", [0, 1, 0])
    assert (0, 1, 0) in albedos(), "the exact name goes before one in other letters"


def test_intersect_keeps_the_samples_of_a_render(renderer, room):
    renderer.render(room, crop=(2, 2, 8, 8))
    before = renderer.read()
    renderer.intersect(room, [0, 0, 4], [[0, 0, -1]])
    assert before.any() and np.array_equal(renderer.read(), before)


def test_a_fitted_camera_keeps_its_keyframes(renderer, tmp_path):
    keys = [{"time": 0, "position": [100, 0, 40]}, {"time": 1, "position": [120, 0, 15], "near_plane": 21}]
    camera = {"position": [100, 0, 40], "look_at": [100, 0, 0], "keyframes": keys}
    ball = {"shape": {"radius": 5}, "translate": [100, 0, 0]}
    description = {"camera": camera, "render": {"width": 9, "height": 9}, "nodes": [ball]}
    (tmp_path / "a.json").write_text(json.dumps(description))
    renderer.update(twinray.Scene.load(tmp_path / "a.json", fit=1, time=1))
    assert renderer.read("depth")[4, 4] == pytest.approx(3), "the near plane cuts the front away"


def test_a_dynamic_mesh_moves_like_an_instance(renderer, room):
    points = np.random.default_rng(1).normal(size=(20_000, 1, 3)) + np.eye(3) * 0.1
    mesh = twinray.Mesh(points.reshape(-1, 3), np.arange(60_000).reshape(-1, 3))
    room.edit({"nodes": [{"name": "dust", "shape": mesh}]})
    room.set_dynamic("dust")
    renderer.update(room)
    for angle in 0.3, 0.6:
        turn = np.eye(4)
        turn[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        room.set_transform("dust", turn)
        assert renderer.update(room) < 50_000
    assert same_bits(renderer, room, pickle.loads(pickle.dumps(room)))


def test_a_fitted_file_looks_the_same(renderer, tmp_path):
    lamp = {"light": {"type": "point", "intensity": 900, "range": 60}, "translate": [105, 20, 10]}
    glass = {"type": "dielectric", "medium": {"absorption": [0.1, 0.02, 0.3], "scattering": 0.05}}
    floor = {"shape": {"type": "box", "size": [40, 1, 20]}, "translate": [100, -6, 0]}
    description = {
        "camera": {"position": [100, 10, 40], "look_at": [100, 0, 0], "aperture": 1},
        "render": {"width": 16, "height": 12, "spp": 256},
        "environment": {"color": 0.5},
        "materials": {"glass": glass},
        "nodes": [lamp, floor, {"shape": {"radius": 5}, "material": "glass", "translate": [100, 0, 0]}],
    }
    path = tmp_path / "a.json"
    path.write_text(json.dumps(description))
    plain, fitted, dark = (twinray.Scene.load(path, **options) for options in ({}, {"fit": 2}, {"lights": False}))
    assert fitted.bounds == pytest.approx(np.array([[-1, -0.2875, -0.5], [1, 0.2875, 0.5]]))
    assert color_of(renderer, fitted) == pytest.approx(color_of(renderer, plain), rel=0.02)
    assert color_of(renderer, dark).max() < 0.55 < 0.65 < color_of(renderer, plain).max()


def test_a_distant_model_is_fitted_exactly(tmp_path):
    (tmp_path / "a.obj").write_text("v 512345.1 0 5412345.2\nv 512348.7 0 5412345.2\nv 512345.1 0.9 5412347\nf 1 2 3\n")
    bounds = twinray.Scene.load(tmp_path / "a.obj", fit=1).bounds
    assert bounds == pytest.approx(np.array([[-0.5, -0.125, -0.25], [0.5, 0.125, 0.25]]), abs=1e-6)


def test_two_sided(renderer, root):
    seen = []
    for two_sided in False, True:
        scene = twinray.Scene(
            {"camera": {"position": [0, 0, -4], "look_at": [0, 0, 0]}, "render": {"width": 16, "height": 16}}
        )
        scene.edit({"nodes": [{"file": root / "tests/scenes/animation/flag.gltf", "two_sided": two_sided}]})
        renderer.update(scene)
        seen.append(renderer.read("depth")[8, 8])
    assert seen == pytest.approx([0, 4])
