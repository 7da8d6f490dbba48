"""Saving keeps all that was loaded."""

import json

import numpy as np
import pytest
from inputs import CORNERS, TRIANGLE, gltf, write_ball, write_png

TIMES = np.float32([0, 1])
SLIDE = np.float32([[0, 0, 0], [1, 0, 0]])
VIEW = {"position": [0, 0, 6], "look_at": [0, 0, 0]}


def animation(node, path):
    return [
        {"samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}
    ]


def mesh(attributes=None, **more):
    return [{"primitives": [{"attributes": {"POSITION": 0} | (attributes or {}), "material": 0} | more]}]


MODELS = {
    "rigid": (gltf(TIMES, SLIDE, animations=animation(0, "translation")), "--time 0", "--time 1"),
    "morph": (
        gltf(TIMES, TIMES, CORNERS, animations=animation(0, "weights"), meshes=mesh(targets=[{"POSITION": 3}])),
        "--time 0",
        "--time 0.5",
    ),
    "skin": (
        gltf(
            TIMES,
            SLIDE,
            np.zeros((6, 4), np.uint16),
            np.float32([[1, 0, 0, 0]] * 6),
            animations=animation(1, "translation"),
            nodes=[{"mesh": 0, "skin": 0}, {}],
            skins=[{"joints": [1]}],
            meshes=mesh({"JOINTS_0": 3, "WEIGHTS_0": 4}),
        ),
        "--time 0",
        "--time 1",
    ),
    "variants": (
        gltf(
            extensionsUsed=["KHR_materials_variants"],
            extensions={"KHR_materials_variants": {"variants": [{"name": "Navy"}]}},
            materials=[{}, {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0.5, 1]}}],
            meshes=mesh(extensions={"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}),
        ),
        "",
        "--variant Navy",
    ),
}


@pytest.mark.parametrize("flags", ["", "--references"])
@pytest.mark.parametrize("source", ["model.gltf", "placing.json"])
@pytest.mark.parametrize("kind", MODELS)
def test_animation_and_variants_survive(render, picture, tmp_path, kind, source, flags):
    text, *choices = MODELS[kind]
    model = json.loads(text) | {"cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}]}
    model["scenes"][0]["nodes"].append(len(model["nodes"]))
    model["nodes"].append({"camera": 0, "translation": VIEW["position"]})
    (tmp_path / "model.gltf").write_text(json.dumps(model))
    write_ball(tmp_path / "placing.json", camera=VIEW, nodes=[{"file": "model.gltf"}])
    expected = [picture(f"{source} {choice}") for choice in choices]
    assert not np.array_equal(*expected)

    (tmp_path / "out").mkdir()
    render(f"convert --strict {source} out/once.json --size 16x16 {flags}")
    render(f"convert --strict out/once.json out/twice.json {flags}")
    if not flags:
        (tmp_path / "model.gltf").unlink()
    for choice, wanted in zip(choices, expected, strict=True):
        np.testing.assert_array_equal(picture(f"out/twice.json {choice}"), wanted)


@pytest.mark.parametrize(("flags", "follows"), [("", False), ("--references", True)])
def test_only_references_follow_their_files(render, info, picture, tmp_path, flags, follows):
    (tmp_path / "chair.obj").write_text(TRIANGLE)
    write_png(tmp_path / "sky.png", [[255]])
    scene = {"environment": {"image": "sky.png"}, "nodes": [{"file": "chair.obj"}]}
    (tmp_path / "a.json").write_text(json.dumps(scene))
    render(f"convert a.json b.json {flags}")
    (tmp_path / "chair.obj").write_text(TRIANGLE + "v 0 0 1\nf 1 2 4\n")
    write_png(tmp_path / "sky.png", [[0]])
    assert (info("b.json")["triangles"] == 2) == follows
    assert (picture("b.json").max() == 0) == follows


def test_overrides_for_another_variant_are_kept(render, picture, tmp_path):
    (tmp_path / "a.gltf").write_text(MODELS["variants"][0].replace('"materials": [{}', '"materials": [{"name": "raw"}'))
    write_png(tmp_path / "red.png", [[[255, 0, 0]]])
    overrides = {"materials": {"raw": {"color": {"image": "red.png", "scale": [2, 2]}}}}
    write_ball(tmp_path / "a.json", camera=VIEW, nodes=[{"file": "a.gltf", "overrides": overrides}])
    (tmp_path / "out").mkdir()
    render("convert a.json out/b.json --references --variant Navy")
    saved = json.loads((tmp_path / "out/b.json").read_text())
    del saved["nodes"][0]["variant"]
    (tmp_path / "out/b.json").write_text(json.dumps(saved))
    np.testing.assert_array_equal(picture("out/b.json"), picture("a.json"))


def test_references_keep_the_paths_of_images_that_are_missing(render, picture, tmp_path):
    paint = {"color": {"image": "wood.png", "factor": 0.5}}
    write_ball(tmp_path / "a.json", environment={"image": "sky.png"}, materials={"paint": paint})
    (tmp_path / "out").mkdir()
    render("convert a.json out/b.json --references --size 16x16")
    write_png(tmp_path / "wood.png", [[[255, 0, 0]]])
    write_png(tmp_path / "sky.png", [[200]])
    np.testing.assert_array_equal(picture("--strict out/b.json"), picture("a.json"))


def test_packing_keeps_the_other_scenes_of_a_file(render, info, tmp_path):
    scenes = [{"nodes": [0]}, {"name": "both", "nodes": [0, 1]}]
    (tmp_path / "a.gltf").write_text(gltf(nodes=[{"mesh": 0}, {"mesh": 0}], scenes=scenes))
    render("convert a.gltf b.json")
    assert info("b.json --scene both")["triangles"] == 4


def test_overrides_edit_a_placed_file(picture, info, tmp_path):
    (tmp_path / "a.gltf").write_text(gltf(nodes=[{"mesh": 0, "name": "seat"}, {"mesh": 0, "name": "back"}]))
    overrides = {"materials": {"paint": {"color": [1, 0, 0]}}, "nodes": {"back": None, "gone": {"visible": False}}}
    write_ball(tmp_path / "a.json", camera=VIEW, nodes=[{"file": "a.gltf", "overrides": overrides}])
    found = info("a.json")
    assert found["triangles"] == 2 and "gone" in found["warnings"][0]
    red, green, _ = picture("a.json")[8, 8]
    assert red > 5 * green
