"""Scenes that are built inside Blender, in any version that the engine supports."""

import math

import bpy
import numpy as np


def start():
    """Returns the factory's scene, with its camera and nothing else."""
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    for name in ("Cube", "Light"):
        bpy.data.objects.remove(bpy.data.objects[name])
    return bpy.context.scene


def look(position, target, lens=35):
    camera = bpy.context.scene.camera
    camera.location = position
    camera.rotation_euler = (camera.location - type(camera.location)(target)).to_track_quat("Z", "Y").to_euler()
    camera.data.lens = lens


class Nodes:
    def __init__(self, owner):
        owner.use_nodes = True
        self.owner = owner
        self.tree = owner.node_tree
        self.principled = next((node for node in self.tree.nodes if node.type == "BSDF_PRINCIPLED"), None)

    def add(self, kind, inputs=None, **properties):
        node = self.tree.nodes.new(f"ShaderNode{kind}")
        for name, value in properties.items():
            setattr(node, name, value)
        self.set(node, inputs or {})
        return node

    def set(self, node, inputs):
        for names, value in inputs.items():
            name = names if isinstance(names, int) else next(n for n in names.split("|") if n in node.inputs)
            if isinstance(value, bpy.types.Node):
                value = value.outputs[0]
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[name])
            else:
                is_color = node.inputs[name].type == "RGBA"
                node.inputs[name].default_value = (*value, 1) if is_color else value

    def output(self, **inputs):
        self.set(self.tree.get_output_node("CYCLES"), inputs)
        return self.owner


def material(inputs=None, name="material"):
    nodes = Nodes(bpy.data.materials.new(name))
    nodes.set(nodes.principled, inputs or {})
    return nodes


def shader(kind, inputs=None, **properties):
    nodes = material()
    return nodes.output(Surface=nodes.add(kind, inputs, **properties))


def shape(kind, surface=None, smooth=False, **arguments):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**arguments)
    made = bpy.context.object
    made.data.materials.append(getattr(surface, "owner", surface))
    made.data.polygons.foreach_set("use_smooth", [smooth] * len(made.data.polygons))
    return made


def lamp(kind, location, energy, rotation=(0, 0, 0), **properties):
    bpy.ops.object.light_add(type=kind, location=location, rotation=rotation)
    for name, value in {"energy": energy, **properties}.items():
        setattr(bpy.context.object.data, name, value)
    return bpy.context.object


def image(name, pixels, is_float=False):
    made = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0], float_buffer=is_float)
    made.pixels.foreach_set(np.dstack([pixels, np.ones(pixels.shape[:2])]).astype(np.float32).ravel())
    made.pack()
    return made


def world(color):
    nodes = Nodes(bpy.context.scene.world)
    nodes.set(nodes.tree.nodes["Background"], {"Color": color(nodes) if callable(color) else color})


def default_cube():
    bpy.ops.wm.read_homefile(use_factory_startup=True)


def textured_model_under_hdri():
    start()
    v, u = np.mgrid[0:1:64j, 0:1:128j]
    glow = 30 * np.exp(-((u - 0.7) ** 2 + (v - 0.75) ** 2) / 0.004)
    sky = image("sky", np.dstack([0.1 + u * 0.6 + glow, 0.1 + v * 0.5 + glow, 0.7 - u * 0.5 + glow]), is_float=True)
    turn = {"Rotation": (0, 0.2, 0.7)}
    world(lambda n: n.add("TexEnvironment", {0: n.add("Mapping", {0: n.add("TexCoord"), **turn})}, image=sky))

    nodes = material({"Roughness": 0.4})
    waves = 0.55 + 0.35 * np.sin(2 * np.pi * np.dstack([u, v, 4 * u]))
    mapped = nodes.add(
        "Mapping", {0: nodes.add("UVMap"), "Rotation": (0, 0, 0.4), "Scale": (2, 2, 1), 1: (0.1, 0.3, 0)}
    )
    color = nodes.add("TexImage", {0: mapped}, image=image("color", waves))
    slopes = image(
        "slopes", np.dstack([0.5 + 0.1 * np.sin(u * 20), 0.5 + 0.1 * np.sin(v * 12), 0.98 + 0 * u]), is_float=True
    )
    normal = nodes.add("NormalMap", {"Color": nodes.add("TexImage", image=slopes)})
    nodes.set(nodes.principled, {"Base Color": color, "Normal": normal})
    shape("monkey", nodes, smooth=True, location=(0, 0, 1)).modifiers.new("smooth", "SUBSURF").render_levels = 1
    shape("uv_sphere", material({"Metallic": 1, "Roughness": 0.25}), smooth=True, radius=0.6, location=(1.8, 0, 0.6))
    shape("plane", nodes, size=6)
    look((1.5, -5, 2.5), (0.4, 0, 0.7))


