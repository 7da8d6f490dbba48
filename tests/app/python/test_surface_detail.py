"""Known answers for curves, subdivision, displacement, texture graphs, dispersion and projectors."""

import math
import pickle

import numpy as np
import pytest
import twinray

CORNERS = [[x, y, z] for z in (-1, 1) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
FACES = [[3, 2, 1, 0], [4, 5, 6, 7], [0, 1, 5, 4], [2, 3, 7, 6], [1, 2, 6, 5], [3, 0, 4, 7]]
CUBE = {"type": "mesh", "positions": CORNERS, "indices": FACES}


def seen(renderer, shape, material=(), name="color", at=(0, 0), sky=0, spp=1, others=(), **node):
    """A pass along one ray, which runs down the Z axis from 5."""
    scene = twinray.Scene(
        {
            "camera": {"position": [*at, 5], "look_at": [*at, 0], "fov": 0.001},
            "render": {"width": 9, "height": 9, "spp": spp, "filter": "box", "max_bounces": 64},
            "environment": {"color": sky},
            "materials": {"it": dict(material), "glow": {"color": 0, "emission": 1}},
            "nodes": [{"shape": shape, "material": "it"} | node, *others],
        }
    )
    renderer.update(scene)
    renderer.render()
    return renderer.read(name).mean(axis=(0, 1))


def height(renderer, shape, material=(), **keys):
    return 5 - seen(renderer, shape, material, "depth", **keys)


def value_of(renderer, texture, shape=CUBE, **keys):
    return seen(renderer, shape, {"color": 0, "emission": texture}, **keys)


def test_linear_curves_are_round_cones(renderer):
    rod = twinray.Mesh.curves([[-1, 0, 0], [1, 0, 0]], 0.5, [2])
    assert height(renderer, rod, at=(0.2, 0.3)) == pytest.approx(0.4, abs=1e-4)
    assert height(renderer, rod, at=(1.3, 0)) == pytest.approx(0.4, abs=1e-4)
    cone = twinray.Mesh.curves([[-1, 0, 0], [1, 0, 0]], [1.2, 0], [2])
    assert height(renderer, cone) == pytest.approx(0.6 / 0.8, abs=1e-4)
    assert height(renderer, twinray.Mesh.curves([[0, 0, 1]], 0.5), at=(0.4, 0)) == pytest.approx(1.3, abs=1e-4)


def test_an_uncapped_bspline_is_a_tube_without_gaps(renderer, tmp_path):
    points = [[x, 0, 0] for x in (-1.5, -1, -0.3, 0.1, 1, 1.5)]
    tube = pickle.loads(pickle.dumps(twinray.Mesh.curves(points, 0.25, [6], basis="uncapped_bspline")))

    def coverage(position):
        camera = {"position": position, "look_at": [0, 0, 0], "projection": "orthographic", "size": 4}
        settings = {"width": 64, "height": 64, "spp": 64, "transparent": True, "max_bounces": 0}
        twinray.Scene({"camera": camera, "render": settings, "nodes": [{"shape": tube}]}).save(tmp_path / "scene.json")
        renderer.render(twinray.Scene.load(tmp_path / "scene.json"))
        return renderer.read("alpha").mean() * 16

    length = (0.1 + 4 + 1.5) / 6 + (1.5 + 4 + 0.3) / 6
    assert coverage([0, 0, 5]) == pytest.approx(0.5 * length, rel=0.02)
    assert coverage([3, 0, 4]) == pytest.approx(0.5 * length * 0.8, rel=0.02)
    assert coverage([5, 0, 0]) < 0.001


@pytest.mark.parametrize("radius", [0.12, 0.35])
def test_a_tight_bend_has_no_gaps_without_caps(renderer, radius):
    def coverage(basis):
        points = [[-1, -3, 0], [-0.5, -1, 0], [0, 1.2, 0], [0.5, -1, 0], [1, -3, 0]]
        camera = {"position": [0.5, 0.9, 6], "look_at": [0, 0.5, 0], "projection": "orthographic", "size": 0.8}
        settings = {"width": 64, "height": 64, "spp": 16, "transparent": True, "max_bounces": 0}
        bend = twinray.Mesh.curves(points, radius, [5], basis=basis)
        renderer.render(twinray.Scene({"camera": camera, "render": settings, "nodes": [{"shape": bend}]}))
        return renderer.read("alpha").copy()

    np.testing.assert_allclose(coverage("uncapped_bspline"), coverage("bspline"), atol=0.13)


def test_a_bspline_passes_through_the_weighted_mean_of_its_points(renderer):
    points = [[-2, 0, 0], [-1, 0, 0], [0, 0, 0.6], [1, 0, 0], [2, 0, 0]]
    arch = pickle.loads(pickle.dumps(twinray.Mesh.curves(points, 0.1, [5], basis="bspline")))
    assert height(renderer, arch) == pytest.approx(0.5, abs=1e-4)
    assert height(renderer, arch, at=(0, 0.06)) == pytest.approx(0.48, abs=1e-4)


@pytest.mark.parametrize(
    ("radii", "counts", "cause"), [([1, 1], [3], "2 radii"), (1, [2], "add up to 2"), (-1, [3], "radius")]
)
def test_bad_curves_are_refused(radii, counts, cause):
    with pytest.raises(twinray.InputError, match=cause):
        twinray.Mesh.curves(np.eye(3), radii, counts)


def test_clear_hair_vanishes_in_a_furnace(renderer):
    random = np.random.default_rng(0)
    strands = twinray.Mesh.curves(random.normal(0, 0.4, (400, 3)), 0.01, [4] * 100, basis="bspline")
    one = {"shape": twinray.Mesh.curves([[-1, 0.005, 0], [1, 0.005, 0]], 0.01, [2]), "material": "it"}
    clear = {"type": "hair", "absorption": 0}
    assert seen(renderer, strands, clear, sky=1, spp=256, others=[one]) == pytest.approx(1, rel=0.01)


def test_a_subdivided_cube_reaches_its_limit_surface(renderer):
    # The centre of a face has the limit 68/81 under Catmull and Clark's rules.
    assert height(renderer, CUBE, subdivision=5) == pytest.approx(68 / 81, abs=1e-3)
    assert height(renderer, CUBE, subdivision=3, crease_angle=60, at=(0.9, 0.9)) == pytest.approx(1, abs=1e-5)
    rim = CUBE | {"creases": [[4, 5, 10], [5, 6, 10], [6, 7, 10], [7, 4, 10]]}
    assert height(renderer, rim, subdivision=3, at=(0.5, 0.5)) == pytest.approx(1, abs=1e-5)


def test_the_parts_of_a_model_are_subdivided_as_one(renderer):
    lid = CUBE | {"indices": FACES[1:2], "uvs": [[x, y] for x, y, _ in CORNERS]}
    cup = {"shape": CUBE | {"indices": FACES[:1] + FACES[2:]}, "material": "glow", "subdivision": 5}
    for at in ((0, 0), (0.7, 0.1)):
        whole = height(renderer, CUBE, at=at, subdivision=5)
        assert height(renderer, lid, at=at, subdivision=5, others=[cup]) == pytest.approx(whole, abs=1e-5)


def test_displacement_moves_the_surface_by_its_texture(renderer):
    slope = {"factor": 0.5, "gradient": "linear", "coordinates": "object"}
    sheet = {"shape": {"type": "quad", "size": 2}, "rotate": [90, 0, 0], "subdivision": 4}
    material = {"displacement": slope, "displacement_midlevel": 0.2}
    assert height(renderer, material=material, at=(0.6, 0.1), **sheet) == pytest.approx(0.2, abs=1e-4)
    assert height(renderer, material=material, at=(-0.6, 0.1), **sheet) == pytest.approx(-0.1, abs=1e-4)


def test_too_much_subdivision_is_refused(renderer):
    with pytest.raises(twinray.InputError, match="over the limit"):
        height(renderer, CUBE, subdivision=12)


@pytest.mark.parametrize(
    ("operation", "expected"),
    {
        "absolute": 1.75,
        "sine": math.sin(1.75),
        "floor": 1,
        "fraction": 0.75,
        "saturate": 1,
        "length": 1.75 * math.sqrt(3),
        "add": 2.25,
        "subtract": 1.25,
        "multiply": 0.875,
        "divide": 3.5,
        "power": math.sqrt(1.75),
        "minimum": 0.5,
        "maximum": 1.75,
        "modulo": 0.25,
        "less_than": 0,
        "greater_than": 1,
        "screen": 1.375,
        "overlay": 1.75,
        "dot": 2.625,
    }.items(),
)
def test_maths(renderer, operation, expected):
    assert value_of(renderer, {"math": {"operation": operation, "a": 1.75, "b": 0.5}}) == pytest.approx(expected, 1e-5)


def test_coordinates_ramps_mixes_and_attributes(renderer):
    moved = {"at": (1.25, 0.5), "translate": [1, 0, 2]}
    for space, expected in (("object", [0.25, 0.5, 1]), ("world", [1.25, 0.5, 3]), ("normal", [0, 0, 1])):
        place = {"gradient": "position", "coordinates": space}
        for shape in (CUBE, {"type": "box", "size": 2}):
            assert value_of(renderer, place, shape, **moved) == pytest.approx(expected, abs=1e-4)
    along = {"gradient": "linear", "coordinates": "object"}
    stops = [{"position": 0.5, "color": [0, 0, 4]}, {"position": 0, "color": [2, 0, 0]}]
    assert value_of(renderer, along | {"ramp": {"stops": stops}}, **moved) == pytest.approx([1, 0, 2], abs=1e-3)
    assert value_of(renderer, {"mix": {"first": 4, "second": 8, "amount": along}}, **moved) == pytest.approx(5, 1e-4)

    marked = CUBE | {"attributes": {"heat": [x + 1 for x, _, _ in CORNERS]}, "face_attributes": {"id": list(range(6))}}
    assert value_of(renderer, {"attribute": "heat"}, marked, **moved) == pytest.approx(1.25, abs=1e-4)
    assert value_of(renderer, {"attribute": "id"}, marked, **moved) == pytest.approx(1)


def test_noise_and_cells_on_their_lattices(renderer):
    noise = {"noise": {"scale": 4, "octaves": 1}, "coordinates": "object"}
    assert value_of(renderer, noise, at=(0.25, 0.5)) == pytest.approx(0.5, abs=1e-3)
    values = [value_of(renderer, noise, at=(x, 0.37))[0] for x in np.linspace(-0.9, 0.9, 16)]
    assert 0 < min(values) < 0.45 < 0.55 < max(values) < 1
    cells = {"voronoi": {"scale": 1, "randomness": 0}, "coordinates": "object"}
    near, far = (value_of(renderer, cells, at=(x, x))[0] for x in (0.5, 0))
    assert abs(near**2 - far**2) == pytest.approx(0.5, abs=1e-3)


def test_dispersive_glass_vanishes_in_a_furnace(renderer):
    flint = {"type": "dielectric", "ior": 1.7, "dispersion": 5}
    assert seen(renderer, {"type": "sphere"}, flint, at=(0.6, 0), sky=1, spp=256) == pytest.approx(1, rel=0.01)


def test_each_wavelength_bends_by_its_own_index(renderer):
    def colour_at(nanometres):
        # The ray enters a slab at 45 degrees, and meets a thin lamp inside it where Snell's law takes that wavelength.
        ior = 1.5 + 0.5 * 10 / 20 * (523655 / nanometres**2 - 1.5168)
        angle = math.pi / 4 - math.asin(math.sin(math.pi / 4) / ior)
        entry = math.sqrt(2)
        lamp = {"shape": {"radius": 0.002}, "material": "glow"}
        lamp["translate"] = [-math.sin(angle), 0, entry - math.cos(angle)]
        glass = {"type": "dielectric", "ior": 1.5, "dispersion": 10}
        slab = {"type": "box", "size": [8, 8, 2]}
        return seen(renderer, slab, glass, spp=64, others=[lamp], rotate=[0, 45, 0])

    assert [np.argmax(colour_at(each)) for each in (630, 535, 450)] == [0, 1, 2]


def test_a_projector_lights_a_wall_evenly_with_its_image_upright(renderer):
    slide = np.zeros((8, 8, 3), np.float32)
    slide[:4, :4], slide[:4, 4:], slide[4:] = (1, 0, 0), (0, 1, 0), (0, 0, 1)
    light = {"type": "spot", "intensity": 4 * math.pi, "direction": [0, 0, -1], "angle": 90, "projector": True}
    lamp = {"light": light | {"image": twinray.Texture(slide)}, "translate": [0, 0, 3]}
    wall = {"shape": {"type": "box", "size": [9, 9, 2]}, "material": {"type": "diffuse", "color": 1}, "others": [lamp]}
    for at, expected in (((-1, 1), [1, 0, 0]), ((1.9, 1.9), [0, 1, 0]), ((0, -1), [0, 0, 1]), ((2.1, 0), [0, 0, 0])):
        assert seen(renderer, at=at, **wall) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_bump_map_follows_an_attribute(renderer, is_nested):
    corners = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]])
    mesh = twinray.Mesh(corners, [[0, 1, 2]], attributes={"rise": 0.5 + 0.25 * corners[:, 0] + 0.1 * corners[:, 1]})
    bump = {"gradient": "linear", "vector": {"attribute": "rise"}} if is_nested else {"attribute": "rise"}
    normal = seen(renderer, mesh, {"bump": bump}, "normal", scale=2)
    assert normal / normal[2] == pytest.approx([-0.125, -0.05, 1], abs=0.002)


