"""What the tests do inside Blender. The last two arguments are the name of a job, and the folder for its results."""

import json
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import bpy

sys.path.insert(0, str(Path(__file__).parent))
import scenes  # noqa: E402
import twinray.blender  # noqa: E402

JOB, FOLDER = sys.argv[-2], Path(sys.argv[-1])


def render(name, engine="TWINRAY", samples=128, size=(64, 48)):
    scene = bpy.context.scene
    scene.render.engine = engine
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.twinray.samples = scene.cycles.samples = samples
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.sample_clamp_indirect = scene.cycles.blur_glossy = 0  # Both take light out of caustics.
    bpy.context.view_layer.use_pass_z = True
    scene.render.image_settings.file_format = "OPEN_EXR_MULTILAYER"
    scene.render.image_settings.color_depth = "32"
    scene.render.filepath = str(FOLDER / name)
    bpy.ops.render.render(write_still=True)


def compare():
    for build in scenes.COMPARED:
        build()
        for engine in ("CYCLES", "TWINRAY"):
            render(f"{build.__name__}-{engine}", engine)


def passes():
    scenes.default_cube()
    bpy.data.objects["Cube"].pass_index = 7
    bpy.data.materials["Material"].pass_index = 3
    for each in twinray.blender.passes.PASSES:
        setattr(bpy.context.view_layer, each.switch, True)
    bpy.context.scene.world.mist_settings.start = 8
    for engine in ("CYCLES", "TWINRAY"):
        render(engine, engine, samples=16)
    settings = bpy.context.scene.render
    settings.use_border = settings.use_crop_to_border = True
    settings.border_min_x, settings.border_max_x, settings.border_min_y, settings.border_max_y = 0.25, 0.75, 0.5, 0.75
    render("border", samples=16)


def edits():
    """Records what each edit uploads."""
    scenes.textured_model_under_hdri()
    sync, renderer, uploads = twinray.blender.sync.SceneSync(), twinray.Renderer("cpu"), {}

    def update(name):
        depsgraph = bpy.context.evaluated_depsgraph_get()
        has_changed = sync.read(depsgraph)
        before = [node["shape"] for each in update.earlier for node in each["children"]]
        update.earlier = list(sync._description["prototypes"].values())
        now = [node["shape"] for each in update.earlier for node in each["children"]]
        uploads[name] = {"changed": has_changed, "new_meshes": sum(mesh not in before for mesh in now)}
        renderer.update(sync.scene_for(twinray.blender.camera.final_view(depsgraph, sync.warn), 1))

    update.earlier = []
    update("first")
    bpy.context.scene.camera.location.x += 1
    update("camera")
    bpy.data.objects["Sphere"].location.z += 1
    update("move")
    bpy.data.objects["Plane"].data.vertices[0].co.z += 1
    update("vertex")
    (FOLDER / "uploads.json").write_text(json.dumps(uploads))


def persistent_data():
    """Renders after each of many edits: with Persistent Data, and then, after the same edits, without."""
    for is_persistent in (True, False):
        scenes.textured_model_under_hdri()
        scene, ball, floor = bpy.context.scene, bpy.data.objects["Sphere"], bpy.data.objects["Plane"]
        scene.render.use_persistent_data = is_persistent
        # The order of a UV sphere's faces differs from one to the next.
        even = scenes.shape("ico_sphere", ball.data.materials[0], smooth=True, subdivisions=3)
        ball.data = even.data
        bpy.data.objects.remove(even)
        twin = scenes.shape("cube", location=(2, 0, 1), size=0.5)
        wave = ball.modifiers.new("wave", "WAVE")
        edits = [
            (scene.camera.location, "x", 1),
            (floor.data.vertices[0].co, "z", 1),
            (floor.data.uv_layers[0].data[0], "uv", (0.5, 0.5)),
            (wave, "height", 0.2),
            (scene, "frame_current", 12),
            (twin, "data", floor.data),
            (floor.data.vertices[1].co, "z", 0.5),
            (ball, "hide_render", True),
            (wave, "height", 0.6),
            (ball, "hide_render", False),
            (ball.data.polygons[200], "use_smooth", False),
        ]
        render(f"{is_persistent}-start", samples=1)
        for index, (owner, name, value) in enumerate(edits):
            setattr(owner, name, value)
            render(f"{is_persistent}-{index}", samples=1)


def rewritten_tile():
    scenes.start()

    def paint(color):
        tile = bpy.data.images.new("tile", 4, 4)
        tile.generated_color = (*color, 1)
        tile.filepath_raw = str(FOLDER / "wall.1001.png")
        tile.save()

    paint((1, 0, 0))
    image = bpy.data.images.load(str(FOLDER / "wall.1001.png"))
    image.source = "TILED"
    nodes = scenes.material()
    glow = nodes.add("Emission", {"Color": nodes.add("TexImage", image=image)})
    scenes.shape("cube", nodes.output(Surface=glow))
    render("before", samples=1)
    paint((0, 1, 0))
    image.reload()
    render("after", samples=1)


