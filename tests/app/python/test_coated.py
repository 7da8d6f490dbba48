"""pbrt's coated materials, against a reference for its BSDF and for the way that its integrators find the light."""

import numpy as np
import pytest
import twinray
from pbrt_layers import Face, Layers, Paint, dot, mis, unit, upward

SIDE = 4
ETA, K = np.array([0.2, 0.9, 1.1]), np.array([3.9, 2.4, 2.2])  # Copper.
PAINT = np.array([0.9, 0.4, 0.05])
TO_LIGHT = unit(np.array([0.6, 0.5, 0.6]))


class Sky:
    """An environment map whose radiance depends on the cosine to TO_LIGHT. pbrt samples what lies above its mean."""

    cosines = (np.arange(20000) + 0.5) / 10000 - 1

    def __init__(self, profile):
        self.profile = profile
        self.mean = profile(self.cosines).mean()
        self.excess = np.maximum(profile(self.cosines) - self.mean, 0)

    def radiance(self, directions):
        return self.profile(dot(directions, TO_LIGHT))

    def pdf(self, directions):
        return np.maximum(self.radiance(directions) - self.mean, 0) / (4 * np.pi * self.excess.mean())

    def sample(self, count, random):
        cosine = random.choice(self.cosines, size=(count, 1), p=self.excess / self.excess.sum())
        aside = unit(np.cross(TO_LIGHT, random.normal(size=(count, 3))))
        return TO_LIGHT * cosine + aside * np.sqrt(1 - cosine**2)

    def parts(self):
        polar, around = np.meshgrid(*((np.arange(count) + 0.5) * np.pi / 128 for count in (128, 256)), indexing="ij")
        directions = np.dstack([-np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)])
        image = np.repeat(self.radiance(directions), 3, axis=2).astype(np.float32)
        return "", {"environment": {"image": twinray.Texture(image)}}


class Lamp(Sky):
    """A distant sphere of radiance 1, with this angular radius in degrees."""

    def __init__(self, angle):
        super().__init__(lambda cosine: 1.0 * (cosine > np.cos(np.radians(angle))))
        self.radius = 1000 * np.sin(np.radians(angle))

    def parts(self):
        x, y, z = 1000 * TO_LIGHT
        return f'Translate {x} {y} {z} AreaLightSource "diffuse" Shape "sphere" "float radius" {self.radius}', {}


SOFT_SKY = Sky(lambda cosine: 0.1 + 4 * np.exp(8 * (cosine - 1)))
LIGHTS = {"soft sky": SOFT_SKY, "overcast": Sky(lambda cosine: 1 + cosine / 2), "bulb": Lamp(10), "softbox": Lamp(45)}


def ball_frames(rays_across):
    """The shading frames on a unit ball, as an orthographic camera on +Z sees the square inside its outline."""
    y, x = (np.mgrid[1 : -1 : rays_across * 1j, -1 : 1 : rays_across * 1j] * 0.7 * (1 - 1 / rays_across)).reshape(2, -1)
    normal = np.stack([x, y, np.sqrt(1 - x * x - y * y)], axis=1)
    tangent = unit(np.cross([0, 1, 0], normal))  # The ball's poles are on Y.
    return np.stack([tangent, np.cross(normal, tangent), normal], axis=1)


def sampled_ball(layers):
    """The ball under the soft sky, by Sample_f() alone, which conserves energy."""
    frames = ball_frames(800).reshape(80, -1, 3, 3)  # In parts that fit the processor's cache.
    image = np.zeros(frames.shape[:3])
    for frame, colors in zip(frames, image, strict=True):
        for rays, direction, weight, _ in layers.sample(frame[:, :, 2]):
            colors[rays] += weight * SOFT_SKY.radiance(np.einsum("ni,nij->nj", direction, frame[rays]))
    return image.reshape(SIDE, 800 // SIDE, SIDE, -1, 3).mean(axis=(1, 3))


def color_in_pbrt(layers, light):
    """The ball's mean colour in pbrt's default integrator, `volpath`, whose MIS has the balance heuristic."""
    frame = ball_frames(250)
    to_viewer = frame[:, :, 2]
    world = light.sample(len(frame), layers.random)
    to_light = np.einsum("nij,nj->ni", frame, world)
    share = mis(light.pdf(world), layers.pdf(to_viewer, upward(to_light)), power=1) * (to_light[:, 2:] > 0)
    colors = layers.evaluate(to_viewer, upward(to_light)) * share * light.radiance(world) / light.pdf(world)

    for rays, direction, weight, is_specular in layers.sample(to_viewer):
        world = np.einsum("ni,nij->nj", direction, frame[rays])
        pdf = light.pdf(world)
        share = np.ones_like(pdf)
        shared = ((pdf > 0) & ~is_specular)[:, 0]
        share[shared] = mis(layers.pdf(to_viewer[rays][shared], upward(direction[shared])), pdf[shared], power=1)
        colors[rays] += weight * light.radiance(world) * share
    return colors.mean(axis=0)


def ball_scene(path, material, light, **settings):
    lamp, edits = light.parts()
    path.write_text(f"""WorldBegin AttributeBegin Material "diffuse" "rgb reflectance" [0 0 0] {lamp} AttributeEnd
        MakeNamedMaterial "paint" "string type" {material} "bool remaproughness" false NamedMaterial "paint"
        Rotate 90 1 0 0 Shape "sphere" """)
    scene = twinray.Scene.load(path)
    assert not scene.warnings
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "up": [0, 1, 0], "projection": "orthographic", "size": 1.4}
    render = {"width": SIDE, "height": SIDE, "spp": 16384, "filter": "box"} | settings
    scene.edit({"camera": camera | {"mirrored": False}, "render": render} | edits)
    return scene