def test_the_strength_of_a_bump_map_blends_the_normals(renderer):
    corners = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]])
    mesh = twinray.Mesh(corners, [[0, 1, 2]], attributes={"rise": 2 + corners[:, 0]})
    normal = seen(renderer, mesh, {"bump": {"attribute": "rise"}, "bump_strength": 0.5}, "normal")
    assert normal == pytest.approx([-math.sin(math.pi / 8), 0, math.cos(math.pi / 8)], abs=0.002)


@pytest.mark.parametrize("limit", [1, 3])
@pytest.mark.parametrize(("wall", "kind"), [("diffuse", "diffuse"), ("conductor", "glossy"), ("diffuse", "volume")])
def test_each_kind_of_bounce_has_a_limit_of_its_own(renderer, wall, kind, limit):
    """In a glowing room of albedo 1/2, each bounce adds half of what the last did. The ball only transmits."""
    scene = twinray.Scene(
        {
            "camera": {"position": [30, 0, 0.5], "look_at": [30, 0, 0], "fov": 1},
            "render": {"width": 8, "height": 8, "spp": 1024, "max_bounces": 64, f"max_{kind}_bounces": limit},
            "materials": {
                "wall": {"type": wall, "color": 0.5, "emission": 1, "emits_both_sides": True},
                "glass": {"type": "dielectric", "ior": 1.01},
            },
            "nodes": [
                {"shape": {"radius": 100}, "material": "wall"},
                {"shape": {"radius": 0.1}, "material": "glass", "translate": [30, 0, 0]},
            ],
        }
    )
    renderer.render(scene)
    assert renderer.read().mean() == pytest.approx(2 if kind == "volume" else 2 - 0.5**limit, rel=0.01)


