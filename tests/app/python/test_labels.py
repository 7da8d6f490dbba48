"""The cameras and the passes that label a data set. Each answer is known, and each device must give the CPU's bits."""

import numpy as np
import pytest
import twinray

LABELS = [
    "flow",
    "backward_flow",
    "object_position",
    "camera_normal",
    "roughness",
    "metallic",
    "instance_id",
    "class_id",
]
K = [[40, 0, 31.5], [0, 40, 23.5], [0, 0, 1]]
CAMERA = {"fx": 40, "fy": 40, "cx": 31.5, "cy": 23.5, "camera_to_world": np.eye(4)}
SETTINGS = {"width": 64, "height": 48, "spp": 2, "fps": 10, "filter": "box"}
WALL = {"shape": {"type": "box", "size": [2, 2, 0.5]}, "translate": [0, 0, 4.25]}


def passes_of(renderer, scene, names):
    """Also checks every label, the depth and the colour against the CPU's."""
    cpu = twinray.Renderer("cpu")
    cpu.render(scene)
    renderer.render(scene)
    for name in [*LABELS, "depth", "color"]:
        assert renderer.read(name).tobytes() == cpu.read(name).tobytes(), name
    return [renderer.read(name) for name in names.split()]


@pytest.fixture
def flag(root):
    """A sheet of 2 by 2 metres. A joint bends its upper half, and a morph target makes it bulge."""
    return root / "tests/scenes/animation/flag.gltf"


def test_labels_of_a_surface(renderer):
    material = {"type": "principled", "roughness": 0.25, "metallic": 0.75}
    turned = WALL | {"material": "m", "rotate": [0, 0, 90], "scale": 0.5, "translate": [0, 0, 4.125]}
    scene = twinray.Scene(
        {
            "camera": CAMERA,
            "render": SETTINGS,
            "materials": {"m": material},
            "nodes": [{"class": 7, "children": [turned]}],
        }
    )
    position, normal, *scalars = passes_of(
        renderer, scene, "object_position camera_normal roughness metallic instance_id class_id"
    )
    assert position[23, 35] == pytest.approx([-0.1, -0.7, -0.25], abs=1e-5)
    assert normal[23, 35] == pytest.approx([0, 0, -1], abs=1e-6)
    assert [image[23, 35] for image in scalars] == [0.25, 0.75, 1, 7]
    assert [image[0, 0] for image in scalars] == [0, 0, 0, 0]


def test_a_placed_model_is_one_instance(renderer, root):
    cards = root / "tests/scenes/import/cards.gltf"
    scene = twinray.Scene(
        {
            "render": SETTINGS,
            "nodes": [{"name": str(x), "file": cards, "fit": 1, "translate": [x, 0, 0]} for x in (-1, 1)],
        }
    )
    objects, instances = passes_of(renderer, scene, "object_id instance_id")
    assert len(np.unique(objects)) > 3 and scene.instance_names == ["", "-1", "1"]
    assert np.array_equal(instances == 2, np.isin(objects, scene.object_ids("1")))


def test_flow_of_a_rigid_motion_and_of_the_camera(renderer):
    sliding = {"keyframes": [{"time": 0, "translate": [0, 0, 4.25]}, {"time": 1, "translate": [2, 1, 4.25]}]}
    scene = twinray.Scene({"camera": CAMERA, "render": SETTINGS, "time": 0.2, "nodes": [WALL | sliding]})
    flow, backward = passes_of(renderer, scene, "flow backward_flow")
    assert flow[24, 34] == pytest.approx([2, 1], abs=1e-4) and backward[24, 34] == pytest.approx([-2, -1], abs=1e-4)
    assert not flow[0, 0].any()

    keys = [{"time": time, "position": [time, 0, 0], "look_at": [time, 0, 1]} for time in (0, 1)]
    camera = {"up": [0, -1, 0], "fov": np.degrees(2 * np.arctan(24 / 40)), "keyframes": keys}
    (flow,) = passes_of(renderer, twinray.Scene({"camera": camera, "render": SETTINGS, "nodes": [WALL]}), "flow")
    assert flow[24, 34] == pytest.approx([-1, 0], abs=1e-4)


def sample(image, points):
    (left, top), (across, down) = np.floor(points).astype(int).T, (points % 1).T[..., None]
    corners = [image[top + y, left + x] for y in (0, 1) for x in (0, 1)]
    weights = [y * x for y in (1 - down, down) for x in (1 - across, across)]
    return sum(weight * corner for weight, corner in zip(weights, corners, strict=True)), corners


