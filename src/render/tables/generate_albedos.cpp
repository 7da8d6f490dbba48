// Writes the table that kernel::Albedos reads, as raw floats, to the file that its argument names. It integrates the
// kernel's own lobes with the kernel's own random numbers, so every machine writes the same bytes.

#include <tbb/parallel_for.h>

#include <array>
#include <fstream>
#include <iostream>
#include <vector>

#include "render/kernel/bsdf/material.h"

namespace twinray::kernel {
namespace {

using Table = std::vector<Vec2>;

/// Sets each entry of a grid to entry_at(distribution, point in the unit cube).
template <uint32_t start, uint32_t... sizes>
void fill(Table& table, Grid<start, sizes...> grid, auto entry_at) {
  constexpr std::array counts{sizes...};
  tbb::parallel_for(0U, 2 * grid.size, [&](uint32_t index) {
    std::array<float, counts.size()> point{};
    uint32_t rest = index;
    for (size_t axis = counts.size(); axis-- > 0; rest /= counts[axis]) {
      point[axis] = static_cast<float>(rest % counts[axis]) / static_cast<float>(counts[axis] - 1);
    }
    table[start + index] = entry_at(static_cast<Distribution>(rest), point);
  });
}

/// The mean of term(random) over the unit square.
Vec2 integrate(uint32_t samples, auto term) {
  glm::dvec2 total(0);
  for (uint32_t index = 0; index < samples; ++index) total += glm::dvec2(term(Sampler(0, 0, index).draw(0).point));
  return total / static_cast<double>(samples);
}

// viewer_at(), facets_at() and eta_at() invert the mappings from parameters to grid axes in kernel::Albedos.

Vec3 viewer_at(float root_of_cosine, float quarter_turns = 0) {
  const float cosine = max(square(root_of_cosine), 1e-4f);
  return {on_circle(safe_sqrt(1 - square(cosine)), quarter_turns / 4), cosine};
}

Microfacets facets_at(Distribution distribution, float roughness_x, float roughness_y) {
  return {{max(square(roughness_x), Microfacets::min_alpha), max(square(roughness_y), Microfacets::min_alpha)},
          distribution};
}

float eta_at(float position) {
  const float contrast = square((2 * position - 1) * Albedos::largest_contrast);
  const float eta = max((1 + contrast) / (1 - contrast), 1 + DielectricLobe::min_eta_contrast);
  return position < 0.5f ? 1 / eta : eta;
}

/// Integrates term(normal, cosine to the viewer) over the distribution of visible normals.
Vec2 over_visible_facets(const Microfacets& facets, Vec3 to_viewer, uint32_t samples, auto term) {
  return integrate(samples, [&](Vec2 random) {
    const Vec3 normal = facets.sample_normal(to_viewer, random);
    const float cosine = dot(normal, to_viewer);
    const auto [visible, pdf] = facets.densities_of(normal, to_viewer);
    return cosine > 0 && pdf > 0 ? term(normal, cosine) * (visible / pdf) : Vec2(0);
  });
}

/// The Smith shadowing term for light that leaves in a direction, or 0 if its Z does not have the sign of `side`.
float shadowing(const Microfacets& facets, Vec3 direction, float side) {
  return direction.z * side > 0 ? facets.visibility(direction) : 0;
}

Vec2 gloss_albedo(const Microfacets& facets, Vec3 to_viewer, uint32_t samples) {
  return over_visible_facets(facets, to_viewer, samples, [&](Vec3 normal, float cosine) {
    return Vec2(1, Schlick::weight(cosine)) * shadowing(facets, reflect(to_viewer, normal), 1);
  });
}

Vec2 glass_albedo(const Microfacets& facets, float eta, Vec3 to_viewer) {
  return over_visible_facets(facets, to_viewer, 1024, [&](Vec3 normal, float cosine) {
    const Fresnel fresnel(cosine, eta);
    const Vec3 refracted = multiply_add(normal, cosine / eta - fresnel.transmitted_cosine, to_viewer * (-1 / eta));
    return Vec2(fresnel.reflectance * shadowing(facets, reflect(to_viewer, normal), 1),
                (1 - fresnel.reflectance) * shadowing(facets, refracted, -1));
  });
}

/// Integrates the table's glass entries, so that the means agree with what the plastic BSDF looks up.
Vec2 coat_means(const Albedos& albedos, const Microfacets& facets, float eta) {
  return integrate(1024, [&](Vec2 random) {
    const float cosine = sample_cosine_hemisphere(random).z;
    const GlassAlbedo outside = albedos.glass(facets, eta, cosine);
    return Vec2(outside.transmitted / outside.total(), albedos.glass(facets, 1 / eta, cosine).reflected);
  });
}

Vec2 sheen_albedo(float roughness, Vec3 to_viewer) {
  const Sheen sheen{to_viewer, roughness, Rgb(1)};
  return integrate(4096,
                   [&](Vec2 random) { return Vec2(sheen.evaluate(Cone{1}.sample(random)).value.x * (2 * pi), 0); });
}

/// Fits the stretch and the shift of a SheenWarp, for a viewer in the XZ plane. The slopes of that distribution follow
/// Student's t with two degrees of freedom, so expectation maximisation finds the most likely fit.
Vec2 fit_sheen_warp(float roughness, Vec3 to_viewer) {
  const Sheen sheen{to_viewer, roughness, Rgb(1)};
  std::array<DVec3, 512> points{};  // Slopes and weights.
  for (uint32_t index = 0; index < points.size(); ++index) {
    // Squaring crowds the points at the horizon, where a sharp sheen lies.
    const Vec2 random = Sampler(0, 0, index).draw(0).point;
    const float height = 1 - random.x;
    const Vec3 to_light = Cone{1}.sample({min(1 - square(height), 1 - 1e-6f), random.y});
    points[index] = {Vec2(to_light) / to_light.z, max(sheen.evaluate(to_light).value.x * height, 1e-30f)};
  }

  double stretch_squared = 1;
  double shift = 0;
  for (int iteration = 0; iteration < 24; ++iteration) {
    glm::dvec4 total(0);
    for (const DVec3& point : points) {
      const double distance_squared = square(point.x - shift) + square(point.y);
      const double weight = point.z * 2 / (1 + distance_squared / stretch_squared);
      total += glm::dvec4(point.z, weight, weight * point.x, weight * distance_squared);
    }
    shift = total.z / total.y;
    stretch_squared = total.w / total.x;
  }
  return {sqrt(stretch_squared), shift};
}

Table make_table() {
  Table table(Albedos::size);
  fill(table, Albedos::Gloss(), [](Distribution distribution, auto point) {
    return gloss_albedo(facets_at(distribution, point[0], point[0]), viewer_at(point[1]), 4096);
  });
  fill(table, Albedos::AnisotropicGloss(), [](Distribution distribution, auto point) {
    return gloss_albedo(facets_at(distribution, point[0], point[1]), viewer_at(point[3], point[2]), 512);
  });
  fill(table, Albedos::Glass(), [](Distribution distribution, auto point) {
    return glass_albedo(facets_at(distribution, point[1], point[1]), eta_at(point[0]), viewer_at(point[2]));
  });
  fill(table, Albedos::Coat(), [&](Distribution distribution, auto point) {
    const Microfacets facets = point[1] > 0 ? facets_at(distribution, point[1], point[1]) : Microfacets{};
    return coat_means(Albedos({table.data(), Albedos::size}), facets, eta_at(point[0]));
  });
  fill(table, Albedos::Sheen(), [](Distribution distribution, auto point) {
    return (distribution == Distribution::ggx ? sheen_albedo : fit_sheen_warp)(point[0], viewer_at(point[1]));
  });
  return table;
}

}  // namespace
}  // namespace twinray::kernel

int main(int argument_count, char** arguments) {
  if (argument_count == 2) {
    const twinray::kernel::Table table = twinray::kernel::make_table();
    std::ofstream file(arguments[1], std::ios::binary);
    file.write(reinterpret_cast<const char*>(table.data()),
               static_cast<std::streamsize>(table.size() * sizeof table[0]));
    if (file.flush()) return 0;
  }
  std::cerr << "generate_albedos needs the name of a file that it can write\n";
  return 1;
}
