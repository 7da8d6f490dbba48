"""What test_nodes.py does inside Blender. The last two arguments name a job, and the folder for its results."""

import json
import math
import os
import re
import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))
import node_cases  # noqa: E402
import scenes  # noqa: E402
import shader_cases  # noqa: E402
import strand_cases  # noqa: E402
import texture_cases  # noqa: E402
import twinray.blender  # noqa: E402
import value_cases  # noqa: E402

JOB, FOLDER = sys.argv[-2], Path(sys.argv[-1])

FACES = 8  # Along a tile's side. A face has one value of each attribute.
PIXELS = 3  # Along a face's side. Only the middle one is read, so it does not matter where its samples fall.
OFFSET = 64  # Emission cannot be negative, so this is added to what may be.
LEVEL_MESHES = ("flat", "bare", "square")  # The faces of the others are tilted.


def render(engine, size, samples):
    """Returns the image, with its rows running upwards, and the engine's warnings."""
    scene = bpy.context.scene
    scene.render.engine = engine
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.twinray.samples = scene.cycles.samples = samples
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.pixel_filter_type = "BOX"
    scene.cycles.sample_clamp_indirect = scene.cycles.blur_glossy = 0
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
    scene.render.image_settings.exr_codec = "NONE"
    scene.render.filepath = str(FOLDER / f"{engine}.exr")
    bpy.ops.render.render(write_still=True)
    image = bpy.data.images.load(scene.render.filepath)
    pixels = np.empty((size[1], size[0], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    bpy.data.images.remove(image)
    return pixels[..., :3], list(twinray.blender.engine._kept.sync.warnings)


def look_down_on(columns, rows):
    camera = bpy.context.scene.camera
    camera.data.type, camera.data.ortho_scale = "ORTHO", max(columns, rows)
    camera.location, camera.rotation_euler = (columns / 2, rows / 2, 20), (0, 0, 0)


def place(name, data, index, columns):
    made = bpy.data.objects.new(name, data)
    made.location = (index % columns + 0.5, index // columns + 0.5, 0)
    bpy.context.scene.collection.objects.link(made)
    return made


def samples_of_inputs(random):
    """Returns a vector for each face: from 0 to 1, from -1.5 to 2.5, or of round numbers that often tie."""
    count = FACES * FACES
    values = random.uniform(-1.5, 2.5, (count, 3))
    values[: count // 3] = random.uniform(0, 1, (count // 3, 3))
    values[-count // 3 :] = random.choice([-2, -1, -0.5, 0, 0, 0, 0.25, 0.5, 1, 1, 2], (-(-count // 3), 3))
    values[-4:] = values[-4:, :1]  # Greys have no hue.
    return values


def tile_mesh(kind):
    """Returns a unit square of separate faces. A "bare" one has no attributes, and a "square" has unbroken UV maps."""
    random, count = np.random.default_rng(0), FACES * FACES
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])[:: -1 if kind == "backwards" else 1] - 0.5
    middles = np.indices((FACES, FACES))[::-1].reshape(2, -1).T + 0.5
    slopes = random.uniform(-2, 2, (count, 2)) * (kind not in LEVEL_MESHES)
    points = np.dstack([middles[:, None] + corners - FACES / 2, slopes @ corners.T]) / FACES
    mesh = bpy.data.meshes.new(kind)
    mesh.from_pydata(points.reshape(-1, 3).tolist(), [], np.arange(4 * count).reshape(-1, 4).tolist())
    mesh.materials.append(None)
    if kind == "smooth":
        mesh.polygons.foreach_set("use_smooth", [True] * count)
        if not node_cases.IS_4:
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set(np.repeat([(0.1 * x, 0.1 * y, 1) for x, y in slopes], 4, axis=0).tolist())
    if kind == "bare":
        return mesh

    for name, axes in (("first", [1, 0]), ("second", [0, 1])):
        uvs = points[..., axes] + 0.5 if kind == "square" else np.repeat(random.uniform(0, 1, (count, 2)), 4, axis=0)
        mesh.uv_layers.new(name=name).data.foreach_set("uv", uvs.ravel())
    mesh.uv_layers["second"].active_render = True
    for number in range(6):
        node_cases.set_attribute(mesh, f"x{number}", "FLOAT", "FACE", samples_of_inputs(random)[:, 0])
        node_cases.set_attribute(mesh, f"v{number}", "FLOAT_VECTOR", "FACE", samples_of_inputs(random))
    for name in ("unit", "Twin name", "twin name"):
        node_cases.set_attribute(mesh, name, "FLOAT_VECTOR", "FACE", random.uniform(0, 1, (count, 3)))
    for data_type, domain in value_cases.ATTRIBUTES:
        width = 4 if "COLOR" in data_type else {"FLOAT2": 2, "FLOAT_VECTOR": 3}.get(data_type, 1)
        values = random.uniform(
            0 if "COLOR" in data_type else -3, 1 if data_type == "BYTE_COLOR" else 3, (count, width)
        )
        values = values > 0 if data_type == "BOOLEAN" else values.astype(int) if "INT" in data_type else values
        if domain == "EDGE":
            values = values[[edge.vertices[0] // 4 for edge in mesh.edges]]
        elif domain != "FACE":
            values = np.repeat(values, 4, axis=0)
        node_cases.set_attribute(mesh, f"{data_type} {domain}", data_type, domain, values)
    mesh.color_attributes.render_color_index = mesh.color_attributes.find("FLOAT_COLOR CORNER")
    return mesh


def material_of(case, name):
    nodes = scenes.Nodes(bpy.data.materials.new(name))
    nodes.tree.nodes.remove(nodes.principled)
    if node_cases.IS_4:
        nodes.owner.cycles.emission_sampling = "NONE"
    else:
        nodes.owner.cycles.sample_as_light = False
    result = case.build(nodes)
    result.node.name = "Tested"
    if case.is_signed:
        result = nodes.add("VectorMath", {0: result, 1: (OFFSET,) * 3})
    return nodes.output(Surface=result)


def result_of(case, index, errors, got, wanted, warnings):
    worst = np.unravel_index(errors.argmax(), errors.shape)[:2]
    own = [text for text in warnings if re.search(f'"case {index}( on strands)?"', text)]
    return {
        "family": case.family,
        "name": case.name,
        "error": float(errors.max()),
        "tolerance": case.tolerance,
        "where": f"{np.mean(errors > case.tolerance):.0%} are off, and {got[worst]} should be {wanted[worst]}",
        "warnings": [text for text in own if not text.startswith("no shape has")],  # That one excuses no difference.
        "wanted_warning": '"Tested"' if case.warns is True else case.warns,
    }


def compare_tiles(cases, sheet):
    scenes.start().cycles.max_bounces = 0
    scenes.world((0, 0, 0))
    if sheet == "lit":
        scenes.lamp("SUN", (0, 0, 5), 3, (0.4, 0.6, 0), angle=0)
    other = place("Other", None, 0, 1)
    other.rotation_euler, other.scale = (0.3, 0.2, 1), (2, 3, 4)
    columns = math.ceil(len(cases) ** 0.5)
    look_down_on(columns, columns)
    meshes = {kind: tile_mesh(kind) for kind in {case.mesh for case in cases}}
    materials = [material_of(case, f"case {index}") for index, case in enumerate(cases)]
    for index, case in enumerate(cases):
        tile = place(f"tile {index}", meshes[case.mesh], index, columns)
        if case.mesh not in LEVEL_MESHES:
            tile.rotation_euler.z, tile.scale.z = math.pi / 2, 0.5
        tile.material_slots[0].link = "OBJECT"
        tile.material_slots[0].material = materials[index]

    size, samples = (columns * FACES * PIXELS,) * 2, 1 if sheet == "exact" else 64
    (cycles, _), (ours, warnings) = (render(engine, size, samples) for engine in ("CYCLES", "TWINRAY"))
    for index, case in enumerate(cases):
        tile = tuple(slice(start * FACES, (start + 1) * FACES) for start in divmod(index, columns))
        wanted, got = (
            np.maximum(image[1::PIXELS, 1::PIXELS][tile], 0) - OFFSET * case.is_signed for image in (cycles, ours)
        )
        errors = np.abs(got - wanted) / np.maximum(np.abs(wanted), 1)
        if case.is_signed:  # Cycles shows an infinity, such as 0 to the power of -1, as 0.
            errors[wanted == -OFFSET] = 0
        yield result_of(case, index, errors, got, wanted, warnings)


def tiles():
    """TWINRAY_CASES may hold a part of the family and name of the cases to run."""
    wanted = os.environ.get("TWINRAY_CASES", "")
    value_cases.add_all()
    texture_cases.add_all(FOLDER)
    shader_cases.add_all()
    cases = [case for case in node_cases.CASES if wanted in f"{case.family} {case.name}"]
    for sheet in ("exact", "smooth", "lit"):
        chosen = [case for case in cases if case.sheet == sheet]
        for start in range(0, len(chosen), 144):  # Blender takes longer over a new node the more materials there are.
            yield from compare_tiles(chosen[start : start + 144], sheet)


def worlds():
    scene = scenes.start()
    scene.camera.data.lens = 12
    for index, case in enumerate(texture_cases.world_cases()):
        nodes = scenes.Nodes(bpy.data.worlds.new(f"case {index}"))
        result = case.build(nodes)
        result.node.name = "Tested"
        scene.world = nodes.output(Surface=nodes.add("Background", {"Color": result}))
        scene.world.cycles.sampling_method = "NONE"
        (wanted, _), (got, warnings) = (render(engine, (24, 24), 64) for engine in ("CYCLES", "TWINRAY"))
        yield result_of(case, index, np.abs(got - wanted), got, wanted, warnings)


def strands():
    """Compares the means of 3x3 blocks of each object, under a sun and an even sky."""
    scenes.start()
    scenes.world((0.5, 0.5, 0.5))
    cases = strand_cases.all_cases()
    columns, side = math.ceil(len(cases) ** 0.5), 18
    look_down_on(columns, columns)
    scenes.lamp("SUN", (0, 0, 5), 1.5, (0.3, 0.5, 0), angle=0.5)
    other = scenes.shader("Emission", {"Color": (0, 1, 0)})
    for index, (case, make) in enumerate(cases):
        made = make(material_of(case, f"case {index}") if case.build else None, other)
        made.location = (index % columns + 0.5, index // columns + 0.5, 0)

    (cycles, _), (ours, warnings) = (render(engine, (columns * side,) * 2, 128) for engine in ("CYCLES", "TWINRAY"))
    for index, (case, _) in enumerate(cases):
        tile = tuple(slice(start * side, (start + 1) * side) for start in divmod(index, columns))
        wanted, got = (image[tile].reshape(3, side // 3, 3, side // 3, 3).mean(axis=(1, 3)) for image in (cycles, ours))
        assert case.warns or np.abs(wanted - 0.5).max() > 0.02, f"Cycles shows nothing of {case.name}"
        yield result_of(case, index, np.abs(got - wanted), got, wanted, warnings)


twinray.blender.register()
(FOLDER / f"{JOB}.json").write_text(json.dumps(list(globals()[JOB]()), indent=1))