@pytest.mark.parametrize("distortion", [[0] * 5, [-0.2, 0.05, 0.003, 0.002, 0]])
def test_warping_a_skinned_model_by_its_flow_gives_the_next_frame(renderer, flag, distortion):
    ramp = twinray.Texture(np.dstack([*np.mgrid[0:1:64j, 0:1:64j], np.ones((64, 64))]))
    camera = {"position": [1, 0.5, 5], "look_at": [0, 0, 0], "distortion": distortion}
    scene = twinray.Scene(
        {"camera": camera, "render": SETTINGS | {"width": 160, "height": 160, "spp": 16}, "nodes": [{"file": flag}]}
    )
    scene.update_material(
        "cloth", {"type": "diffuse", "color": 0, "emission": {"image": ramp, "wrap": "clamp"}, "emits_both_sides": True}
    )
    frames = []
    for time in 0.4, 0.5:
        scene.set_time(time)
        frames.append(passes_of(renderer, scene, "color object_position alpha flow backward_flow"))

    for (color, rest, alpha, *flows), (other_color, other_rest, other_alpha, *_), way in (
        (*frames, 0),
        (*frames[::-1], 1),
    ):
        rows, columns = np.nonzero(alpha == 1)
        flow = flows[way][rows, columns]
        there = np.c_[columns, rows] + flow
        inside = np.min(sample(other_alpha[..., None], there)[1], axis=0)[:, 0] == 1
        assert inside.sum() > 4000 and np.abs(flow).max() > 3
        assert np.abs(sample(other_rest, there)[0] - rest[rows, columns])[inside].max() < 2e-3
        assert np.abs(sample(other_color, there)[0] - color[rows, columns])[inside].mean() < 5e-4
        assert np.abs(other_color - color)[rows, columns][inside].mean() > 5e-3, "without the flow"
        assert np.abs(rest[rows, columns, 2]).max() < 1e-6, "the sheet is flat at rest"


def test_a_blurred_skin_is_the_mean_of_its_poses(renderer, flag):
    description = {
        "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0]},
        "environment": {"color": 1},
        "nodes": [{"file": flag}],
    }
    scene = twinray.Scene(description | {"render": SETTINGS | {"fps": 2, "spp": 16}})
    poses = []
    for time in 0.25 + (np.arange(32) + 0.5) / 64:
        scene.set_time(time)
        renderer.render(scene)
        poses.append(renderer.read("alpha"))
    scene.edit({"time": 0.5, "render": {"shutter": 1, "spp": 512, "transparent": True}})
    (blurred,) = passes_of(renderer, scene, "alpha")
    assert np.abs(blurred - np.mean(poses, axis=0)).max() < 0.06 < 0.4 < np.abs(blurred - poses[16]).max()


def directions_seen(renderer, calibration):
    scene = twinray.Scene({"render": SETTINGS, "nodes": [{"shape": {"type": "sphere"}}]})
    scene.calibration = calibration
    return passes_of(renderer, scene, "position")[0]


def test_a_fisheye_is_equidistant(renderer):
    seen = directions_seen(
        renderer, twinray.Calibration([[15, 0, 31.5], [0, 15, 23.5], [0, 0, 1]], np.eye(4), projection="fisheye")
    )
    y, x = np.mgrid[:48, :64] - np.array([23.5, 31.5])[:, None, None]
    radius = np.hypot(x, y)
    assert np.allclose(
        seen,
        np.dstack([np.sin(radius / 15) * x / radius, np.sin(radius / 15) * y / radius, np.cos(radius / 15)]),
        atol=1e-5,
    )


def test_a_panorama_has_look_at_in_its_middle(renderer):
    camera = {"position": [0, 0, 0], "look_at": [1, 0, 0], "projection": "equirectangular"}
    (seen,) = passes_of(
        renderer, twinray.Scene({"camera": camera, "render": SETTINGS, "nodes": [{"shape": {}}]}), "position"
    )
    latitude, longitude = (np.mgrid[:48, :64] - np.array([23.5, 31.5])[:, None, None]) * np.array(
        [-np.pi / 48, np.pi / 32]
    )[:, None, None]
    assert np.allclose(
        seen,
        np.dstack([np.cos(latitude) * np.cos(longitude), np.sin(latitude), np.cos(latitude) * np.sin(longitude)]),
        atol=1e-5,
    )


def test_distortion_is_opencvs(renderer):
    k1, k2, p1, p2, k3 = coefficients = [-0.1, 0.03, 0.004, -0.003, 0.002]
    seen = directions_seen(renderer, twinray.Calibration(K, np.eye(4), distortion=coefficients)).astype(float)
    x, y = seen[..., 0] / seen[..., 2], seen[..., 1] / seen[..., 2]
    r2 = x * x + y * y
    radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
    distorted = [
        y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y,
        x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x),
    ]
    assert np.abs(40 * np.array(distorted) + np.array([23.5, 31.5])[:, None, None] - np.mgrid[:48, :64]).max() < 1e-3
