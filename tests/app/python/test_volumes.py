"""Known answers for grids, emission in media and subsurface scattering."""

import math
import pickle
import struct

import numpy as np
import pytest
import twinray

CUBE = [[-1, -1, -1], [1, 1, 1]]


def seen(renderer, material, shape=None, sky=1, at=(0, 0), spp=1024, others=(), render=(), **node):
    """The radiance along one ray, which runs down the Z axis through a cube from -1 to 1."""
    scene = twinray.Scene(
        {
            "camera": {"position": [*at, 5], "look_at": [*at, 0], "fov": 0.001},
            "render": {"width": 8, "height": 8, "spp": spp, "filter": "box", "max_bounces": 512} | dict(render),
            "environment": {"color": sky},
            "materials": {"it": material, "white": {"type": "diffuse", "color": 1}},
            "nodes": [{"shape": shape or {"type": "box", "size": 2}, "material": "it"} | node, *others],
        }
    )
    renderer.update(scene)
    renderer.render()
    return renderer.read().mean(axis=(0, 1))


def holding(**medium):
    return {"type": "dielectric", "ior": 1, "medium": medium}


def lumps(side=24):
    z, y, x = np.meshgrid(*[np.linspace(-1, 1, side)] * 3, indexing="ij")
    return np.maximum(np.sin(5 * x + 1) * np.sin(4 * y + 2) * np.sin(6 * z) + 0.3, 0)


@pytest.mark.parametrize("interpolation", ["linear", "nearest"])
def test_transmittance_is_the_exponential_of_the_summed_voxels(renderer, interpolation):
    column = np.random.default_rng(1).random(40) ** 3 * (np.arange(40) % 20 > 9)
    grid = {"file": twinray.Grid(np.tile(column[:, None, None], (1, 3, 2)), CUBE), "filter": interpolation}
    absorption = np.array([1, 3, 6])
    expected = np.exp(-absorption * column.mean() * 2)
    assert seen(renderer, holding(absorption=absorption, grid=grid)) == pytest.approx(expected, rel=0.01)


def test_a_grid_moves_with_its_node_and_is_empty_outside_its_box(renderer):
    half = holding(absorption=1, grid=twinray.Grid(np.ones((2, 2, 2)), [[0, -1, -0.5], [1, 1, 0.5]]))
    assert seen(renderer, half, at=(0.5, 0)) == pytest.approx(math.exp(-1), rel=0.01)
    assert seen(renderer, half, at=(-0.5, 0)) == pytest.approx(1)
    turned = {"rotate": [0, 0, 180], "scale": [1, 1, 2]}
    assert seen(renderer, half, at=(-0.5, 0), **turned) == pytest.approx(math.exp(-2), rel=0.01)


def test_a_cloud_around_a_white_ball_vanishes_in_a_furnace(renderer):
    cloud = holding(scattering=[2, 5, 9], anisotropy=0.5, grid=twinray.Grid(lumps(), CUBE))
    ball = {"shape": {"type": "sphere", "radius": 0.3}, "material": "white"}
    assert seen(renderer, cloud, others=[ball]) == pytest.approx(1, rel=0.01)


def test_a_grid_of_albedo_is_the_same_as_its_constant(renderer):
    albedo = np.array([0.2, 0.6, 0.9])
    by_grid = holding(scattering=2, albedo_grid=twinray.Grid(np.tile(albedo, (2, 2, 2, 1)), CUBE))
    plain = holding(scattering=2 * albedo, absorption=2 - 2 * albedo)
    assert seen(renderer, by_grid, spp=2048) == pytest.approx(seen(renderer, plain, spp=2048), rel=0.02)


def test_emission_adds_up_along_a_ray(renderer):
    assert seen(renderer, holding(emission=[1, 2, 3]), sky=0) == pytest.approx([2, 4, 6], rel=0.01)
    assert seen(renderer, holding(emission=3, absorption=1.5), sky=0) == pytest.approx(2 - 2 * math.exp(-3), rel=0.01)
    ramp = twinray.Grid(np.arange(16.0)[:, None, None], CUBE)
    assert seen(renderer, holding(emission=1, emission_grid=ramp), sky=0) == pytest.approx(15, rel=0.01)


