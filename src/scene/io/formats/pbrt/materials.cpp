#include "scene/io/formats/pbrt/materials.h"

#include <fmt/format.h>

#include <cmath>

#include "base/math/albedo_inversion.h"
#include "scene/io/common/conversions.h"
#include "scene/io/formats/pbrt/colors.h"

namespace twinray::io::pbrt {
namespace {

float search_key_of(const Material& material) {
  const auto color_of = [](const auto& bsdf) {
    if constexpr (requires { bsdf.color; }) return luminance(bsdf.color.value);
    return 0.0f;
  };
  return luminance(material.emission.value) + std::visit(color_of, material.bsdf_params);
}

/// pbrt's "maxdepth" counts the bounces on both faces of a coat.
float base_bounces_of(const Statement& statement) {
  return static_cast<float>(statement.integer_or("maxdepth", 10, {0, 1 << 16})) / 2;
}

}  // namespace

void Materials::define(const Statement& statement) {
  if (statement.directive == "MakeNamedMaterial") named_.define(statement, {statement});
  if (statement.directive == "Material")
    unnamed_.try_emplace({statement.location.file, statement.location.offset}, Definition{statement});
}

const Material& Materials::material_for(const Statement* statement) {
  static const Material default_material{.bsdf_params = Diffuse{Rgb(0.5f)}};
  if (statement == nullptr) return default_material;
  if (statement->directive == "NamedMaterial")
    return material_of(named_.find(statement->words.front(), statement->location));
  return material_of(unnamed_.at({statement->location.file, statement->location.offset}));
}

MaterialId Materials::add(const Material& material, const SourceLocation& location) {
  const std::pair key{material.name, search_key_of(material)};
  if (is_finite(key.second)) {
    for (auto [entry, end] = added_.equal_range(key); entry != end; ++entry) {
      if (document_.importer().material(entry->second) == material) return entry->second;
    }
  }
  const MaterialId id = document_.importer().add_material(material, location);
  if (is_finite(key.second)) added_.emplace(key, id);
  return id;
}

const Material& Materials::material_of(Definition& definition) {
  if (definition.material) return *definition.material;
  const Statement& statement = definition.statement;
  const Importer::NestingGuard guard(document_.importer(), statement.location);
  const bool is_named = statement.directive == "MakeNamedMaterial";
  Material material = read(statement, is_named ? statement.require("type").strings().front() : statement.words.front());
  if (is_named) material.name = statement.words.front();

  if (const Textured<float> height = textures_.number(statement, "displacement", 0); height.texture)
    material.bump = height;
  if (const Parameter* normals = statement.find("normalmap")) {
    material.normal_map = textures_.image(*normals);
    if (material.normal_map) material.normal_map->encoding = Encoding::linear;
    material.normal_map_follows_v = false;
  }
  document_.warn_of_unread_parameters(statement);
  return *(definition.material = std::move(material));
}

Material Materials::read(const Statement& statement, const std::string& type) {
  const auto approximate = [&](std::string_view how) {
    document_.warn(statement.location, fmt::format("the material {} is drawn {}", quote(type), how));
  };
  statement.accept({"maxdepth", "nsamples"});
  if (type == "diffuse") return {.bsdf_params = Diffuse{reflectance(statement, 0.5f)}};
  if (type == "conductor") return {.bsdf_params = read_conductor(statement, "")};
  if (type == "mix") return read_mix(statement);
  if (type.empty() || type == "none" || type == "interface") return {.bsdf_params = Dielectric{.ior = 1}};
  if (type == "dielectric" || type == "thindielectric") {
    const auto [ior, dispersion] = read_ior(statement, 1.5f, document_);
    return {
        .bsdf_params = with_roughness(
            Dielectric{.ior = ior, .thin = type != "dielectric", .dispersion = type == "dielectric" ? dispersion : 0},
            statement)};
  }
  if (type == "hair") return {.bsdf_params = read_hair(statement)};
  if (type == "diffusetransmission") return {.bsdf_params = read_translucent(statement)};
  if (type == "coateddiffuse") return {.bsdf_params = read_coated_diffuse(statement)};
  if (type == "coatedconductor") return {.bsdf_params = read_coated_conductor(statement)};
  if (type == "subsurface") {
    approximate("as glass around a medium");
    return read_subsurface(statement);
  }
  approximate("as diffuse");
  statement.accept_all();
  return {.bsdf_params = Diffuse{statement.find("Kd") != nullptr ? textures_.color(statement, "Kd", Rgb(0))
                                                                 : reflectance(statement, 0.5f)}};
}

float Materials::limited(const Statement& statement, std::string_view name, float value, float least, float most) {
  const float within = clamp(value, least, most);
  if (within != value)
    document_.warn(statement.location, fmt::format("{} is {}, and is replaced by {}", quote(name), value, within));
  return within;
}

CoatMedium Materials::read_coat_medium(const Statement& statement) {
  const auto constant = [&](const std::string& name, float fallback, float least, float most) {
    const auto [value, texture] = textures_.number(statement, name, fallback);
    if (texture)
      document_.warn(statement.location,
                     fmt::format("a texture as a coat's {} is replaced by half of its scale", name));
    return limited(statement, name, texture ? value / 2 : value, least, most);
  };
  constexpr float opaque = 100;
  CoatMedium medium{.coat_depth = constant("thickness", 0.01f, 0, opaque),
                    .coat_albedo = textures_.color(statement, "albedo", Rgb(0)),
                    .coat_phase = constant("g", 0, -0.99f, 0.99f),
                    .base_bounces = base_bounces_of(statement)};
  medium.coat_albedo.value = min(medium.coat_albedo.value, Rgb(1));
  return medium.base_bounces > 0 ? medium : CoatMedium{.coat_depth = opaque};
}

Plastic Materials::read_coated_diffuse(const Statement& statement) {
  document_.corrected(correction::pbrt_coat);
  Plastic coated = with_roughness(
      Plastic{
          .color = reflectance(statement, 0.5f), .ior = read_ior(statement, 1.5f, document_).ior, .nonlinear = true},
      statement);
  static_cast<CoatMedium&>(coated) = read_coat_medium(statement);
  // The closed form is faster, and exact for a coat that pbrt takes for smooth, with a whole number of bounces.
  constexpr float least_rough_alpha = 1e-3f;
  coated.random_walk = square(coated.roughness.value) >= least_rough_alpha || !coated.anisotropy.is_always(0) ||
                       std::floor(coated.base_bounces) != coated.base_bounces;
  coated.pbrt_estimator = coated.is_layered();
  return statement.checked(coated);
}

Conductor Materials::read_coated_conductor(const Statement& statement) {
  document_.corrected(correction::rarer_features);
  Conductor metal = read_conductor(statement, "conductor.");
  const Plastic coat = with_roughness(Plastic{}, statement, "interface.");
  static_cast<CoatMedium&>(metal) = read_coat_medium(statement);
  const float coat_ior = textures_.color(statement, "interface.eta", Rgb(1.5f)).value.y;
  metal.coat_ior = max(limited(statement, "interface.eta", coat_ior, 1, 8), 1.001f);
  metal.coat_roughness = coat.roughness;
  metal.pbrt_estimator = true;
  if (coat.anisotropy.is_always(0)) return statement.checked(metal);
  if (coat.anisotropy_rotation.texture || metal.anisotropy_rotation.texture) {
    document_.warn(statement.location, "among textured roughnesses, a conductor's coat gets the lower of its two");
  } else {
    metal.coat_anisotropy =
        coat.anisotropy.value * (coat.anisotropy_rotation == metal.anisotropy_rotation ? 1.0f : -1.0f);
  }
  return statement.checked(metal);
}

Material Materials::read_mix(const Statement& statement) {
  const Parameter& parts = statement.require("materials");
  const std::vector<std::string> names = parts.strings();
  if (names.size() != 2) parts.fail("must name two materials");
  const auto part = [&](const std::string& name) {
    return add(material_of(named_.find(name, parts.location)), parts.location);
  };
  Mix mix{part(names[0]), part(names[1]), textures_.number(statement, "amount", 0.5f)};
  mix.amount.value = clamp(mix.amount.value, 0.0f, 1.0f);
  return {.bsdf_params = mix};
}

Hair Materials::read_hair(const Statement& statement) {
  Hair fibre{.roughness = statement.number_or("beta_m", 0.3f),
             .radial_roughness = statement.number_or("beta_n", 0.3f),
             .ior = statement.number_or("eta", 1.55f),
             .tilt = statement.number_or("alpha", 2)};
  if (statement.find("sigma_a") != nullptr) {
    fibre.absorption = read_color(statement, "sigma_a", Rgb(0), document_);
  } else if (statement.find("reflectance") != nullptr || statement.find("color") != nullptr) {
    fibre.color = textures_.color(statement, statement.find("color") != nullptr ? "color" : "reflectance", Rgb(0));
  } else {
    fibre.eumelanin = statement.number_or("eumelanin", statement.find("pheomelanin") != nullptr ? 0 : 1.3f);
    fibre.pheomelanin = statement.number_or("pheomelanin", 0);
  }
  return statement.checked(fibre);
}

Principled Materials::read_translucent(const Statement& statement) {
  Textured<Rgb> back = textures_.color(statement, "reflectance", Rgb(0.25f));
  Textured<Rgb> through = textures_.color(statement, "transmittance", Rgb(0.25f));
  const float total = max_component(back.value) + max_component(through.value);
  const float share = total > 0 ? max_component(through.value) / total : 0;
  const float scale = statement.number_or("scale", 1);
  if (!back.texture && !through.texture && total * scale > 1.001f)
    document_.warn(statement.location, "a reflectance and a transmittance that add up to more than 1 are lowered");
  for (Textured<Rgb>* lobe : {&back, &through}) {
    if (const float most = max_component(lobe->value); most > 0) lobe->value *= min(total * scale, 1.0f) / most;
  }
  return statement.checked(
      Principled{.color = back, .specular = 0, .diffuse_transmission = share, .diffuse_transmission_color = through});
}

Material Materials::read_subsurface(const Statement& statement) {
  Medium medium{textures_.color(statement, "sigma_a", {0.0011f, 0.0024f, 0.014f}).value,
                textures_.color(statement, "sigma_s", {2.55f, 3.21f, 3.77f}).value, statement.number_or("g", 0)};
  if (statement.find("reflectance") != nullptr) {
    const Rgb many = reflectance(statement, 1).value;
    const Rgb extinction = 1.0f / textures_.color(statement, "mfp", Rgb(1)).value;
    medium.absorption = extinction * each_channel(many, absorption_for_reflectance);
    medium.scattering = extinction - medium.absorption;
  }
  medium.absorption *= statement.number_or("scale", 1);
  medium.scattering *= statement.number_or("scale", 1);
  return {.bsdf_params = with_roughness(Dielectric{.ior = read_ior(statement, 1.33f, document_).ior}, statement),
          .medium = statement.checked(medium)};
}

Conductor Materials::read_conductor(const Statement& statement, const std::string& prefix) {
  if (statement.find("reflectance") != nullptr)
    return with_roughness(Conductor{.color = reflectance(statement, 1)}, statement, prefix);
  const auto constant = [&](const std::string& name, Rgb fallback) {
    const auto [value, texture] = textures_.color(statement, prefix + name, fallback);
    if (texture)
      document_.warn(statement.location, "a texture as a metal's index of refraction is replaced by copper's");
    return texture ? fallback : value;
  };
  const ComplexIor copper = ior_of(Metal::copper);
  return with_roughness(Conductor{.eta = constant("eta", copper.eta), .k = constant("k", copper.k)}, statement, prefix);
}

Textured<Rgb> Materials::reflectance(const Statement& statement, float fallback) {
  auto [value, texture] = textures_.color(statement, "reflectance", Rgb(fallback));
  if (texture && max_component(value) > 1 && texture->exponent == 1) {  // pbrt clamps the product, as we do.
    texture->gain *= max_component(value);
    texture->bias *= max_component(value);
    value /= max_component(value);
  }
  const Parameter* given = statement.find("reflectance");
  if (given != nullptr && given->type == "rgb" && max_component(value) > 1)
    document_.warn(statement.location, "a reflectance above 1 is lowered to 1");
  return {min(value, Rgb(1)), texture};
}

/// Adds the statement's roughness to a microfacet BSDF. pbrt's alpha is its roughness or, by default, the square root
/// of that. Its surfaces lose the light that scatters more than once.
template <typename Bsdf>
Bsdf Materials::with_roughness(Bsdf bsdf, const Statement& statement, const std::string& prefix) {
  const bool is_remapped = statement.flag_or("remaproughness", true);
  const auto roughness = [&](const std::string& name) {
    auto [value, texture] =
        textures_.number(statement, prefix + (statement.find(prefix + name) != nullptr ? name : "roughness"), 0);
    const float alpha = is_remapped ? sqrt(max(value, 0.0f)) : value;
    if (value < 0 && !texture) document_.warn(statement.location, "a negative roughness is raised to 0");
    if (alpha > 1) document_.warn(statement.location, "a roughness above 1 is lowered to 1");
    if (texture) texture->exponent /= is_remapped ? 4 : 2;
    return Textured<float>(alpha < 1e-3f && !texture ? 0 : sqrt(clamp(alpha, 0.0f, 1.0f)), texture);
  };
  statement.accept({prefix + "roughness"});
  bsdf.multiple_scattering = false;
  const Textured<float> along_u = roughness("uroughness");
  set_roughnesses(bsdf, along_u, roughness("vroughness"));
  return statement.checked(bsdf);
}

}  // namespace twinray::io::pbrt
