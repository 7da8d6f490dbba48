#include "scene/io/formats/pbrt/coated_conductor.h"

#include <complex>
#include <random>

#include "base/math/portable.h"

namespace twinray::io::pbrt {
namespace {

/// The Fresnel reflectance of unpolarised light, for a relative index of refraction that may be complex.
float fresnel(float cosine, std::complex<double> index) {
  const std::complex<double> squared = index * index;
  const std::complex<double> under_root = squared - (1 - square(double{cosine}));
  const double modulus = sqrt(std::norm(under_root));
  const std::complex<double> root(sqrt(max(modulus + under_root.real(), 0.0) / 2),
                                  sqrt(max(modulus - under_root.real(), 0.0) / 2));
  const auto power_of = [&](std::complex<double> term) {
    return std::norm(term - root) / max(std::norm(term + root), 1e-30);
  };
  return static_cast<float>((power_of(cosine) + power_of(squared * double{cosine})) / 2);
}

float smith_lambda(float cosine, float alpha) { return (sqrt(1 + square(alpha) * (1 / square(cosine) - 1)) - 1) / 2; }

/// Samples the GGX normals that are visible from a direction, by spherical caps (Dupuy and Benyoub, 2023).
Vec3 visible_normal(Vec3 to_viewer, float alpha, Vec2 random) {
  const Vec3 stretch(alpha, alpha, 1);
  const Vec3 view = normalize(to_viewer * stretch);
  const float z = (1 - random.y) * (1 + view.z) - view.z;
  const auto [sine, cosine] = portable::sin_cos_turns(random.x);
  return normalize((Vec3(Vec2(cosine, sine) * safe_sqrt(1 - z * z), z) + view) * stretch);
}

}  // namespace

Rgb reflectance_for_albedo(Rgb albedo, float alpha) {
  constexpr uint32_t side = 16;
  float single = 0;   // The albedo of white microfacets, after one bounce.
  float grazing = 0;  // That of black ones, which Schlick's term whitens at grazing angles.
  for (uint32_t index = 0; index < side * side * side; ++index) {
    const Vec3 random = (Vec3(UVec3(index, index / side, index / side / side) % side) + 0.5f) / float{side};
    const Vec3 from(sqrt(random.z), 0, sqrt(1 - random.z));
    const Vec3 normal = visible_normal(from, max(alpha, 1e-4f), Vec2(random));
    const float cosine = 2 * dot(from, normal) * normal.z - from.z;
    const float weight = cosine > 1e-4f ? 1 / (1 + smith_lambda(cosine, alpha)) / (side * side * side) : 0;
    const float slant = 1 - dot(from, normal);
    single += weight;
    grazing += weight * slant * square(square(slant));
  }
  Rgb reflectance(0);
  for (int halving = 1; halving <= 16; ++halving) {
    const Rgb trial = reflectance + 1.0f / static_cast<float>(1 << halving);
    const Rgb gain = 1.0f + (trial + (1.0f - trial) / 21.0f) * (1 / single - 1);
    const Rgb result = (trial * single + (1.0f - trial) * grazing) * gain;
    for (int channel = 0; channel < 3; ++channel) {
      if (result[channel] <= albedo[channel]) reflectance[channel] = trial[channel];
    }
  }
  return reflectance;
}

CoatedAlbedo albedo_under_coat(const CoatedConductor& layers) {
  constexpr uint32_t paths = 32768;
  std::minstd_rand generator;  // NOLINT(*-random-generator-seed, cert-msc*): the result must be the same every time.
  const auto random = [&] { return static_cast<float>(generator() >> 7) * 0x1p-24f; };
  const auto attenuation = [&](Vec3 direction) { return portable::exp(-layers.thickness / direction.z); };
  const float alpha = max(layers.alpha, 1e-4f);

  CoatedAlbedo albedo{Rgb(0), Rgb(0)};
  float entered = 0;
  for (uint32_t path = 0; path < paths; ++path) {
    const float squared_sine = (static_cast<float>(path) + 0.5f) / paths;
    Rgb weight(1 - fresnel(sqrt(1 - squared_sine), layers.coat_ior));
    entered += weight.x;
    Vec3 from(sqrt(squared_sine) / layers.coat_ior, 0, sqrt(1 - squared_sine / square(layers.coat_ior)));
    Rgb* total = &albedo.glossy;
    for (uint32_t bounce = 0; bounce < layers.most_bounces; ++bounce) {
      const Vec3 normal = visible_normal(from, alpha, Vec2{random(), random()});
      const Vec3 to = 2 * dot(from, normal) * normal - from;
      if (!(to.z > 1e-4f)) break;
      const float seen = 1 + smith_lambda(from.z, alpha);
      weight *= attenuation(from) * attenuation(to) * seen / (seen + smith_lambda(to.z, alpha));
      for (int channel = 0; channel < 3; ++channel)
        weight[channel] *=
            fresnel(dot(from, normal), {layers.eta[channel] / layers.coat_ior, layers.k[channel] / layers.coat_ior});

      const float returned = fresnel(to.z, 1 / layers.coat_ior);
      *total += weight * max(1 - returned, 0.0f);
      weight *= returned;
      if (returned > 0.999f) total = &albedo.diffuse;
      from = {-to.x, -to.y, to.z};
    }
  }

  // The clear coat has Schlick's approximation, and an index of 1.5 at most. What it lacks goes into the glossy lobe.
  const float clear_coat = layers.clearcoat * (0.04f + 0.96f / 21);
  const float lacking = max(1 - entered / paths - clear_coat, 0.0f);
  return {(albedo.glossy / float{paths} + lacking) / (1 - clear_coat), albedo.diffuse / (paths * (1 - clear_coat))};
}

}  // namespace twinray::io::pbrt