def room_with_area_lamps():
    start()
    world((0, 0, 0))
    room = shape("cube", shader("BsdfDiffuse", {"Color": (0.7, 0.7, 0.65)}), size=4, location=(0, 0, 2))
    room.data.materials.append(shader("BsdfDiffuse", {"Color": (0.6, 0.1, 0.1)}))
    room.data.polygons[0].material_index = 1
    shape("cube", material({"Base Color": (0.2, 0.4, 0.7)}), size=1, location=(0.6, 0.8, 0.5), rotation=(0, 0, 0.5))
    shape("uv_sphere", shader("BsdfGlass", {"Roughness": 0}), smooth=True, radius=0.3, location=(-0.8, 0.8, 0.31))
    lamp("AREA", (0, 0.5, 3.9), 40, shape="RECTANGLE", size=2, size_y=0.5, color=(1, 0.9, 0.7))
    lamp("AREA", (1.8, -1, 1.5), 15, rotation=(0, math.pi / 2, 0), shape="DISK", size=0.8, color=(0.6, 0.7, 1))
    look((0, -1.9, 1.8), (0, 0, 1.5), lens=18)


def glass():
    start()
    world((0.5, 0.6, 0.8))
    shape("plane", material({"Base Color": (0.6, 0.5, 0.3), "Roughness": 0.8}), size=10)
    clear = material({"Transmission Weight|Transmission": 1, "Roughness": 0, "Base Color": (0.7, 1, 0.8), "IOR": 1.45})
    shape("uv_sphere", clear, smooth=True, radius=0.8, location=(-1.2, 0, 0.81))
    frosted = shader("BsdfGlass", {"Color": (1, 0.8, 0.7), "Roughness": 0.2, "IOR": 1.5}, distribution="GGX")
    shape("cube", frosted, size=1.3, location=(1, 0, 0.66), rotation=(0, 0, 0.4))
    lamp("AREA", (0, 1, 4), 100, size=4)
    look((0, -5, 2.2), (0, 0, 0.6))


def instances():
    scene = start()
    shape("plane", material(), size=14)
    ball = shape("ico_sphere", material({"Base Color": (0.8, 0.2, 0.1)}), radius=0.25, subdivisions=1)
    ball.parent = shape("grid", x_subdivisions=6, y_subdivisions=6, size=5, location=(0, 0, 0.25))
    ball.parent.instance_type = "VERTS"
    ball.parent.show_instancer_for_render = False

    collection = bpy.data.collections.new("cones")
    cone = shape("cone", material({"Base Color": (0.1, 0.6, 0.2)}), radius1=0.5, depth=1, location=(0, 0, 1))
    cone.users_collection[0].objects.unlink(cone)
    collection.objects.link(cone)
    for index, x in enumerate((-2, 0, 2)):
        copy = bpy.data.objects.new(f"copy {index}", None)
        copy.instance_type, copy.instance_collection = "COLLECTION", collection
        copy.location, copy.scale = (x, 1, 0), (1 - 2 * (index == 1), 1, 1 + index / 3)
        scene.collection.objects.link(copy)
    bpy.ops.object.text_add(location=(-2, 3, 1), rotation=(math.pi / 2, 0, 0), radius=2)
    lamp("SUN", (0, 0, 5), 2, rotation=(0.6, 0.3, 0), angle=0.1)
    lamp("SPOT", (-2, -1, 3), 150, spot_size=1.2, spot_blend=0.4, shadow_soft_size=0.05)
    look((0, -7, 5), (0, 0, 0.5))


