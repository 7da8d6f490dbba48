"""Known answers for lamps."""

import math

import numpy as np
import pytest
import twinray
from product_scenes import FLOOR, MATERIALS, rendered, scene_of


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


@pytest.mark.parametrize("kind", ["point", "spot"])
@pytest.mark.parametrize("radius", [0.25, 1.5, 3])
def test_a_soft_falloff_is_that_of_a_disc_even_within_its_radius(renderer, kind, radius):
    light = {"type": kind, "intensity": 8, "radius": radius, "soft_falloff": True}
    cone = {"angle": 180} if kind == "spot" else {}
    assert irradiance(renderer, light | cone) == pytest.approx(8 / (2**2 + radius**2), rel=5e-3)


@pytest.mark.parametrize("kind", ["dielectric", "principled"])
@pytest.mark.parametrize("roughness", [0, 0.2])
@pytest.mark.parametrize("scales", [True, False])
def test_the_sky_behind_one_glass_surface_is_dimmed_by_the_square_of_its_ior(renderer, kind, roughness, scales):
    glass = {"type": kind, "ior": 1.5, "roughness": roughness, "color": 1}
    scene = {
        "camera": {"position": [0, 2, 0], "look_at": [0, 0, 0], "up": [0, 0, 1], "fov": 1},
        "render": {"width": 8, "height": 8, "spp": 256, "refraction_scales_radiance": scales},
        "environment": {"color": 1},
        "materials": {"glass": glass | ({"transmission": 1} if kind == "principled" else {})},
        "nodes": [{"shape": {"type": "quad", "size": 100}, "material": "glass"}],
    }
    expected = 0.04 + 0.96 / (1.5**2 if scales else 1)
    assert rendered(renderer, twinray.Scene(scene)).mean() == pytest.approx(expected, rel=5e-3)


@pytest.mark.parametrize("scales", [True, False])
def test_a_point_light_in_a_glass_ball_loses_only_the_reflection(renderer, scales):
    bulb = {"shape": {"type": "sphere", "radius": 0.1}, "material": "glass", "children": [{"light": {"intensity": 4}}]}
    scene = scene_of([FLOOR, bulb | {"translate": [0, 2, 0]}], {"max_bounces": 1, "refraction_scales_radiance": scales})
    expected = 0.96 * (1 if scales else 1.5**2) * 0.5 / math.pi
    assert rendered(renderer, scene).mean() == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("scales", [True, False])
def test_a_sunlit_floor_under_glass_is_as_bright_with_or_without_scaling(renderer, scales):
    """Its light enters the glass and leaves it again."""
    nodes = [
        FLOOR,
        {"shape": {"type": "box", "size": [200, 0.01, 200]}, "material": "glass"},
        {"light": {"type": "sun"}},
    ]
    scene = scene_of(nodes, {"max_bounces": 2, "refraction_scales_radiance": scales})
    assert rendered(renderer, scene).mean() == pytest.approx(0.96**2 / 1.5**2 * 0.5 / math.pi, rel=5e-3)


@pytest.mark.parametrize("keys", [{}, {"background": {"ground": {}}}])
@pytest.mark.parametrize(
    ("light", "node"), [({}, {}), ({"camera_visible": False}, {}), ({}, {"camera_visible": False})]
)
def test_a_sun_can_be_hidden_from_the_camera_but_not_from_mirrors_or_glass(renderer, light, node, keys):
    nodes = [FLOOR | {"material": "mirror"}, {"light": {"type": "sun", "angle": 60} | light} | node]
    upwards = {"position": [0, 1, 0], "look_at": [0, 2, 0], "up": [0, 0, 1], "fov": 1}
    radiance = 4 / math.pi
    assert rendered(renderer, scene_of(nodes, **keys)).mean() == pytest.approx(radiance, rel=1e-3)
    seen = rendered(renderer, scene_of(nodes, camera=upwards, **keys)).mean()
    assert seen == pytest.approx(0 if light or node else radiance, rel=1e-3)

    pane = {"shape": {"type": "quad"}, "material": "pane", "translate": [0, 2, 0]}
    materials = MATERIALS | {"pane": {"type": "dielectric", "ior": 1.001, "thin": True}}
    behind = rendered(renderer, scene_of([*nodes, pane], camera=upwards, materials=materials, **keys)).mean()
    assert behind == pytest.approx(radiance, rel=1e-3)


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
