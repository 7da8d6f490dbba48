"""A reference for pbrt's coated materials, after section 14.3 of Physically Based Rendering, 4th edition.

Arrays have a row for each ray. Directions point away from the face that they meet, whose normal is +Z.
"""

from dataclasses import dataclass, field

import numpy as np

UP = np.array([0.0, 0.0, 1.0])
FLIP = np.array([1.0, 1.0, -1.0])
SMOOTH = 1e-6  # The microfacet alpha that stands for 0.


def dot(a, b):
    return np.einsum("...i,...i->...", a, b)[..., None]


def unit(vectors):
    return vectors / np.sqrt(dot(vectors, vectors))


def upward(directions):
    return np.concatenate([directions[:, :2], np.abs(directions[:, 2:])], axis=1)


def fresnel(cosine, index):
    root = np.sqrt(index**2 - 1 + cosine**2 + 0j)
    return sum(abs((term - root) / (term + root)) ** 2 for term in (cosine, index**2 * cosine)) / 2


def mis(own, other, power=2):
    return own**power / (own**power + other**power + 1e-300)


class Facets:
    """The GGX distribution, with height-correlated masking."""

    def __init__(self, alpha):
        self.is_smooth = np.max(alpha) == 0
        self.stretch = np.append(np.broadcast_to(np.maximum(alpha, SMOOTH), 2), 1)

    def _masking(self, direction):
        stretched = direction * self.stretch
        return np.sqrt(dot(stretched, stretched)) / np.abs(direction[:, 2:])

    def unshadowed(self, outward, onward):
        """G / G1."""
        return (self._masking(outward) + 1) / (self._masking(outward) + self._masking(onward))

    def sample(self, outward, random):
        view = unit(outward * self.stretch)
        height = 1 - random.random(len(view)) * (1 + view[:, 2])
        on_circle = np.sqrt(1 - height**2) * np.exp(2j * np.pi * random.random(len(view)))
        return unit((view + np.stack([on_circle.real, on_circle.imag, height], axis=1)) * self.stretch)

    def pdf(self, outward, normals):
        """Of the normals that are visible from `outward`. As in pbrt, it is 0 for a smooth face."""
        density = 1 / (np.pi * self.stretch.prod() * dot(normals / self.stretch, normals / self.stretch) ** 2)
        visible = 2 * np.maximum(dot(normals, outward), 0) / ((1 + self._masking(outward)) * outward[:, 2:])
        return density * visible * (not self.is_smooth)


class Face:
    """A metal, or one side of the coat. Samples are (direction, weight), and evaluations (value times cosine, pdf)."""

    def __init__(self, alpha, index):
        self.facets, self.index = Facets(alpha), index
        self.is_smooth = self.facets.is_smooth

    def reflect(self, outward, random):
        normals = self.facets.sample(outward, random)
        cosine = dot(normals, outward)
        onward = 2 * cosine * normals - outward
        return onward, fresnel(cosine, self.index) * self.facets.unshadowed(outward, onward) * (onward[:, 2:] > 0)

    def refract(self, outward, random):
        normals = self.facets.sample(outward, random)
        cosine = dot(normals, outward)
        onward = unit(normals * (cosine - np.sqrt(np.abs(self.index**2 - 1 + cosine**2))) - outward)
        return onward, (1 - fresnel(cosine, self.index)) * self.facets.unshadowed(outward, onward) * (onward[:, 2:] < 0)

    def reflection(self, outward, onward):
        normals = unit(outward + onward)
        cosine = dot(normals, outward)
        pdf = self.facets.pdf(outward, normals) / (4 * cosine) * (onward[:, 2:] > 0)
        return pdf * fresnel(cosine, self.index) * self.facets.unshadowed(outward, onward), pdf

    def refraction(self, outward, onward):
        """Also returns the share of the light that the microfacet lets through."""
        halfway = outward + self.index * onward
        normals = unit(halfway) * np.sign(halfway[:, 2:])
        jacobian = np.maximum(-dot(normals, onward), 0) * self.index**2 / dot(halfway, halfway)
        pdf = self.facets.pdf(outward, normals) * jacobian * (onward[:, 2:] < 0)
        passed = 1 - fresnel(np.abs(dot(normals, outward)), self.index)
        return pdf * passed * self.facets.unshadowed(outward, onward), pdf, passed


@dataclass
class Paint:
    reflectance: np.ndarray
    is_smooth = False

    def reflect(self, outward, random):
        return unit(unit(random.normal(size=outward.shape)) + UP), self.reflectance

    def reflection(self, _outward, onward):
        pdf = np.maximum(onward[:, 2:], 0) / np.pi
        return self.reflectance * pdf, pdf


