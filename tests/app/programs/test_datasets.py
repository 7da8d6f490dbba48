"""Other programs' own readers open what `render batch` writes, and find that the labels agree with the pixels."""

import json

import cv2
import numpy as np
import pycolmap
import pytest
from inputs import read_pfm
from pycocotools.coco import COCO

LENSES = {
    "pinhole": ("--fov 35:50", "PINHOLE"),
    "distorted": ("--distortion=-0.25,0.08,0.004,-0.003", "OPENCV"),
    "k3": ("--distortion=-0.25,0.08,0.004,-0.003,0.02", "FULL_OPENCV"),
    "fisheye": ("--projection fisheye --fov 60 --distortion 0.03,-0.01,0.002,0.001", "OPENCV_FISHEYE"),
}
PRECISELY = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-12)


def read_png(path):
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


def read_json(path):
    return json.loads(path.read_text())


@pytest.fixture
def slab(tmp_path):
    """One tilted plane, whose inverse depth is linear between pixels."""
    (tmp_path / "slab.obj").write_text("v -1 0 -1\nv -1 0.3 1\nv 1 0.5 1\nv 1 0.2 -1\nf 1 2 3 4\n")
    return "slab.obj --cpu --size 96x72 --spp 1 --layout ring --views 3 --elevation 50:70 --passes depth,position,flow"


class OpenCvCamera:
    """A frame of a transforms.json."""

    def __init__(self, file, index):
        keys = file["frames"][index] | file
        self.is_fisheye = keys["camera_model"] == "OPENCV_FISHEYE"
        self.matrix = np.array([[keys["fl_x"], 0, keys["cx"] - 0.5], [0, keys["fl_y"], keys["cy"] - 0.5], [0, 0, 1]])
        self.distortion = np.array(
            [keys[name] for name in ("k1 k2 k3 k4" if self.is_fisheye else "k1 k2 p1 p2 k3").split()]
        )
        self.pose = np.array(keys["transform_matrix"]) @ np.diag([1, -1, -1, 1])

    def project(self, points):
        own = ((points - self.pose[:3, 3]) @ self.pose[:3, :3])[:, None]
        module = cv2.fisheye if self.is_fisheye else cv2
        return module.projectPoints(own, np.zeros(3), np.zeros(3), self.matrix, self.distortion)[0][:, 0]

    def lift(self, pixels, depths):
        module = cv2.fisheye if self.is_fisheye else cv2
        flat = module.undistortPoints(pixels[:, None], self.matrix, self.distortion, criteria=PRECISELY)[:, 0]
        return self.scaled(flat, depths) @ self.pose[:3, :3].T + self.pose[:3, 3]

    def scaled(self, flat, depths):
        """A fisheye's depth is the distance from the camera."""
        rays = np.c_[flat, np.ones(len(flat))]
        return rays * (depths / (np.linalg.norm(rays, axis=1) if self.is_fisheye else 1))[:, None]