def coated_conductor(coat, metal, ior=1.5, thickness=0.01, albedo=0):
    """The material's type and parameters, and its reference."""
    along, across = np.broadcast_to(coat, 2)
    statement = f""""coatedconductor" "rgb conductor.eta" {ETA} "rgb conductor.k" {K} "float interface.eta" {ior}
        "float conductor.roughness" {metal} "float interface.uroughness" {along} "float interface.vroughness" {across}
        "float thickness" {thickness} "rgb albedo" [{albedo} {albedo} {albedo}] "float g" 0.5"""
    return statement, Layers(Face(metal, (ETA + 1j * K) / ior), coat, ior, thickness, albedo)


def coated_diffuse(coat, ior=1.5, thickness=0.01, albedo=0, max_depth=10):
    paint = PAINT.clip(0.4) if albedo else PAINT  # Over a dark base, the reference for a milky coat is too noisy.
    statement = f""""coateddiffuse" "rgb reflectance" {paint} "float roughness" {coat} "float eta" {ior}
        "float thickness" {thickness} "rgb albedo" [{albedo} {albedo} {albedo}] "float g" 0.5
        "integer maxdepth" {max_depth}"""
    return statement, Layers(Paint(paint), coat, ior, thickness, albedo, max_depth)


def conductor_by_reflectance():
    metal = Face(0.1, (1 + 2j * np.sqrt(PAINT / (1 - PAINT))) / 1.5)
    return f'"coatedconductor" "rgb reflectance" {PAINT} "float conductor.roughness" 0.1', Layers(metal)


@pytest.mark.parametrize(
    ("make", "arguments"),
    [
        *[(coated_conductor, each) for each in [(0, 0), (0, 0.1), (0, 0.3, 2), (0.1, 0.2, 1.3), (0.3, 0)]],
        *[
            (coated_conductor, (coat, 0, 1.5, 0.1, milk))
            for coat, milk in [(0, 0.8), ((0.3, 0.03), 0), ((0.03, 0.3), 0.8)]
        ],
        (conductor_by_reflectance, ()),
        *[(coated_diffuse, each) for each in [(0,), (0.15,), (0.7,), (0, 1.5, 0.1), (0.1, 1.5, 0.2, 0.9)]],
    ],
)
def test_without_its_estimator_a_coat_is_the_walk_that_pbrt_samples(renderer, tmp_path, make, arguments):
    material, layers = make(*arguments)
    scene = ball_scene(tmp_path / "ball.pbrt", material, SOFT_SKY, spp=65536)
    scene.update_material("paint", {"pbrt_estimator": False})
    renderer.render(scene)
    np.testing.assert_allclose(renderer.read(), sampled_ball(layers), rtol=0.03)


@pytest.mark.parametrize(
    ("make", "arguments", "light"),
    [
        (coated_diffuse, (0, 1.5, 0.01, 0, 3), "soft sky"),
        (coated_diffuse, (0.2, 1.5, 0.5, 0.9, 3), "bulb"),
        (coated_diffuse, (0.7,), "soft sky"),
        *[(coated_diffuse, (0.3, 2), light) for light in ["overcast", "bulb", "softbox"]],
        (coated_diffuse, (0.3, 1.5, 0.2, 0.9), "bulb"),
        (coated_conductor, (0.3, 0.3), "bulb"),
        (coated_conductor, (0.3, 0.3, 1.5, 0.3, 0.8), "bulb"),
        (coated_conductor, (0, 0, 1.5, 0.3, 0.8), "soft sky"),
    ],
)
def test_a_coat_is_as_bright_as_in_pbrts_images(renderer, tmp_path, make, arguments, light):
    material, layers = make(*arguments)
    expected = color_in_pbrt(layers, LIGHTS[light])
    for guiding in ["off", "on"]:
        renderer.render(ball_scene(tmp_path / "ball.pbrt", material, LIGHTS[light], guiding=guiding))
        np.testing.assert_allclose(renderer.read().mean(axis=(0, 1)), expected, rtol=0.03)