@pytest.mark.parametrize("glass", [{"type": "quad", "size": 200}, {"type": "box", "size": [200, 0.1, 200]}])
@pytest.mark.parametrize("strategy", ["both", "lights", "materials"])
def test_the_limit_of_a_kind_keeps_the_light_behind_glass(renderer, glass, strategy):
    """The floor is too small to be lit by its own reflection."""

    def floor(**settings):
        nodes = [
            {"shape": {"type": "quad", "size": 0.1}},
            {"shape": glass, "translate": [0, 1, 0], "material": "glass"},
        ]
        description = {
            "camera": {"position": [0, 0.5, 0.1], "look_at": [0, 0, 0], "fov": 2},
            "render": {"width": 8, "height": 8, "spp": 16384, "max_bounces": 32} | settings,
            "environment": {"image": twinray.Texture(np.ones((4, 8, 3), np.float32))},
            "materials": {"glass": {"type": "dielectric", "thin": glass["type"] == "quad"}},
        }
        renderer.render(twinray.Scene(description | {"nodes": nodes}))
        return renderer.read().mean()

    # The mean of (1 - R) / (1 + R), weighted by the cosine, is 0.845. What the glass reflects is past the limit.
    assert floor(max_diffuse_bounces=1, strategy=strategy) == pytest.approx(floor() * 0.845, rel=0.01)