@pytest.mark.parametrize("lens", LENSES)
def test_depth_reprojects_between_views(render, slab, tmp_path, lens):
    outputs = "-o out/{scene}/{frame}.png -o out/{scene}/{pass}/{frame}.pfm"
    render(f"batch {slab} {LENSES[lens][0]} --cameras nerf,colmap {outputs}")
    folder = tmp_path / "out/slab"
    file = read_json(folder / "transforms.json")
    assert [frame["file_path"] for frame in file["frames"]] == ["0000.png", "0001.png", "0002.png"]
    first, second = OpenCvCamera(file, 0), OpenCvCamera(file, 1)
    depths = [read_pfm(folder / f"depth/000{index}.pfm")[..., 0].astype(float) for index in (0, 1)]
    rows, columns = np.nonzero(depths[0])
    pixels = np.c_[columns, rows].astype(float)
    points = first.lift(pixels, depths[0][rows, columns])
    assert len(points) > 300
    assert np.abs(points - read_pfm(folder / "position/0000.pfm")[rows, columns]).max() < 1e-4

    # There and back again, through the depths of the second view.
    there = second.project(points)
    assert np.abs(there - pixels - read_pfm(folder / "flow/0000.pfm")[rows, columns, :2]).max() < 0.01
    (left, top), (across, down) = np.floor(there).astype(int).T, (there % 1).T
    corners = np.array([depths[1][top + y, left + x] for y in (0, 1) for x in (0, 1)])
    weights = np.array([y * x for y in (1 - down, down) for x in (1 - across, across)])
    inside = corners.all(axis=0)
    back = first.project(second.lift(there[inside], 1 / (weights[:, inside] / corners[:, inside]).sum(axis=0)))
    assert inside.mean() > 0.6 and np.abs(back - pixels[inside]).max() < 0.01

    model = pycolmap.Reconstruction(folder / "sparse/0")
    assert {camera.model.name for camera in model.cameras.values()} == {LENSES[lens][1]}
    one, two = (model.find_image_with_name(f"000{index}.png") for index in (0, 1))
    flat = one.camera.cam_from_img(pixels + 0.5)
    lifted = one.cam_from_world().inverse() * first.scaled(flat, depths[0][rows, columns])
    assert np.abs(two.camera.img_from_cam(two.cam_from_world() * lifted) - 0.5 - there).max() < 0.01
    model.update_point_3d_errors()
    assert model.num_points3D() > 900 and max(point.error for point in model.points3D.values()) < 0.01
    seen = one.points2D[len(one.points2D) // 2]
    assert list(read_png(folder / "0000.png")[int(seen.xy[1]), int(seen.xy[0]), ::-1]) == list(
        model.points3D[seen.point3D_id].color
    )


@pytest.mark.parametrize(
    "flags", [*(flags for flags, _ in LENSES.values()), "--projection equirectangular", "--projection orthographic"]
)
def test_the_cameras_of_a_file_give_its_views(render, slab, tmp_path, flags):
    render(f"batch {slab} {flags} --cameras nerf -o a/{{pass}}{{frame}}.pfm")
    render("batch slab.obj --cpu --spp 1 --views-from a/transforms.json --passes position -o b/{pass}{frame}.pfm")
    first, again = (read_pfm(tmp_path / f"{name}/position0002.pfm") for name in "ab")
    assert first.any() and (np.abs(first - again).max(axis=2) > 1e-4).sum() <= 1


def test_views_keep_to_their_ranges(render, slab, tmp_path):
    ranges = "--elevation=-30:60 --distance 2:3 --fov 30:50"
    render(f"batch slab.obj --cpu --size 8x8 --spp 1 --views 200 {ranges} --cameras nerf")
    frames = read_json(tmp_path / "out/slab/transforms.json")["frames"]
    poses = np.array([frame["transform_matrix"] for frame in frames])
    distances = np.linalg.norm(poses[:, :3, 3], axis=1)
    heights = poses[:, 1, 3] / distances
    fovs = np.degrees([frame["camera_angle_x"] for frame in frames])
    for values, low, high in (distances, 2, 3), (heights, -0.5, 0.75**0.5), (fovs, 30, 50):
        assert np.histogram(values, 4, (low, high))[0].sum() == 200
        assert np.histogram(values, 4, (low, high))[0].min() > 30
    assert np.allclose(poses[:, :3, 2] * distances[:, None], poses[:, :3, 3], atol=1e-5), "they look at the origin"
    assert np.allclose(poses[:, 1, 0], 0, atol=1e-6) and (poses[:, 1, 1] > 0).all(), "the horizon is level"


def test_passes_as_16_bit_pngs(render, slab, tmp_path):
    flags = "slab.obj --cpu --size 32x24 --spp 1 --passes depth,camera_normal,instance_id"
    render(f"{flags} --depth-scale 5000 -o {{pass}}.png -o {{pass}}.pfm")
    depth, normal = read_pfm(tmp_path / "depth.pfm")[..., 0], read_pfm(tmp_path / "camera_normal.pfm")
    assert read_png(tmp_path / "depth.png").dtype == np.uint16 and depth.any()
    assert np.abs(read_png(tmp_path / "depth.png") - 5000 * depth).max() <= 0.501
    assert np.abs(read_png(tmp_path / "camera_normal.png")[..., ::-1] / 65535 * 2 - 1 - normal).max() < 2e-5
    assert np.array_equal(read_png(tmp_path / "instance_id.png"), depth > 0)
    assert "do not fit a PNG" in render(f"{flags} --depth-scale 1e6 -o {{pass}}.png")
    assert not read_png(tmp_path / "depth.png").any()
    assert "the depth reaches" in render(f"{flags} --fit 200 -o far.{{pass}}.png", status=4)
    assert (tmp_path / "far.color.png").exists() and not (tmp_path / "far.depth.png").exists()


@pytest.fixture
def clutter(tmp_path):
    """Squares that a camera sees as 20 by 20 pixels. One is half hidden, and one half outside."""
    (tmp_path / "square.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\no a\nf 1 2 3\no b\nf 1 3 4\n")
    camera = {"fx": 40, "fy": 40, "cx": 31.5, "cy": 23.5, "camera_to_world": np.eye(4).tolist()}
    nodes = [
        {"name": "wall", "shape": {"type": "box", "size": [40, 40, 1]}, "translate": [0, 0, 9]},
        {"name": "behind", "file": "square.obj", "class": 2, "translate": [0, 0, 4]},
        {
            "name": "front",
            "file": "square.obj",
            "class": 1,
            "translate": [0.5, 0, 2],
            "scale": 0.5,
            "rotate": [0, 0, 90],
        },
        {"name": "edge", "file": "square.obj", "class": 2, "translate": [-3.2, 1, 4]},
        {"name": "away", "file": "square.obj", "class": 1, "translate": [0, 0, -4]},
    ]
    (tmp_path / "bin.json").write_text(
        json.dumps({"render": {"width": 64, "height": 48}, "cameras": {"top": camera}, "nodes": nodes})
    )
    (tmp_path / "classes.txt").write_text('tea "cup"\nplate\n')
    return "bin.json --cpu --size 64x48 --spp 1 --no-fit --all-cameras --classes classes.txt"


@pytest.mark.filterwarnings("ignore:__array__ implementation")
def test_coco(render, clutter, tmp_path):
    (tmp_path / "plate").mkdir()
    (tmp_path / "plate/copy.json").write_text('{"cameras": {"a": {"position": [0, 0, 9]}}, "nodes": [{"shape": {}}]}')
    (tmp_path / "list.txt").write_text("plate/copy.json")
    outputs = "--passes instance_id,class_id -o out/{scene}/{pass}/{frame}.png"
    render(f"batch list.txt {clutter} --annotations coco {outputs}")
    for folder, count in (tmp_path / "out/bin", 3), (tmp_path / "out", 4):
        coco = COCO(folder / "coco.json")
        assert [coco.cats[number]["name"] for number in (1, 2)] == ['tea "cup"', "plate"]
        assert len(coco.anns) == count
        for annotation in coco.anns.values():
            image = folder / coco.imgs[annotation["image_id"]]["file_name"]
            mask = coco.annToMask(annotation).astype(bool)
            assert np.array_equal(
                mask, read_png(image.parents[1] / "instance_id" / image.name) == annotation["instance_id"]
            )
            assert set(read_png(image.parents[1] / "class_id" / image.name)[mask]) == {annotation["category_id"]}
            assert (annotation["area"], tuple(annotation["bbox"])) == (
                mask.sum(),
                cv2.boundingRect(mask.astype(np.uint8)),
            )
    assert [each["bbox"] for each in coco.anns.values()][:3] == [[22, 14, 10, 20], [32, 14, 20, 20], [0, 24, 10, 20]]


def test_bop(render, clutter, tmp_path):
    render(f"batch {clutter} --annotations bop")
    folder = tmp_path / "out/bin"
    camera, poses, infos = (read_json(folder / f"scene_{name}.json")["0"] for name in ("camera", "gt", "gt_info"))
    assert np.allclose(camera["cam_K"], [40, 0, 31.5, 0, 40, 23.5, 0, 0, 1], atol=1e-4)
    assert [pose["obj_id"] for pose in poses] == [2, 1, 2, 1]
    assert np.allclose(poses[1]["cam_R_m2c"], [0, -1, 0, 1, 0, 0, 0, 0, 1], atol=1e-6)
    assert np.allclose(poses[1]["cam_t_m2c"], [500, 0, 2000]) and poses[1]["scale"] == [0.5] * 3
    assert [info["visib_fract"] for info in infos] == [0.5, 1, 0.5, 0]
    assert [info["px_count_all"] for info in infos] == [400, 400, 400, 0]
    assert [info["bbox_obj"] for info in infos] == [[22, 14, 19, 19], [32, 14, 19, 19], [-10, 24, 19, 19], [-1] * 4]
    whole, visible = (read_png(folder / name / "000000_000000.png") for name in ("mask", "mask_visib"))
    assert (cv2.boundingRect(whole), cv2.boundingRect(visible)) == ((22, 14, 20, 20), (22, 14, 10, 20))
    assert set(read_png(folder / "depth/000000.png")[visible == 255] * camera["depth_scale"]) == {4000}
    assert read_png(folder / "rgb/000000.png").shape == (48, 64, 3)


def test_the_mesh_is_the_fitted_one(render, info, tmp_path):
    (tmp_path / "far.obj").write_text("v 1000 0 5\nv 1004 0 5\nv 1000 2 6\nf 1 2 3\n")
    render("batch far.obj --cpu --size 8x8 --spp 1 --views 1 --up z --fit 2 --mesh")
    points = cv2.loadPointCloud(str(tmp_path / "out/far/mesh.ply"))[0]
    assert sorted(points.reshape(-1, 3).tolist()) == [[-1, -0.25, 0.5], [-1, 0.25, -0.5], [1, -0.25, 0.5]]
    assert info("out/far/mesh.ply")["triangles"] == 1


def test_frames_of_an_animation_from_each_view(render, root, tmp_path):
    flags = "--cpu --size 32x32 --spp 1 --frames 1:3 --fps 4 --views 2 --layout ring --same-views --cameras nerf"
    render(f"batch {root}/tests/scenes/animation/flag.gltf {flags} --passes depth -o {{camera}}/{{pass}}{{frame}}.pfm")
    frames = read_json(tmp_path / "transforms.json")["frames"]
    assert [frame["file_path"] for frame in frames] == [
        f"000{view}/color000{time}.pfm" for time in (1, 2) for view in (0, 1)
    ]
    assert frames[0]["transform_matrix"] == frames[2]["transform_matrix"]
    assert not np.array_equal(*(read_pfm(tmp_path / f"0000/depth000{time}.pfm") for time in (1, 2)))
