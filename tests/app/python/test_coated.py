"""pbrt's coated materials, against the random walk that defines them in Physically Based Rendering, 4th edition."""

import numpy as np
import pytest
import twinray

SIDE = 4
THICKNESS, MAX_DEPTH = 0.01, 10  # pbrt's defaults.
COPPER = {"eta": np.array([0.2, 0.9, 1.1]), "k": np.array([3.9, 2.4, 2.2])}
PAINT = np.array([0.9, 0.4, 0.05])
UP = np.array([0.0, 0.0, 1.0])


def dot(a, b):
    return np.sum(a * b, axis=-1, keepdims=True)


def unit(vectors):
    return vectors / np.sqrt(dot(vectors, vectors))


def fresnel(cosine, index):
    root = np.sqrt(index**2 - 1 + cosine**2 + 0j)
    return sum(abs((term - root) / (term + root)) ** 2 for term in (cosine, index**2 * cosine)) / 2


def visible_normals(outward, alpha, random):
    stretch = np.append(np.broadcast_to(alpha, 2), 1)
    view = unit(outward * stretch)
    height = 1 - random.random(len(view)) * (1 + view[:, 2])
    on_circle = np.sqrt(1 - height**2) * np.exp(2j * np.pi * random.random(len(view)))
    return unit((view + np.stack([on_circle.real, on_circle.imag, height], axis=1)) * stretch)


def unshadowed(outward, onward, alpha):
    """G / G1, for pbrt's height-correlated masking."""
    slopes = (each[:, :2] * alpha / each[:, 2:] for each in (outward, onward))
    first, second = (np.sqrt(1 + dot(slope, slope)) for slope in slopes)
    return (first + 1) / (first + second)


def meet_coat(outward, index, alpha, random):
    """The reflected and the refracted direction, each with its weight. +Z is on the side that the light comes from."""
    normals = visible_normals(outward, alpha, random)
    cosine = dot(normals, outward)
    share = fresnel(cosine, index)
    reflected = 2 * cosine * normals - outward
    refracted = unit(normals * (cosine - np.sqrt(np.abs(index**2 - 1 + cosine**2))) - outward)
    return (
        (reflected, share * unshadowed(outward, reflected, alpha) * (reflected[:, 2:] > 0)),
        (refracted, (1 - share) * unshadowed(outward, refracted, alpha) * (refracted[:, 2:] < 0)),
    )


def meet_base(outward, base, ior, random):
    if "reflectance" in base:
        return unit(unit(random.normal(size=outward.shape)) + UP), base["reflectance"]
    normals = visible_normals(outward, base["alpha"], random)
    cosine = dot(normals, outward)
    onward = 2 * cosine * normals - outward
    weight = fresnel(cosine, (base["eta"] + 1j * base["k"]) / ior) * unshadowed(outward, onward, base["alpha"])
    return onward, weight * (onward[:, 2:] > 0)


def upward(directions):
    return np.concatenate([directions[:, :2], np.abs(directions[:, 2:])], axis=1)


def deflected(directions, g, random):
    """Samples the phase function of Henyey and Greenstein. `g` is not 0."""
    cosine = (1 + g * g - ((1 - g * g) / (1 + g - 2 * g * random.random((len(directions), 1)))) ** 2) / (2 * g)
    aside = unit(np.cross(directions, random.normal(size=directions.shape)))
    return directions * cosine + aside * np.sqrt(np.maximum(1 - cosine**2, 0))


def walk(to_viewer, base, alpha, ior, random, thickness=THICKNESS, albedo=0, g=0.5):
    """Yields the indices, directions and weights of the rays that leave, after each number of events under the coat."""
    leaving, (direction, weight) = meet_coat(to_viewer, ior, alpha, random)
    yield slice(None), *leaving
    weight, height = weight * np.ones(3), np.full(len(direction), float(thickness))
    for _ in range(MAX_DEPTH):
        if albedo:
            height = np.clip(height + random.exponential(size=height.shape) * direction[:, 2], 0, thickness)
        else:
            weight *= np.exp(-thickness / np.abs(direction[:, 2:]))
            height = np.where(direction[:, 2] > 0, thickness, 0)
        top, bottom = height == thickness, height == 0
        within = ~top & ~bottom
        (down, kept), (refracted, passed) = meet_coat(upward(-direction[top]), 1 / ior, alpha, random)
        yield top, upward(refracted), weight[top] * passed
        for rays, (onward, factor) in [
            (top, (down * [1, 1, -1], kept)),
            (bottom, meet_base(upward(-direction[bottom]), base, ior, random)),
            (within, (deflected(direction[within], g, random), albedo)),
        ]:
            direction[rays] = onward
            weight[rays] *= factor


def sky(directions):
    """A dim sky with one soft, bright lamp."""
    return 0.1 + 4 * np.exp(8 * (dot(directions, unit(np.array([0.6, 0.5, 0.6]))) - 1))