def test_a_bounce_counts_by_its_lobe(renderer):
    def room(metallic, **limits):
        wall = {"type": "principled", "color": 0.5, "metallic": metallic, "emission": 1, "emits_both_sides": True}
        description = {
            "camera": {"position": [0, 0, 0], "look_at": [0, 0, 1]},
            "render": {"width": 8, "height": 8, "spp": 256, "max_bounces": 16} | limits,
            "materials": {"wall": wall},
            "nodes": [{"shape": {"radius": 2}, "material": "wall"}],
        }
        renderer.render(twinray.Scene(description))
        return renderer.read().mean()

    textured = {"checker": {"even": 1, "odd": 1}}
    assert room(textured, max_diffuse_bounces=1) == pytest.approx(room(1), rel=0.01)
    assert room(textured, max_glossy_bounces=1) == pytest.approx(room(1, max_bounces=1), rel=0.01)


def test_one_volume_bounce_is_single_scattering(renderer):
    """The sun stands behind the camera, so a deep, white medium returns E / (8 pi) after one scattering."""
    scene = twinray.Scene(
        {
            "camera": {"position": [0, 0, 9], "look_at": [0, 0, 0], "projection": "orthographic", "size": 0.1},
            "render": {"width": 8, "height": 8, "spp": 1024, "max_bounces": 64, "max_volume_bounces": 1},
            "environment": {"color": 0},
            "materials": {"fog": {"type": "dielectric", "ior": 1, "medium": {"scattering": 10}}},
            "nodes": [
                {"shape": {"type": "box", "size": 4}, "material": "fog"},
                {"light": {"type": "sun", "direction": [0, 0, -1], "irradiance": 1, "angle": 0}},
            ],
        }
    )
    renderer.render(scene)
    assert renderer.read().mean() == pytest.approx(1 / (8 * np.pi), rel=0.01)