@dataclass
class Milk:
    """Collisions in the coat, by the phase function of Henyey and Greenstein. `g` is not 0."""

    albedo: float
    g: float = 0.5
    is_smooth = False

    def reflect(self, outward, random):
        g = self.g
        cosine = (1 + g * g - ((1 - g * g) / (1 + g - 2 * g * random.random((len(outward), 1)))) ** 2) / (2 * g)
        aside = unit(np.cross(outward, random.normal(size=outward.shape)))
        return aside * np.sqrt(np.maximum(1 - cosine**2, 0)) - outward * cosine, self.albedo

    def reflection(self, outward, onward):
        pdf = (1 - self.g**2) / (4 * np.pi * (1 + self.g**2 + 2 * self.g * dot(outward, onward)) ** 1.5)
        return self.albedo * pdf, pdf


@dataclass
class Layers:
    """pbrt's LayeredBxDF. Its three functions do not agree with one another, and an image depends on them all."""

    base: Face | Paint
    alpha: float | tuple[float, float] = 0
    ior: float = 1.5
    thickness: float = 0.01
    albedo: float = 0
    max_depth: int = 10
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(1))

    def __post_init__(self):
        self.outside, self.inside = Face(self.alpha, self.ior), Face(self.alpha, 1 / self.ior)

    def _walk(self, to_viewer):
        """Yields each event under the coat: what is met, the rays' indices and heights, and each ray as it arrives
        and as it leaves, as (direction, weight)."""
        direction, weight = self.outside.refract(to_viewer, self.random)
        weight, height = weight * np.ones(3), np.full(len(direction), float(self.thickness))
        for _ in range(self.max_depth):
            if self.albedo:
                height = np.clip(
                    height + self.random.exponential(size=len(height)) * direction[:, 2], 0, self.thickness
                )
            else:
                weight *= np.exp(-self.thickness / np.abs(direction[:, 2:]))
                height = np.where(direction[:, 2] > 0, self.thickness, 0)
            top, bottom = height == self.thickness, height == 0
            for met, rays in [(self.inside, top), (self.base, bottom), (Milk(self.albedo), ~top & ~bottom)]:
                mirror = FLIP if met is self.inside else 1
                outward = -direction[rays] if isinstance(met, Milk) else upward(-direction[rays])
                onward, factor = met.reflect(outward, self.random)
                yield met, rays, height[rays, None], (outward, weight[rays]), (onward, weight[rays] * factor)
                direction[rays] = onward * mirror
                weight[rays] *= factor

    def sample(self, to_viewer):
        """Sample_f(). Yields the rays that leave: their indices, directions and weights, and which are specular."""
        is_specular = np.full((len(to_viewer), 1), self.outside.is_smooth)
        yield slice(None), *self.outside.reflect(to_viewer, self.random), is_specular
        for met, rays, _, (outward, weight), _ in self._walk(to_viewer):
            is_specular[rays] &= met.is_smooth
            if met is self.inside:
                onward, passed = met.refract(outward, self.random)
                yield rays, upward(onward), weight * passed, is_specular[rays]

    def evaluate(self, to_viewer, to_light):
        """f(), times the cosine."""
        from_light, light_weight = self.outside.refract(to_light, self.random)
        to_exit = upward(-from_light)
        light_pdf = self.outside.refraction(to_light, from_light)[1]
        total = np.zeros_like(to_viewer)
        for met, rays, height, (outward, weight), (onward, onward_weight) in self._walk(to_viewer):
            if met is self.inside:
                continue

            def rise(direction, rest=self.thickness - height):
                return np.exp(-rest / np.abs(direction[:, 2:])) / np.abs(direction[:, 2:])

            value, pdf = met.reflection(outward, to_exit[rays])
            share = 1 if self.outside.is_smooth else mis(light_pdf[rays], pdf)
            total[rays] += weight * value * light_weight[rays] * rise(to_exit[rays]) * share

            # For the two shares to add up to 1, this pdf would be that of refraction from the light.
            pdf = self.inside.refraction(upward(-onward), to_light[rays] * FLIP)[1]
            share = 1 if met.is_smooth else mis(met.reflection(outward, onward)[1], pdf)
            total[rays] += onward_weight * self.outside.refraction(to_light[rays], -onward)[0] * rise(onward) * share
        return self.outside.reflection(to_viewer, to_light)[0] + total * to_light[:, 2:] / self.ior**2

    def pdf(self, to_viewer, to_light):
        """PDF(), an estimate that serves only for the integrator's MIS weights."""
        entering, from_light = (self.outside.refract(each, self.random)[0] for each in (to_viewer, to_light))
        under = self.base.reflection(upward(-entering), upward(-from_light))[1]
        if not self.outside.is_smooth:
            onward = upward(self.base.reflect(upward(-entering), self.random)[0])
            _, leaving, passed = self.inside.refraction(upward(-onward), to_light * FLIP)
            leaving *= passed
            if not self.base.is_smooth:
                leaving *= mis(self.base.reflection(upward(-entering), onward)[1], leaving)
            under = under * mis(self.outside.refraction(to_light, from_light)[1], under) + leaving
        return 0.1 / (4 * np.pi) + 0.9 * (self.outside.reflection(to_viewer, to_light)[1] + under)
