"""Known answers for shadow catchers, backgrounds, lamps, lenses and light passes."""

import math
import resource
from pathlib import Path

import numpy as np
import pytest
import twinray

FLOOR = {"name": "floor", "shape": {"type": "quad", "size": 100}, "material": "floor"}
BALL = {"name": "ball", "shape": {"type": "sphere"}, "material": "paint"}
MATERIALS = {
    "floor": {"type": "diffuse", "color": 0.5},
    "paint": {"type": "diffuse", "color": [0.8, 0.2, 0.1]},
    "black": {"type": "diffuse", "color": 0},
    "glass": {"type": "dielectric", "ior": 1.5},
    "mirror": {"type": "conductor", "color": 1},
}
LIGHTING = ["background", "emission", "volume"] + [
    f"{lobe}_{path}" for lobe in ("diffuse", "glossy", "transmission") for path in ("direct", "indirect")
]


def scene_of(nodes, render=(), **keys):
    """By default the camera is just above the origin, and sees nothing but that point of a floor."""
    camera = {"position": [0, 0.01, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 1}
    settings = {"width": 8, "height": 8, "spp": 1024, "filter": "box"} | dict(render)
    return twinray.Scene({"camera": camera, "render": settings, "materials": MATERIALS, "nodes": nodes} | keys)


def rendered(renderer, scene, name="color"):
    renderer.update(scene)
    renderer.render()
    return renderer.read(name)


def irradiance(renderer, light, at=(0, 2, 0), others=(), **node):
    scene = scene_of([FLOOR, {"light": light, "translate": list(at)} | node, *others], {"max_bounces": 1})
    return rendered(renderer, scene).mean(axis=(0, 1)) * math.pi / 0.5


def test_area_lights_give_the_irradiance_of_their_form_factors(renderer):
    ratio = 1 / math.hypot(1, 2)
    square = 4 * ratio * math.atan(ratio)
    assert irradiance(renderer, {"type": "area", "size": 2, "radiance": 3}) == pytest.approx(3 * square, rel=2e-3)
    by_power = {"type": "area", "size": 1, "power": 12 * math.pi}
    assert irradiance(renderer, by_power, scale=2) == pytest.approx(3 * square, rel=2e-3)
    disk = {"type": "area", "shape": "disk", "size": 2}
    assert irradiance(renderer, disk) == pytest.approx(math.pi / 5, rel=2e-3)
    assert irradiance(renderer, disk | {"direction": [0, 1, 0]}) == pytest.approx(0)


@pytest.mark.parametrize("spread", [5, 60, 120])
def test_a_narrower_beam_has_the_same_power(renderer, spread):
    # Under a lamp that is wider than its beam, all that leaves a square metre arrives on one.
    light = {"type": "area", "size": 10, "power": 100, "spread": spread}
    assert irradiance(renderer, light) == pytest.approx(1, rel=5e-3)


def test_a_light_aims_at_a_point(renderer):
    light = {"type": "area", "size": 0.01, "power": math.pi, "look_at": [0, 0, 0]}
    assert irradiance(renderer, light, at=(3, 4, 0)) == pytest.approx(0.8 / 25, rel=1e-3)


def test_a_temperature_has_the_chromaticity_of_illuminant_a(renderer):
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = to_xyz @ irradiance(renderer, {"type": "sun", "temperature": 2856})
    assert xyz[1] == pytest.approx(1, rel=1e-3)
    assert xyz[:2] / xyz.sum() == pytest.approx([0.4476, 0.4074], abs=2e-3)


@pytest.mark.parametrize("kind", ["point", "spot"])
def test_a_radius_keeps_the_inverse_square_law_and_softens_shadows(renderer, kind):
    light = {"type": kind, "intensity": 8, "radius": 0.25} | ({"angle": 120} if kind == "spot" else {})
    assert irradiance(renderer, light) == pytest.approx(2, rel=2e-3)
    half_a_roof = {"shape": {"type": "quad", "size": 2}, "material": "black", "translate": [1, 1, 0]}
    assert irradiance(renderer, light, others=[half_a_roof]) == pytest.approx(1, rel=1e-2)


def test_an_ies_profile_gives_its_candelas(renderer, tmp_path):
    path = tmp_path / "lamp.ies"
    path.write_bytes(
        b"IESNA:LM-63-2002\r\n[TEST] a\r\nTILT=NONE\r\n1 -1 2 3 1 1 2 0 0 0\r\n1 1 9\r\n0 45 90\r\n0\r\n50 40 0\r\n"
    )
    light = {"type": "point", "ies": str(path), "ies_units": "candela"}
    assert irradiance(renderer, light) == pytest.approx(100 / 4, rel=5e-3)
    assert irradiance(renderer, light, at=(2, 2, 0)) == pytest.approx(80 / 8 * math.sqrt(0.5), rel=1e-2)
    assert irradiance(renderer, light | {"ies_units": "relative"}) == pytest.approx(1 / 4, rel=5e-3)
    path.write_text("TILT=NONE\n1 -1 2 3 1 1 2 0 0 0\n1 1 9\n0 45")
    with pytest.raises(twinray.InputError, match=r"lamp\.ies"):
        irradiance(renderer, light)


def test_shadows_can_be_turned_off_for_a_node_or_a_light(renderer):
    roof = {"shape": {"type": "quad", "size": 9}, "material": "black", "translate": [0, 1, 0]}
    disk = {"type": "area", "shape": "disk", "size": 2}
    assert irradiance(renderer, disk, others=[roof]) == pytest.approx(0)
    for light, blocker in [(disk, roof | {"casts_shadows": False}), (disk | {"casts_shadows": False}, roof)]:
        assert irradiance(renderer, light, others=[blocker]) == pytest.approx(math.pi / 5, rel=2e-3)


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


@pytest.mark.parametrize(
    ("material", "name", "value"),
    [
        ({"type": "diffuse", "color": 0.5}, "diffuse_direct", 0.5),
        ({"type": "conductor", "color": 1}, "glossy_direct", 1),
        ({"type": "dielectric", "ior": 1.5}, "glossy_direct", 0.04),
        ({"type": "dielectric", "ior": 1.5}, "transmission_indirect", 0.96),
        ({"type": "diffuse", "color": 0.5, "emission": 2}, "emission", 2),
    ],
)
def test_light_goes_to_the_pass_of_its_first_lobe(renderer, material, name, value):
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1}
    scene = scene_of([BALL], camera=camera, environment={"color": 1}, materials={"paint": material})
    assert rendered(renderer, scene, name).mean() == pytest.approx(value, abs=4e-3)