def test_a_temperature_glows_as_a_black_body(renderer):
    flame = holding(emission=1, temperature_grid=twinray.Grid(np.ones((1, 1, 1)), CUBE), kelvins=2856)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = to_xyz @ seen(renderer, flame, sky=0)
    assert xyz[1] == pytest.approx(2 * (2.856**4 - 0.8**4), rel=0.01)
    assert xyz[:2] / xyz.sum() == pytest.approx([0.4476, 0.4074], abs=2e-3)


def test_an_opaque_room_holds_a_medium(renderer):
    walls = {"color": 0, "emission": 1, "emits_both_sides": True, "medium": {"absorption": 0.1}}
    assert seen(renderer, walls, {"type": "box", "size": 12}) == pytest.approx(math.exp(-1.1), rel=0.01)


@pytest.mark.parametrize("radius", [0.3, [0.2, 0.05, 0.01]])
def test_white_wax_vanishes_in_a_furnace(renderer, radius):
    wax = {"type": "principled", "color": 1, "subsurface": 1, "subsurface_radius": radius}
    assert seen(renderer, wax, {"type": "sphere"}, spp=256) == pytest.approx(1, rel=0.02)


def test_deep_wax_has_its_colour(renderer):
    color = [0.8, 0.5, 0.2]
    wax = {"type": "principled", "color": color, "specular": 0, "subsurface": 1, "subsurface_radius": 0.005}
    assert seen(renderer, wax, spp=512) == pytest.approx(color, rel=0.02)


def test_a_leaf_divides_light_between_its_sides(renderer):
    leaf = {"type": "principled", "color": 0.8, "specular": 0, "diffuse_transmission": 0.25}
    leaf["diffuse_transmission_color"] = [1, 0.5, 0]
    sheet = {"shape": {"type": "quad"}, "rotate": [90, 0, 0], "sky": 0, "spp": 4}
    for way, expected in ((-1, 0.6), (1, [0.25, 0.125, 0])):
        sun = {"light": {"type": "sun", "irradiance": math.pi, "direction": [0, 0, way], "angle": 0}}
        assert seen(renderer, leaf, others=[sun], **sheet) == pytest.approx(expected, abs=1e-4)


def test_grids_survive_saving_and_pickling(renderer, tmp_path):
    grid = pickle.loads(pickle.dumps(twinray.Grid(lumps(), CUBE)))
    scene = twinray.Scene(
        {
            "render": {"width": 16, "height": 16, "spp": 2},
            "environment": {"color": 1},
            "materials": {"smoke": holding(absorption=1, scattering=3)},
            "nodes": [{"shape": {"type": "box", "size": 2}, "material": "smoke"}],
        }
    )
    images = []
    plain = pickle.loads(pickle.dumps(scene))
    scene.update_material("smoke", {"medium": {"absorption": 1, "scattering": 3, "grid": {"file": grid, "scale": 0.9}}})
    scene.save(tmp_path / "smoke.json")
    for each in (plain, scene, twinray.Scene.load(tmp_path / "smoke.json"), pickle.loads(pickle.dumps(scene))):
        renderer.update(each)
        renderer.render()
        images.append(renderer.read().tobytes())
    assert images[0] != images[1] == images[2] == images[3]


@pytest.mark.parametrize(
    ("sides", "values", "cause"),
    [
        ((2, 2, 2, 1), [1] * 7, "cut short"),
        ((1, 1, 1, 1), [math.nan], "not a number"),
        ((1, 1, 1, 2), [1, 1], "channels"),
        ((100000, 100000, 100000, 1), [], "16384"),
    ],
)
def test_a_bad_grid_file_is_refused(tmp_path, sides, values, cause):
    path = tmp_path / "bad.vol"
    path.write_bytes(b"VOL\x03" + struct.pack(f"<5i6f{len(values)}f", 1, *sides, 0, 0, 0, 1, 1, 1, *values))
    with pytest.raises(twinray.InputError, match=f"bad.vol.*({cause})"):
        twinray.Scene.load(path)