def animation():
    scenes.default_cube()
    cube, scene = bpy.data.objects["Cube"], bpy.context.scene
    cube.keyframe_insert("location", frame=1)
    cube.location.y = 2
    cube.keyframe_insert("location", frame=2)
    scene.frame_end = 2
    scenes.shape("cone", location=(2, 0, 0)).hide_render = True
    scenes.shape("uv_sphere", location=(0, -2, 0)).hide_viewport = True
    render("frame", samples=4)
    bpy.ops.render.render(animation=True)
    twinray.blender.free_memory()
    scene.frame_set(2)
    render("alone", samples=4)
    bpy.ops.export_scene.twinray(filepath=str(FOLDER / "scene.json"))


def unknown_node():
    scenes.start()
    nodes = scenes.material(name="Wall")
    nodes.set(nodes.principled, {"Base Color": nodes.add("TexMagic", name="Swirls")})
    lobes = {index: nodes.add("VolumeScatter", {"Anisotropy": g}) for index, g in enumerate((0.8, -0.5))}
    nodes.output(Volume=nodes.add("AddShader", lobes, name="Cloud"))
    scenes.shape("cube", nodes).visible_glossy = False
    bpy.context.view_layer.aovs.add().name = "nocs"
    bpy.context.scene.cycles.caustics_refractive = False
    for _ in range(2):
        render("image", samples=1)


def panels():
    scenes.default_cube()
    bpy.context.scene.render.engine = "TWINRAY"
    context = SimpleNamespace(engine="TWINRAY", material=bpy.data.materials["Material"], light=bpy.data.lights["Light"])
    assert bpy.types.TWINRAY_MATERIAL_PT_surface.poll(context) and bpy.types.TWINRAY_LIGHT_PT_light.poll(context)
    context.engine = "CYCLES"
    assert not bpy.types.TWINRAY_LIGHT_PT_light.poll(context)
    twinray.blender.unregister()
    assert not hasattr(bpy.types, "TWINRAY_LIGHT_PT_light")


def stereo():
    scenes.default_cube()
    bpy.context.scene.render.use_multiview = True
    bpy.context.scene.camera.data.stereo.interocular_distance = 0.5
    for engine in ("CYCLES", "TWINRAY"):
        render(engine, engine, samples=16)


def cancel():
    """The user presses Ctrl+C once the scene has been read, in a render that would take days."""
    scene_for = twinray.blender.sync.SceneSync.scene_for

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return scene_for(*arguments)

    twinray.blender.sync.SceneSync.scene_for = interrupted
    render("image", samples=2**24)


def volume():
    scenes.start()
    scenes.world((1, 1, 1))
    ball = scenes.shape("uv_sphere", location=(0.5, 0, 0.5))
    ball.hide_render = True
    bpy.ops.object.volume_add()
    cloud = bpy.context.object
    cloud.modifiers.new("fill", "MESH_TO_VOLUME").object = ball
    smoke = scenes.material()
    cloud.data.materials.append(smoke.output(Volume=smoke.add("VolumePrincipled", {"Color": (0, 0, 0)})))

    # A second cloud comes from a file, and is scaled. Cycles 3.4 goes wrong if the boxes of the two overlap.
    cloud.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.grids.save(str(FOLDER / "ball.vdb"))
    bpy.ops.object.volume_import(filepath=str(FOLDER / "ball.vdb"), location=(-4, -3.5, -2))
    bpy.context.object.scale = (1.5,) * 3
    bpy.context.object.data.materials.append(smoke.owner)
    for engine in ("CYCLES", "TWINRAY"):
        render(engine, engine, samples=32)


def viewport():
    """Runs in a window. It saves a screenshot, makes the cube red, and saves another."""
    bpy.context.preferences.view.show_splash = False
    scene = bpy.context.scene
    scene.render.engine = "TWINRAY"
    scene.twinray.viewport_samples = 4
    scene.view_settings.view_transform = "Standard"
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    area.spaces[0].shading.type = "RENDERED"
    area.spaces[0].overlay.show_overlays = area.spaces[0].show_gizmo = area.spaces[0].show_region_toolbar = False

    finished = []
    draw = twinray.blender.viewport.Viewport.draw

    def watched_draw(*arguments):
        status, is_finished = draw(*arguments)
        finished.append(is_finished)
        return status, is_finished

    def steps():
        for name in ("grey", "red"):
            while finished[-2:] != [True, True] or all(finished):
                area.tag_redraw()
                yield 0.2
            with bpy.context.temp_override(window=window, area=area):
                bpy.ops.screen.screenshot_area(filepath=str(FOLDER / f"{name}.png"))
            finished.clear()
            bpy.data.materials["Material"].node_tree.nodes["Principled BSDF"].inputs[0].default_value = (0.8, 0, 0, 1)
        bpy.ops.wm.quit_blender()

    twinray.blender.viewport.Viewport.draw = watched_draw
    remaining = steps()
    bpy.app.timers.register(lambda: next(remaining, None))


twinray.blender.register()
globals()[JOB]()