@pytest.mark.parametrize(("kind", "lobe"), [("diffuse", "diffuse"), ("conductor", "glossy")])
def test_each_bounce_inside_a_glowing_ball_keeps_half_of_the_light(renderer, kind, lobe):
    glow = {"type": kind, "color": 0.5, "emission": 1, "emits_both_sides": True}
    camera = {"position": [0, 0, 0], "look_at": [0, 0, -1]}
    scene = scene_of([BALL], {"max_bounces": 2}, camera=camera, materials={"paint": glow})
    assert rendered(renderer, scene, f"{lobe}_direct").mean() == pytest.approx(0.5, abs=4e-3)
    assert renderer.read(f"{lobe}_indirect").mean() == pytest.approx(0.25, abs=4e-3)


def test_light_through_a_thin_pane_is_direct_transmission(renderer):
    camera = {"position": [0, 5, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "fov": 0.1}
    pane = {"floor": {"type": "dielectric", "ior": 1.5, "thin": True}}
    scene = scene_of([FLOOR], camera=camera, environment={"color": 1}, materials=pane)
    assert rendered(renderer, scene, "transmission_direct").mean() == pytest.approx(0.96 / 1.04, abs=4e-3)


def test_light_scattered_in_a_medium_goes_to_the_volume_pass(renderer):
    # In a white furnace, all of the light that is not transmitted has been scattered.
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.1}
    fog = {"color": 1, "medium": {"scattering": 0.5, "absorption": 0}, "medium_radius": 1}
    scene = scene_of([], {"max_bounces": 64}, camera=camera, environment=fog)
    assert rendered(renderer, scene, "volume").mean() == pytest.approx(1 - math.exp(-1), abs=5e-3)
    assert renderer.read("background").mean() == pytest.approx(math.exp(-1), abs=5e-3)


@pytest.fixture
def still_life(root):
    scene = twinray.Scene.load(root / "tests/scenes/features/product.json")
    scene.edit({"render": {"width": 32, "height": 24, "spp": 16}})
    return scene