@pytest.mark.parametrize("extension", ["vdb", "nvdb"])
def test_vdb_grids_lie_where_their_transforms_say(renderer, root, extension):
    # With voxels of 1/8, "density" is 0.5 from -8 to 7 and 1 in a far corner, and "temperature" is 2 from -3 to 0.
    path = root / f"tests/scenes/images/blocks.{extension}"
    room = {"type": "box", "size": [600, 4, 4]}
    assert seen(renderer, holding(absorption=1, grid=path), room) == pytest.approx(math.exp(-1), rel=0.01)
    far = seen(renderer, holding(absorption=1, grid=path), room, translate=[-2001 / 8, -1 / 8, 0])
    assert far == pytest.approx(math.exp(-3 / 8), rel=0.01)
    named = holding(absorption=1, grid={"file": path, "name": "temperature"})
    assert seen(renderer, named, room, at=(-0.2, -0.2)) == pytest.approx(math.exp(-1), rel=0.01)
    with pytest.raises(twinray.InputError, match=r"speed.*density"):
        seen(renderer, holding(grid={"file": path, "name": "speed"}))


@pytest.mark.parametrize("extension", ["vdb", "nvdb"])
def test_a_damaged_vdb_file_loads_or_is_refused(root, tmp_path, extension):
    whole = (root / f"tests/scenes/images/blocks.{extension}").read_bytes()
    path = tmp_path / f"bad.{extension}"
    random = np.random.default_rng(0)
    errors = []
    for trial in range(12):
        damaged = np.frombuffer(whole, np.uint8)[: len(whole) // 2 if trial == 0 else None].copy()
        damaged[random.integers(len(damaged), size=4 * trial)] = 255
        path.write_bytes(damaged.tobytes())
        try:
            twinray.Scene.load(path)
        except twinray.InputError as error:
            errors.append(str(error))
    assert errors
    assert all(path.name in error and "\n" not in error for error in errors)


def test_grids_add_up_where_their_boxes_overlap(renderer):
    front = twinray.Grid(np.ones((1, 1, 1)), [[-1, -1, 0.2], [1, 1, 0.7]])
    both = {"shape": {"type": "box", "size": 2}, "material": "it", "rotate": [0, 180, 0], "scale": 0.9}
    assert seen(renderer, holding(absorption=1, grid=front), others=[both]) == pytest.approx(math.exp(-0.95), rel=0.01)
    glow = holding(absorption=1, emission=2, grid=front)
    assert seen(renderer, glow, others=[both], sky=0, spp=4096) == pytest.approx(2 - 2 * math.exp(-0.95), rel=0.01)
    cloud = holding(scattering=[2, 5, 9], grid=twinray.Grid(lumps(), CUBE))
    assert seen(renderer, cloud, others=[both]) == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize("inner_first", [False, True])
def test_overlapping_grids_each_scatter_by_their_own_phase_function(renderer, inner_first):
    """A sun behind the camera is scattered once, straight back, in a slab of thickness 1 that holds two media."""
    slab = twinray.Grid(np.ones((1, 1, 1)), [[-1, -1, -0.5], [1, 1, 0.5]])
    media = [(np.array([0.6, 0.1, 0]), -0.5), (np.array([0.1, 0.3, 0.4]), 0.4)][:: -1 if inner_first else 1]
    nodes = [
        {"shape": {"type": "box", "size": size}, "material": f"medium {index}"} for index, size in enumerate((2, 1.8))
    ]
    renderer.update(
        twinray.Scene(
            {
                "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 0.001},
                "render": {"width": 8, "height": 8, "spp": 4096, "max_bounces": 1},
                "materials": {
                    f"medium {index}": holding(scattering=scattering, anisotropy=g, grid=slab)
                    for index, (scattering, g) in enumerate(media)
                },
                "nodes": [*nodes, {"light": {"type": "sun", "direction": [0, 0, -1]}}],
            }
        )
    )
    renderer.render()
    extinction = sum(scattering for scattering, _ in media)
    backwards = sum(scattering * (1 - g) / (1 + g) ** 2 / (4 * math.pi) for scattering, g in media)
    expected = backwards * (1 - np.exp(-2 * extinction)) / (2 * extinction)
    assert renderer.read().mean(axis=(0, 1)) == pytest.approx(expected, rel=0.015)


def test_overlapping_grids_of_different_colours_are_no_noisier_for_their_anisotropy(renderer):
    def image_with(anisotropy):
        grid = twinray.Grid(np.ones((1, 1, 1)), [[-2] * 3, [2] * 3])
        scene = {
            "camera": {"position": [0, 0, 6], "look_at": [0, 0, 0], "fov": 0.01},
            "render": {"width": 16, "height": 16, "spp": 128, "max_bounces": 1000},
            "environment": {"color": 1},
            "materials": {
                "red": holding(scattering=[6, 3, 1], anisotropy=0.3, grid=grid),
                "blue": holding(scattering=[1, 4, 6], anisotropy=anisotropy, grid=grid),
            },
            "nodes": [
                {"shape": {"type": "box", "size": size}, "material": name}
                for name, size in (("red", 2), ("blue", 1.999))
            ],
        }
        renderer.render(twinray.Scene(scene))
        return renderer.read()

    # Nothing absorbs, so each pixel is 1. Lobes that differ turn the weight to one channel, which then has at most 3.
    assert image_with(0.301) == pytest.approx(1, abs=0.05)
    assert image_with(-0.6) == pytest.approx(1, abs=0.6)
    assert image_with(-0.6).mean(axis=(0, 1)) == pytest.approx(1, abs=0.03)


def test_a_moving_grid_is_blurred(renderer):
    bar = twinray.Grid(np.ones((1, 1, 1)), [[-0.1, -1, -1], [0.1, 1, 1]])
    keys = [{"time": -1, "translate": [-1, 0, 0]}, {"time": 1, "translate": [1, 0, 0]}]
    moving = {"keyframes": [key | {"interpolation": "linear"} for key in keys], "render": {"fps": 1, "shutter": 0.8}}
    # The bar is in the way for a quarter of the time.
    assert seen(renderer, holding(absorption=50, grid=bar), at=(0.2, 0), **moving) == pytest.approx(0.75, rel=0.01)


@pytest.mark.parametrize("opacity", [0, 0.25, {"checker": {"even": 0.25, "odd": 0.25}}])
def test_rays_that_pass_a_surface_by_its_opacity_cross_its_medium(renderer, opacity):
    material = {"color": 0, "opacity": opacity, "medium": {"absorption": [0.1, 0.5, 1]}}
    passed = (1 - (opacity and 0.25)) ** 2 * np.exp(-2 * np.array([0.1, 0.5, 1]))
    assert seen(renderer, material) == pytest.approx(passed, rel=0.02)

    # The floor is seen from below the box, and its light comes through the box.
    floor = {"shape": {"type": "quad", "size": 2}, "material": "white", "translate": [0, -3, 0], "rotate": [60, 0, 0]}
    sun = {"light": {"type": "sun", "irradiance": 2 * math.pi}}
    lit = seen(renderer, material, sky=0, at=(0, -3), others=[floor, sun], render={"max_bounces": 1})
    assert lit == pytest.approx(passed, rel=0.02)


def test_a_grid_whose_voxels_are_opaque_keeps_its_radiance(renderer):
    """At an optical depth of 400 for each voxel, the tracking thins the medium."""
    grid = {"file": twinray.Grid(np.pad(np.ones((2, 2, 2)), 1), np.multiply(CUBE, 16))}
    material = holding(absorption=50, emission=100, grid=grid)
    assert seen(renderer, material, sky=0, spp=4096) == pytest.approx(2, rel=0.02)


def test_a_trace_shows_where_a_grid_has_absorbed_the_path(renderer):
    grid = {"file": twinray.Grid(np.pad(np.ones((2, 2, 2)), 1), np.multiply(CUBE, 2))}
    seen(renderer, holding(absorption=50, grid=grid), spp=1)
    last = renderer.trace(4, 4)[0].bounces[-1]
    assert last.event == "absorbed"
    assert 4 < last.distance < 4.5