def lit_sheet(renderer, material, light, **settings):
    description = {
        "camera": {"position": [0, 5, 3], "look_at": [0, 0, 0], "fov": 1},
        "render": {"width": 16, "height": 16, "spp": 512} | settings,
        "environment": {"color": 0},
        "materials": {"paint": material, "glow": {"color": 0, "emission": 1}},
        "nodes": [{"shape": {"type": "quad", "size": 4}, "material": "paint"}, light],
    }
    renderer.render(twinray.Scene(description))
    return renderer.read()


@pytest.mark.parametrize("radius", [170, 500])
def test_path_guiding_does_not_change_what_pbrts_estimator_adds(renderer, radius):
    paint = {"type": "plastic", "color": 0.7, "roughness": 0.84, "ior": 2, "pbrt_estimator": True}
    lamp = {"shape": {"type": "sphere", "radius": radius}, "material": "glow", "translate": [100, 940, -320]}
    unguided, guided = (lit_sheet(renderer, paint, lamp, guiding=each).mean() for each in ["off", "on"])
    assert guided == pytest.approx(unguided, rel=0.01)


def test_pbrts_estimator_adds_little_noise_to_a_milky_and_nearly_smooth_coat(renderer):
    paint = {"type": "conductor", "coat_ior": 1.5, "coat_roughness": 0.1, "coat_depth": 0.3, "coat_albedo": 0.8}
    sun = {"light": {"type": "sun", "direction": [1, -1, 0], "angle": 0}}
    plain, biased = (lit_sheet(renderer, paint | {"pbrt_estimator": each}, sun).std() for each in [False, True])
    assert biased < 3 * plain


def test_parallel_rays_and_a_sharp_sun_do_not_repeat_one_walk(renderer):
    def sheet(**lens):
        description = {
            "camera": {"position": [0, 500, 150], "look_at": [0, 0, 0]} | lens,
            "render": {"width": 8, "height": 8, "spp": 4096, "max_bounces": 1},
            "materials": {"paint": {"type": "conductor", "roughness": 0.5, "coat_ior": 1.5, "coat_roughness": 0.5}},
            "nodes": [
                {"shape": {"type": "quad", "size": 9}, "material": "paint"},
                {"light": {"type": "sun", "direction": [0, -1, 0.5], "angle": 0}},
            ],
        }
        renderer.render(twinray.Scene(description))
        return renderer.read().mean()

    assert sheet(projection="orthographic", size=1) == pytest.approx(sheet(fov=0.1), rel=0.03)


def test_a_nearly_smooth_coat_leaves_little_noise_in_a_furnace(renderer):
    description = {
        "camera": {"position": [0, 0, 5], "look_at": [0, 0, 0], "fov": 15},
        "render": {"width": 16, "height": 16, "spp": 64},
        "environment": {"color": 1},
        "materials": {"paint": {"type": "conductor", "coat_ior": 1.5, "coat_roughness": 0.1}},
        "nodes": [{"shape": {"type": "sphere"}, "material": "paint"}],
    }
    renderer.render(twinray.Scene(description))
    assert renderer.read().mean() == pytest.approx(1, abs=0.02) and renderer.read().std() < 0.05


@pytest.mark.parametrize("base_bounces", [1, 5])
def test_a_milky_coat_is_alike_over_a_smooth_and_a_nearly_smooth_metal(renderer, base_bounces):
    def sheet(roughness):
        coat = {"coat_ior": 1.5, "coat_depth": 0.5, "coat_albedo": 1, "base_bounces": base_bounces}
        description = {
            "camera": {"position": [0, 5, 0.1], "look_at": [0, 0, 0], "fov": 1},
            "render": {"width": 8, "height": 8, "spp": 1024},
            "environment": {"color": 0},
            "materials": {"paint": {"type": "conductor", "color": 0.9, "roughness": roughness} | coat},
            "nodes": [
                {"shape": {"type": "quad", "size": 9}, "material": "paint"},
                {"light": {"type": "sun", "direction": [1, -1, 0], "angle": 0}},
            ],
        }
        renderer.render(twinray.Scene(description))
        return renderer.read()

    smooth, nearly = sheet(0), sheet(0.04)
    assert nearly.mean() == pytest.approx(smooth.mean(), rel=0.02) and nearly.max() < 1.5 * smooth.mean()