def procedural_nodes():
    start()
    world(lambda n: n.add("TexGradient", {0: n.add("Mapping", {0: n.add("TexCoord"), 1: (0.7, 0, 0), 3: (0.4, 1, 1)})}))
    floor = material()
    squares = floor.add("TexChecker", {"Color1": (0.8, 0.7, 0.2), "Color2": (0.1, 0.1, 0.4), "Scale": 5})
    floor.output(Surface=floor.add("BsdfDiffuse", {"Color": squares}))
    shape("plane", floor, size=9)

    marble = material()
    noise = marble.add(
        "TexNoise", {0: marble.add("TexCoord").outputs["Object"], "Scale": 1.5, "Detail": 2.5, "Distortion": 0.6}
    )
    ramp = marble.add("ValToRGB", {0: noise})
    for stop, position, color in zip(
        ramp.color_ramp.elements, (0.4, 0.6), ((0.7, 0.05, 0, 1), (0.1, 0.7, 0.8, 1)), strict=True
    ):
        stop.position, stop.color = position, color
    bump = marble.add("Bump", {"Height": marble.add("TexNoise"), "Distance": 0.05})
    marble.set(marble.principled, {"Base Color": ramp, "Normal": bump})
    shape("uv_sphere", marble, smooth=True, location=(-1.4, 0, 1))

    cells = material()
    group = bpy.data.node_groups.new("brighten", "ShaderNodeTree")
    if hasattr(group, "interface"):
        for side in ("INPUT", "OUTPUT"):
            group.interface.new_socket("Color", in_out=side, socket_type="NodeSocketColor")
    else:
        for sockets in (group.inputs, group.outputs):
            sockets.new("NodeSocketColor", "Color")
    gamma = group.nodes.new("ShaderNodeGamma")
    gamma.inputs[1].default_value = 0.7
    group.links.new(group.nodes.new("NodeGroupInput").outputs[0], gamma.inputs[0])
    group.links.new(gamma.outputs[0], group.nodes.new("NodeGroupOutput").inputs[0])
    waves = cells.add("Math", {0: cells.add("TexWave", {"Scale": 0.7, "Distortion": 2}), 1: 0.6}, operation="MULTIPLY")
    tinted = cells.add(
        "MixRGB", {0: waves, 1: cells.add("TexVoronoi", {"Scale": 2}).outputs["Color"], 2: (1, 0.3, 0.1)}
    )
    matte = cells.add("BsdfDiffuse", {"Color": cells.add("Group", {0: tinted}, node_tree=group)})
    glow = cells.add("Emission", {"Color": cells.add("Attribute", attribute_name="paint").outputs["Color"]})
    box = shape(
        "cube", cells.output(Surface=cells.add("MixShader", {0: 0.25, 1: matte, 2: glow})), location=(1.3, 0, 1)
    )
    box.data.color_attributes.new("paint", "FLOAT_COLOR", "POINT").data.foreach_set("color", np.linspace(0, 1, 32))
    lamp("POINT", (0, -3, 4), 300, shadow_soft_size=0.2)
    look((0.5, -6, 3), (0, 0, 0.8))


def lenses_and_compositing():
    scene = start()
    world((0.8, 0.8, 0.8))
    shape("plane", size=20).is_shadow_catcher = True
    shape("cube", material({"Base Color": (0.8, 0.5, 0.3), "Alpha": 0.7}), location=(0, 0, 1.01))
    shape("cone", location=(2, -1, 1.01)).is_holdout = True
    scene.render.film_transparent = True
    scene.render.pixel_aspect_x = 1.25
    look((4, -6, 4), (0, 0, 1))
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.camera.data.shift_x = "ORTHO", 7, 0.1


