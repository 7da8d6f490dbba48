"""Known answers for shadow catchers, backgrounds and lenses."""

import math

import numpy as np
import pytest
import twinray
from product_scenes import BALL, FLOOR, MATERIALS, rendered, scene_of


def test_the_camera_sees_only_what_is_visible_to_it(renderer):
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 1}
    lamp = {"type": "area", "radiance": 3, "direction": [0, 0, 1]}
    for node, value in [
        ({"light": lamp}, 1),
        ({"light": lamp | {"camera_visible": True}}, 3),
        (BALL | {"material": "black"}, 0),
        ({"camera_visible": False, "children": [BALL]}, 1),
    ]:
        scene = scene_of([node], {"spp": 4}, camera=camera, environment={"color": 1})
        assert rendered(renderer, scene) == pytest.approx(value)
    scene = scene_of([BALL], {"spp": 4, "transparent": True}, camera=camera, environment={"color": 1})
    assert rendered(renderer, scene, "alpha") == pytest.approx(1)
    scene.update_node("ball", {"holdout": True})
    assert rendered(renderer, scene, "alpha") == pytest.approx(0)
    assert renderer.read() == pytest.approx(0)


def test_a_catcher_and_occlusion_follow_the_form_factor_of_a_sphere(renderer):
    nodes = [FLOOR | {"shadow_catcher": True}, BALL | {"material": "black", "translate": [0, 2, 0]}]
    scene = scene_of(nodes, {"transparent": True, "occlusion_distance": 9}, environment={"color": 2})
    assert rendered(renderer, scene, "alpha").mean() == pytest.approx(1 / 4, abs=3e-3)
    assert renderer.read("shadow_catcher").mean() == pytest.approx(3 / 4, abs=3e-3)
    assert renderer.read() == pytest.approx(0)

    scene.update_node("floor", {"shadow_catcher": False})
    assert rendered(renderer, scene, "ambient_occlusion").mean() == pytest.approx(3 / 4, abs=3e-3)
    scene.edit({"render": {"occlusion_distance": 0.9}})
    assert rendered(renderer, scene, "ambient_occlusion") == pytest.approx(1)


@pytest.mark.parametrize("floor", [{"type": "diffuse", "color": 0.5}, {"type": "principled", "roughness": 0.3}])
def test_a_caught_shadow_over_a_picture_of_the_floor_is_the_full_render(renderer, floor):
    def shot(nodes, transparent=False):
        lamp = {"light": {"type": "area", "size": 2, "power": 90, "look_at": [0, 0, 0]}, "translate": [3, 4, 1]}
        settings = {"width": 24, "height": 24, "transparent": transparent}
        camera = {"position": [0, 5, 6], "look_at": [0, 0.5, 0], "fov": 40}
        materials = MATERIALS | {"floor": floor}
        scene = scene_of([lamp, *nodes], settings, camera=camera, environment={"color": 0.3}, materials=materials)
        return rendered(renderer, scene)

    ball = BALL | {"translate": [0, 1, 0]}
    full, photograph = shot([FLOOR, ball]), shot([FLOOR])
    composite = shot([FLOOR | {"shadow_catcher": True}, ball], True) + renderer.read("shadow_catcher") * photograph
    assert np.abs(composite - full).mean() < 0.005 * full.mean()
    assert np.abs(composite / full - 1).max() < 0.02
    assert np.abs(photograph / full - 1).max() > 1


def test_a_glowing_product_adds_its_light_to_a_catcher(renderer):
    materials = MATERIALS | {"glow": {"type": "diffuse", "color": 0, "emission": 3}}
    glowing = BALL | {"material": "glow", "translate": [0, 2, 0]}  # Its form factor is 1/4.

    def factor(nodes, environment):
        nodes = [FLOOR | {"shadow_catcher": True}, *nodes]
        scene = scene_of(nodes, {"transparent": True}, environment=environment, materials=materials)
        return rendered(renderer, scene, "shadow_catcher").mean()

    for white in ({"color": 1}, {"image": twinray.Texture(np.ones((4, 8, 3), np.float32))}):
        assert factor([glowing], white) == pytest.approx(3 / 4 + 3 / 4, rel=5e-3)
    # A shape that the camera cannot see is a light of the background's, and so is the only light of a scene.
    half_a_roof = {"shape": {"type": "quad", "size": 200}, "material": "black", "translate": [100, 0.5, 0]}
    assert factor([glowing | {"camera_visible": False}, half_a_roof], {"color": 1e-4}) == pytest.approx(0.5, rel=1e-2)
    assert factor([glowing, half_a_roof], {}) == pytest.approx(0.5, rel=1e-2)


@pytest.mark.parametrize("curve", ["srgb", "filmic", "agx", "pbr_neutral"])
def test_a_background_colour_is_exact_and_gives_no_light(renderer, curve):
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0]}
    scene = scene_of(
        [BALL],
        {"spp": 16},
        camera=camera,
        environment={"color": 0.5},
        background={"color": [1, 0.2158605, 0]},
        display={"tone_curve": curve, "exposure": -2, "white_balance": 3000},
    )
    color = rendered(renderer, scene)
    assert color[0, 0] == pytest.approx([1, 0.2158605, 0])
    assert color[4, 4] == pytest.approx([0.4, 0.1, 0.05], rel=0.1)
    for name in ("color", "denoised"):
        assert renderer.picture(name)[0, 0].tolist() == [255, 128, 0]


def test_a_photograph_covers_the_frame(renderer):
    photograph = np.random.default_rng(1).random((8, 8, 3), dtype=np.float32)
    assert rendered(
        renderer, scene_of([], {"spp": 4}, background={"image": twinray.Texture(photograph)})
    ) == pytest.approx(photograph)