def reference_ball(base, alpha, ior, **slab):
    """A unit ball, as an orthographic camera on +Z sees the square inside its outline."""
    random = np.random.default_rng(1)
    y, x = (np.mgrid[1:-1:800j, -1:1:800j] * 0.7).reshape(2, -1)
    normal = np.stack([x, y, np.sqrt(1 - x * x - y * y)], axis=1)
    tangent = unit(np.cross([0, 1, 0], normal))  # The ball's poles are on Y.
    frame = np.stack([tangent, np.cross(normal, tangent), normal], axis=1)
    image = np.zeros_like(normal)
    for rays, direction, weight in walk(frame[:, :, 2], base, np.maximum(alpha, 1e-6), ior, random, **slab):
        image[rays] += weight * sky(np.einsum("ni,nij->nj", direction, frame[rays]))
    return image.reshape(SIDE, 800 // SIDE, SIDE, -1, 3).mean(axis=(1, 3))


def rendered_ball(renderer, path, material):
    path.write_text(
        f'Integrator "path" WorldBegin {material} "bool remaproughness" false Rotate 90 1 0 0 Shape "sphere"'
    )
    scene = twinray.Scene.load(path)
    assert not scene.warnings
    polar, around = np.meshgrid(*((np.arange(count) + 0.5) * np.pi / 128 for count in (128, 256)), indexing="ij")
    directions = np.dstack([-np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)])
    camera = {"position": [0, 0, 5], "look_at": [0, 0, 0], "up": [0, 1, 0], "projection": "orthographic", "size": 1.4}
    scene.edit(
        {
            "camera": camera | {"mirrored": False},
            "render": {"width": SIDE, "height": SIDE, "spp": 65536, "filter": "box"},
            "environment": {"image": twinray.Texture(np.repeat(sky(directions), 3, axis=2).astype(np.float32))},
        }
    )
    renderer.render(scene)
    return renderer.read()


@pytest.mark.parametrize(
    ("coat", "metal", "ior"), [(0, 0, 1.5), (0, 0.1, 1.5), (0, 0.3, 2), (0.1, 0.2, 1.3), (0.3, 0, 1.5)]
)
def test_a_coated_conductor_is_that_of_pbrt(renderer, tmp_path, coat, metal, ior):
    material = f"""Material "coatedconductor" "rgb conductor.eta" {COPPER["eta"]} "rgb conductor.k" {COPPER["k"]}
        "float conductor.roughness" {metal} "float interface.roughness" {coat} "float interface.eta" {ior}"""
    reference = reference_ball(COPPER | {"alpha": max(metal, 1e-6)}, coat, ior)
    np.testing.assert_allclose(rendered_ball(renderer, tmp_path / "ball.pbrt", material), reference, rtol=0.03)


def test_its_reflectance_is_that_of_the_bare_metal(renderer, tmp_path):
    material = f'Material "coatedconductor" "rgb reflectance" {PAINT} "float conductor.roughness" 0.1'
    reference = reference_ball({"eta": 1, "k": 2 * np.sqrt(PAINT / (1 - PAINT)), "alpha": 0.1}, 0, 1.5)
    np.testing.assert_allclose(rendered_ball(renderer, tmp_path / "ball.pbrt", material), reference, rtol=0.03)


@pytest.mark.parametrize(("coat", "albedo"), [((0, 0), 0.8), ((0.3, 0.03), 0), ((0.03, 0.3), 0.8)])
def test_its_coat_may_be_milky_or_anisotropic(renderer, tmp_path, coat, albedo):
    material = f"""Material "coatedconductor" "rgb conductor.eta" {COPPER["eta"]} "rgb conductor.k" {COPPER["k"]}
        "float interface.uroughness" {coat[0]} "float interface.vroughness" {coat[1]} "float thickness" 0.1
        "rgb albedo" [{albedo} {albedo} {albedo}] "float g" 0.5"""
    reference = reference_ball(COPPER | {"alpha": 1e-6}, np.array(coat), 1.5, thickness=0.1, albedo=albedo)
    np.testing.assert_allclose(rendered_ball(renderer, tmp_path / "ball.pbrt", material), reference, rtol=0.03)


@pytest.mark.parametrize(
    ("coat", "thickness", "albedo"), [(0, 0.01, 0), (0.15, 0.01, 0), (0.7, 0.01, 0), (0, 0.1, 0), (0.1, 0.2, 0.9)]
)
def test_a_coated_diffuse_material_is_that_of_pbrt(renderer, tmp_path, coat, thickness, albedo):
    paint = PAINT.clip(0.4) if albedo else PAINT  # Over a dark base, the reference for a milky coat is too noisy.
    material = f"""Material "coateddiffuse" "rgb reflectance" {paint} "float roughness" {coat}
        "float thickness" {thickness} "rgb albedo" [{albedo} {albedo} {albedo}] "float g" 0.5"""
    reference = reference_ball({"reflectance": paint}, coat, 1.5, thickness=thickness, albedo=albedo)
    np.testing.assert_allclose(rendered_ball(renderer, tmp_path / "ball.pbrt", material), reference, rtol=0.03)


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