def test_the_lighting_and_the_light_groups_each_add_up_to_the_image(renderer, still_life):
    plain = twinray.Renderer("cpu")
    color = rendered(plain, still_life)
    assert np.array_equal(rendered(renderer, still_life), color)
    assert sum(renderer.read(name) for name in LIGHTING) == pytest.approx(color, rel=1e-4, abs=1e-6)
    groups = renderer.read("light_groups").reshape(24, 32, -1, 3)
    assert still_life.light_groups == ["environment", "other", "key", "rim", "background"]
    assert groups.sum(axis=2) == pytest.approx(color, rel=1e-4, abs=1e-6)
    assert (groups.max(axis=(0, 1, 3)) > 0).all()

    for name in twinray.pass_names():
        assert np.array_equal(renderer.read(name), plain.read(name)), name
    assert np.array_equal(renderer.read(), color)


def test_a_light_group_is_the_image_under_its_lights_alone(renderer):
    key = {"light": {"type": "area", "radiance": 9}, "translate": [1, 3, 0], "light_group": "key"}
    nodes = [FLOOR, BALL | {"translate": [-2, 1, 0]}, key]
    alone = rendered(renderer, scene_of(nodes)).mean(axis=(0, 1))
    groups = rendered(renderer, scene_of(nodes, environment={"color": 1}), "light_groups")
    assert groups[..., 6:9].mean(axis=(0, 1)) == pytest.approx(alone, rel=0.01)


def test_light_passes_survive_checkpoints(renderer, still_life, tmp_path):
    names = ["light_groups", "glossy_indirect", "ambient_occlusion", "crypto_object", "shadow_catcher"]
    still_life.edit({"output": {"passes": names}})
    for first in (0, 8):
        renderer.update(still_life, samples=(first, first + 8))
        renderer.render()
        renderer.save_checkpoint(tmp_path / f"{first}.exr", passes=True)
    merged = twinray.Checkpoint.merge([tmp_path / "8.exr", tmp_path / "0.exr"])
    rendered(renderer, still_life)
    for name in ["color", "denoised", "alpha", *names]:
        assert np.array_equal(merged.read(name), renderer.read(name)), name


def test_a_checkpoint_without_light_passes_loads_after_one_was_read(renderer, room, tmp_path):
    color = rendered(renderer, room)
    renderer.save_checkpoint(tmp_path / "plain.exr")
    emission = renderer.read("emission")
    renderer.load_checkpoint(tmp_path / "plain.exr")
    assert np.array_equal(renderer.read(), color)
    assert np.array_equal(renderer.read("emission"), emission)


def test_a_light_pass_that_has_no_room_loses_no_samples(renderer, room):
    room.edit({"render": {"width": 1500, "height": 1500, "spp": 1, "max_bounces": 0}})
    if renderer.device == "gpu":
        renderer = twinray.Renderer("gpu", gpu_memory=1000 << 20)
    color = rendered(renderer, room)
    limits = resource.getrlimit(resource.RLIMIT_AS)
    if renderer.device == "cpu":
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + (600 << 20), limits[1]))
    try:
        with pytest.raises((MemoryError, twinray.DeviceError)):
            renderer.read("emission")
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    assert renderer.progress.samples == 1500 * 1500
    assert np.array_equal(renderer.read(), color)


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


@pytest.mark.filterwarnings("ignore:.*texels with a NaN")
def test_a_damaged_ies_file_is_refused_or_gives_a_finite_image(renderer, root, tmp_path):
    words = (root / "tests/scenes/images/downlight.ies").read_text().split(" ")
    refused = 0
    for index in range(len(words)):
        for number, damage in enumerate(["", "-1", "0", "nan", "1e38", "x"]):
            path = tmp_path / f"{index}-{number}.ies"
            path.write_text(" ".join([*words[:index], damage, *words[index + 1 :]]))
            light = {"light": {"type": "point", "ies": str(path)}, "translate": [1, 2, 0]}
            try:
                image = rendered(renderer, scene_of([FLOOR, light], {"spp": 1}))
            except twinray.InputError:
                refused += 1
            else:
                assert np.isfinite(image).all()
                assert image.min() >= 0
                assert renderer.progress.nan_samples == 0
    assert refused > len(words)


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
