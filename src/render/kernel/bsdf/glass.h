#pragma once

#include "render/kernel/bsdf/albedos.h"
#include "render/kernel/bsdf/bsdf_sample.h"
#include "render/kernel/textures/texture.h"

namespace twinray::kernel {

/// The lobe for microfacet reflection and refraction at the boundary of a dielectric.
struct DielectricLobe {
  /// An eta within this of 1 bends light too little for floats to recover the half vector, so the surface is treated as
  /// smooth.
  static constexpr float min_eta_contrast = 0.002f;

  Vec3 to_viewer;
  Microfacets facets;
  float eta;
  Rgb reflection_tint;  ///< If it is zero, reflection is not even sampled.
  Rgb transmission_tint;
  float albedo = 1;             ///< An estimate, used only to choose among lobes.
  bool scales_radiance = true;  ///< Whether refraction divides radiance by eta^2, as it does in nature.

  TWINRAY_HD static Microfacets facets_for(float eta, const Microfacets& facets) {
    return abs(eta - 1) < min_eta_contrast ? Microfacets{} : facets;
  }

  TWINRAY_HD float importance() const { return albedo; }

  TWINRAY_HD SpecularParts specular() const {
    if (!facets.is_smooth()) return {};
    const float reflectance = Fresnel(to_viewer.z, eta).reflectance;
    return {reflection_tint * reflectance, transmission_tint * (1 - reflectance), eta};
  }

  TWINRAY_HD BsdfEval evaluate(Vec3 to_light) const {
    if (facets.is_smooth() || to_light.z == 0) return {};
    const bool is_reflected = to_light.z > 0;
    const Vec3 halfway = multiply_add(to_light, is_reflected ? 1 : eta, to_viewer);
    const Vec3 normal = normalize(halfway.z < 0 ? -halfway : halfway);
    const float cosine = dot(normal, to_viewer);
    const float light_cosine = dot(normal, to_light);
    if (!(cosine > 0 && light_cosine * to_light.z > 0)) return {};

    const auto [visible, pdf] = facets.densities_of(normal, to_viewer);
    const float scattered = visible * facets.visibility(to_light);
    const float reflectance = Fresnel(cosine, eta).reflectance;
    const float probability = reflection_probability(reflectance);
    const float jacobian = abs(light_cosine) / length_squared(halfway);
    if (is_reflected) return {reflection_tint * (reflectance * scattered * jacobian), probability * pdf * jacobian};
    // The eta^2 of the change of solid angle and the 1 / eta^2 of radiance cancel in the value.
    return {transmission_tint * ((1 - reflectance) * scattered * jacobian * (scales_radiance ? 1 : square(eta))),
            (1 - probability) * pdf * jacobian * square(eta)};
  }

  TWINRAY_HD BsdfSample sample_direction(Vec2 random, float choice) const {
    if (facets.is_smooth()) return sample_specular(choice);
    const Vec3 normal = facets.sample_normal(to_viewer, random);
    const float cosine = dot(normal, to_viewer);
    if (!(cosine > 0)) return {};
    const Fresnel fresnel(cosine, eta);
    if (choice < reflection_probability(fresnel.reflectance)) {
      const Vec3 direction = reflect(to_viewer, normal);
      return direction.z > 0 ? BsdfSample::towards(direction) : BsdfSample{};
    }
    const Vec3 direction = multiply_add(normal, cosine / eta - fresnel.transmitted_cosine, to_viewer * (-1 / eta));
    return direction.z < 0 && fresnel.reflectance < 1 ? BsdfSample::towards(direction, eta) : BsdfSample{};
  }

 private:
  TWINRAY_HD float reflection_probability(float reflectance) const {
    return is_zero(reflection_tint) ? 0 : reflectance;
  }

  TWINRAY_HD BsdfSample sample_specular(float choice) const {
    const Fresnel fresnel(to_viewer.z, eta);
    const float probability = reflection_probability(fresnel.reflectance);
    if (choice < probability) return {.direction = reflect(to_viewer), .weight = reflection_tint, .pdf = infinity};

    // Radiance is denser by eta^2 on the far side, where the same light fills a narrower cone.
    const float inverse_eta = 1 / eta;
    const float scale = scales_radiance ? square(inverse_eta) : 1;
    return {.direction = {Vec2(to_viewer) * -inverse_eta, -fresnel.transmitted_cosine},
            .weight = transmission_tint * (scale * (probability > 0 ? 1 : 1 - fresnel.reflectance)),
            .pdf = infinity,
            .eta = eta};
  }
};

/// A solid dielectric, which lies behind the surface's front.
struct Glass {
  static constexpr KernelFeatures features = KernelFeatures::basic;
  TexturedValue<Rgb> color;
  TexturedValue<Rgb> specular_color;
  float ior;

  void list_textures(auto list) const { list(color, specular_color); }

  template <typename Context>
  TWINRAY_HD DielectricLobe at(const Context& context) const {
    const float eta = context.eta_across(ior);
    const Microfacets facets = DielectricLobe::facets_for(eta, context.facets());
    const bool compensates = !facets.is_smooth() && context.compensates();
    const float gain = compensates ? 1 / context.albedos().glass(facets, eta, context.to_viewer.z).total() : 1;
    return {.to_viewer = context.to_viewer,
            .facets = facets,
            .eta = eta,
            .reflection_tint = context.fraction(specular_color) * gain,
            .transmission_tint = context.fraction(color) * gain,
            .scales_radiance = context.scales_radiance()};
  }
};

}  // namespace twinray::kernel