def smoke_and_hair():
    start()
    world((0.6, 0.6, 0.6))
    shape("plane", shader("BsdfDiffuse"), size=12)
    smoke = material()
    smoke.tree.nodes.remove(smoke.principled)
    shape(
        "cube", smoke.output(Volume=smoke.add("VolumeAbsorption", {"Color": (0.9, 0.5, 0.2)})), location=(-1.5, 0, 1.1)
    )
    head = shape("uv_sphere", shader("BsdfDiffuse", {"Color": (0.1, 0.3, 0.6)}), radius=0.5, location=(1.5, 0, 1.2))
    settings = head.modifiers.new("hair", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.hair_length, settings.radius_scale = "HAIR", 200, 0.6, 0.04
    look((0, -6, 2.5), (0, 0, 1))


def saturation_and_powers():
    start()
    for x, exponent in ((-2, None), (0, 2), (2, 3)):
        nodes = material()
        if exponent is None:
            squares = nodes.add("TexChecker", {"Color1": (0.6, 0.4, 0.4), "Color2": (0.4, 0.4, 0.6), "Scale": 2})
            color = nodes.add("HueSaturation", {"Color": squares, "Saturation": 2})
        else:
            signed = nodes.add("Math", {0: nodes.add("TexGradient"), 1: 0.8}, operation="SUBTRACT")
            color = nodes.add("Math", {0: nodes.add("Math", {0: signed, 1: exponent}, operation="POWER"), 1: 0.6})
        shape("plane", nodes.output(Surface=nodes.add("Emission", {"Color": color})), location=(x, 0, 0))
    look((0, -0.1, 6), (0, 0, 0))


def fog():
    start()
    world((0.05, 0.05, 0.05))
    shape("plane", shader("BsdfDiffuse"), size=12)
    mist = material()
    mist.tree.nodes.remove(mist.principled)
    shape("cube", mist.output(Volume=mist.add("VolumeScatter", {"Density": 0.5})), size=4, location=(0, 0, 2.01))
    lamp("SUN", (0, 0, 6), 3, rotation=(0.6, 0.4, 0))
    look((0, -9, 3), (0, 0, 1.5))


def large_lamps():
    """Their radii reach into the floor and the fog."""
    fog()
    bpy.data.objects.remove(bpy.context.object)
    for kind, place in (("POINT", (1, 0, 1.5)), ("SPOT", (-3, -1, 1.5))):
        made = lamp(kind, place, 200, shadow_soft_size=2)
        made.visible_camera = False
        if hasattr(made.data, "use_soft_falloff"):
            made.data.use_soft_falloff = True


def overlapping_fog():
    start()
    world((1, 1, 1))
    for color, place in (((1, 0.3, 0.3), (0, 0, 0)), ((0.3, 0.3, 1), (0.8, 0.8, 0.6))):
        mist = material()
        mist.tree.nodes.remove(mist.principled)
        mist.output(Volume=mist.add("VolumeScatter", {"Color": color, "Density": 0.5}))
        shape("cube", mist, size=3, location=place)
    look((0, -6, 2), (0, 0, 0))


def world_fog():
    default_cube()
    lamp("SUN", (0, 0, 6), 3, rotation=(0.6, 0.4, 0))
    sky = Nodes(bpy.context.scene.world)
    sky.output(Volume=sky.add("VolumeAbsorption", {"Color": (0.2, 0.2, 0.2), "Density": 0.02}))


def smoke_in_world_fog():
    start()
    lamp("AREA", (0, 0, 8), 2000, size=12).visible_camera = False
    shape("plane", shader("BsdfDiffuse"), size=30, location=(0, 0, -1.01))
    sky = Nodes(bpy.context.scene.world)
    sky.output(Volume=sky.add("VolumeScatter", {"Density": 0.1}))
    smoke = material()
    smoke.tree.nodes.remove(smoke.principled)
    shape("cube", smoke.output(Volume=smoke.add("VolumeScatter", {"Density": 0.1})), size=4, location=(0, 0, 1.1))


def window_in_world_fog():
    world_fog()
    window = shape("plane", shader("BsdfGlass", {"Roughness": 0, "IOR": 1.001}), location=(0, 0, -1))
    window.parent = bpy.context.scene.camera


def glass_sheets_and_a_bulb():
    """Light crosses each of them only once."""
    start()
    world((1, 1, 1))
    clear = material({"Transmission Weight|Transmission": 1, "Roughness": 0, "Base Color": (1, 1, 1), "IOR": 1.5})
    shape("plane", clear, size=3, location=(-1.5, 1.5, 0))
    shape("plane", shader("BsdfGlass", {"Roughness": 0}), size=3, location=(1.5, 1.5, 0), rotation=(math.pi, 0, 0))
    shape("plane", shader("BsdfGlass", {"Roughness": 0.2}, distribution="GGX"), size=3, location=(-1.5, -1.5, 0))
    shape("uv_sphere", shader("BsdfGlass", {"Roughness": 0}), smooth=True, location=(1.5, -1.5, 0))
    shape("uv_sphere", shader("Emission", {"Strength": 4}), radius=0.6, location=(1.5, -1.5, 0))
    look((0, -0.1, 8), (0, 0, 0))


def lamps_in_view():
    start()
    lamp("SUN", (0, 0, 0), 0.01, rotation=(math.pi, 0.15, 0), angle=0.2).visible_camera = True
    lamp("SUN", (0, 0, 0), 0.01, rotation=(math.pi, -0.15, 0), angle=0.2)
    lamp("AREA", (-2, 1.5, 0), 10, rotation=(math.pi, 0, 0), size=1).visible_camera = True
    lamp("AREA", (2, -1.5, 0), 10, rotation=(math.pi, 0, 0), size=1)
    look((0, -0.1, 8), (0, 0, 0))


def tinted_transparency():
    start().cycles.max_bounces = 1
    world((1, 1, 1))
    shape("plane", shader("BsdfDiffuse"), size=12)
    shape("cube", shader("BsdfTransparent", {"Color": (0.9, 1, 0.9)}), size=4, location=(0, 0, 2.01))
    look((0, -9, 3), (0, 0, 1.5))


COMPARED = (
    default_cube,
    textured_model_under_hdri,
    room_with_area_lamps,
    glass,
    instances,
    procedural_nodes,
    lenses_and_compositing,
    smoke_and_hair,
    saturation_and_powers,
    fog,
    large_lamps,
    overlapping_fog,
    world_fog,
    smoke_in_world_fog,
    window_in_world_fog,
    glass_sheets_and_a_bulb,
    lamps_in_view,
    tinted_transparency,
)