def test_the_environment_can_be_blurred_or_put_on_a_ground(renderer):
    sky = np.zeros((256, 512, 3), np.float32)
    sky[:192] = 1  # Down to 45 degrees below the horizon.

    def seen(position, look_at, background):
        camera = {"position": position, "look_at": look_at, "fov": 0.1}
        scene = scene_of(
            [], {"spp": 4}, camera=camera, environment={"image": twinray.Texture(sky)}, background=background
        )
        return rendered(renderer, scene).mean()

    # An edge that is one standard deviation away takes about 16% of the weight.
    above_the_edge = [0, -math.tan(math.radians(42)), -1]
    assert seen([0, 0, 0], above_the_edge, {}) == 1
    assert seen([0, 0, 0], above_the_edge, {"blur": 0.1}) == pytest.approx(0.8413, abs=0.02)
    # From 2 m up, 45 degrees down is 2 m away, wherever the camera is now.
    ground = {"ground": {"height": 2}}
    assert seen([0, 1, 9], [0, 0, 1.9], ground) == 0
    assert seen([0, 9, 2], [0, 0, 2.1], ground) == 1


def test_clear_glass_has_the_alpha_of_its_reflectance(renderer):
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1}
    scene = scene_of([BALL | {"material": "glass"}], {"transparent": True}, camera=camera, environment={"color": 3})
    reflectance = 2 * 0.04 / 1.04
    assert rendered(renderer, scene, "alpha").mean() == pytest.approx(reflectance, abs=3e-3)
    assert renderer.read().mean() == pytest.approx(3 * reflectance, abs=1e-2)
    scene.edit({"render": {"transparent_glass": "none"}})
    assert rendered(renderer, scene, "alpha") == pytest.approx(1)


def test_a_lens_has_its_focal_length_and_its_circle_of_confusion(renderer):
    dot = {"name": "dot", "shape": {"radius": 0.002}, "material": "glow", "translate": [0, 0, -1]}
    camera = {"position": [0, 0, 0], "look_at": [0, 0, -1], "focal_length": 100, "sensor_size": 4, "f_stop": 4}
    scene = scene_of(
        [dot, {"name": "far", "translate": [5, 0, -2]}],
        {"width": 64, "height": 48, "spp": 256},
        camera=camera | {"focus_node": "far"},
        materials={"glow": {"type": "diffuse", "color": 0, "emission": 1}},
    )
    pixels_per_metre = 64 * 100 / 4
    assert scene.calibration.intrinsics[0, 0] == pytest.approx(pixels_per_metre)

    def blur_radius():
        image = rendered(renderer, scene)[..., 0]
        y, x = np.mgrid[-23.5:24, -31.5:32]
        return math.sqrt(max(2 * np.average(x * x + y * y - 1 / 6, weights=image) - (0.002 * pixels_per_metre) ** 2, 0))

    assert blur_radius() == pytest.approx(0.1 / 4 / 2 * (1 - 1 / 2) * pixels_per_metre, rel=0.02)
    scene.edit({"camera": {"focus_node": None, "focus_point": [3, 0, -1]}})
    assert blur_radius() < 1


def test_a_saved_scene_keeps_all_of_it(renderer, still_life, tmp_path):
    still_life.save(tmp_path / "again.json")
    assert np.array_equal(
        rendered(renderer, twinray.Scene.load(tmp_path / "again.json")), rendered(renderer, still_life)
    )


def test_light_bounced_onto_an_unlit_catcher_does_not_glare(renderer):
    lamp = {"light": {"type": "spot", "intensity": 20, "angle": 40}, "translate": [0, 5, 0]}
    nodes = [FLOOR | {"shadow_catcher": True}, BALL | {"translate": [0, 1, 0], "material": "floor"}, lamp]
    camera = {"position": [0, 9, 3], "look_at": [0, 0, 0]}
    settings = {"width": 48, "height": 48, "spp": 64}
    assert rendered(renderer, scene_of(nodes, settings, camera=camera, background={"color": 0.5})).max() < 0.8
    is_floor = renderer.read("alpha") < 0.01
    assert is_floor.any()
    assert not renderer.read("depth")[is_floor].any()


@pytest.mark.parametrize("renderer", ["gpu"], indirect=True)
def test_every_pass_of_every_feature_has_the_bits_of_the_cpu(renderer, root):
    cpu = twinray.Renderer("cpu")
    for path in sorted((root / "tests/scenes/features").glob("*.json")):
        scene = twinray.Scene.load(path)
        scene.edit({"render": {"width": 96, "height": 64, "spp": 6}, "output": {"passes": twinray.pass_names()[2:]}})
        for each in (cpu, renderer):
            rendered(each, scene)
        for name in twinray.pass_names():
            assert renderer.read(name).tobytes() == cpu.read(name).tobytes(), (path.name, name)


def test_a_caught_shadow_is_denoised_from_the_first_sample(renderer):
    scene = twinray.Scene(
        {
            "camera": {"position": [0, 0.5, 0], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 5},
            "render": {"width": 64, "height": 64, "spp": 1},
            "environment": {"color": 1},
            "background": {"color": 1},
            "materials": {"black": {"color": 0}},
            "nodes": [
                {"shape": {"type": "quad", "size": 9}, "shadow_catcher": True},
                {"shape": {"type": "disk"}, "material": "black", "translate": [0, 1, 0]},
            ],
        }
    )
    renderer.render(scene)
    assert renderer.read().std() > 0.4
    assert renderer.read("denoised").std() < 0.05
    assert renderer.read("denoised").mean() == pytest.approx(0.5, abs=0.03)
