#include "scene/io/json/stand_ins.h"

#include "base/overloaded.h"
#include "scene/io/json/fields.h"

namespace twinray::io::json {
namespace {

struct Principled {
  static constexpr std::string_view type = "principled";

  Rgb color{0.8f};
  float metallic = 0;
  float roughness = 0.5f;

  static constexpr auto fields() {
    return std::tuple{Field{"color", &Principled::color, unit_interval, Quantity::color},
                      Field{"metallic", &Principled::metallic, unit_interval},
                      Field{"roughness", &Principled::roughness, unit_interval}};
  }
};

struct Finish {
  float roughness = 0;

  static constexpr auto fields() { return std::tuple{Field{"roughness", &Finish::roughness, unit_interval}}; }
};

struct Medium {
  Rgb absorption{0};
  Rgb scattering{0};
  float anisotropy = 0;

  static constexpr auto fields() {
    return std::tuple{Field{"absorption", &Medium::absorption, non_negative, Quantity::color},
                      Field{"scattering", &Medium::scattering, non_negative, Quantity::color},
                      Field{"anisotropy", &Medium::anisotropy, Range{-1, 1, true}}};
  }
};

struct Orientation {
  float rotation = 0;

  static constexpr auto fields() { return std::tuple{Field{"rotation", &Orientation::rotation}}; }
};

template <typename Variant>
struct WithPrincipled;

template <typename... Kinds>
struct WithPrincipled<std::variant<Kinds...>> {
  using Type = std::variant<Kinds..., Principled>;
};

/// Takes the members that are textures, which leaves their fields at the defaults.
void take_textures(Object& object, Warnings& warnings) {
  for (const std::string_view key : {"color", "emission", "metallic", "roughness"}) {
    const auto entry = object.peek(key);
    if (!entry || !entry->is_object()) continue;
    object.take(key);
    Object texture(*entry);
    texture.require("image").as_string();
    texture.finish();
    warnings.add(entry->place(), "image textures are replaced by the default value of their key");
  }
}

bool take_is_rough(Object& object) {
  Finish finish;
  take_fields(object, finish);
  return finish.roughness > 0;
}

}  // namespace

void take_fields_or_stand_ins(Object& object, Scatterer& scatterer, Warnings& warnings) {
  const auto warn = [&](std::string_view text) { warnings.add(object.place(), text); };
  take_textures(object, warnings);

  WithPrincipled<Scatterer>::Type written;
  take_fields(object, written);
  scatterer = std::visit(Overloaded{[&](const Principled& principled) -> Scatterer {
                                      warn("principled materials are drawn as diffuse");
                                      return Diffuse{principled.color};
                                    },
                                    [&](const Conductor& conductor) -> Scatterer {
                                      if (!take_is_rough(object)) return conductor;
                                      warn("rough conductors are drawn as diffuse");
                                      return Diffuse{conductor.color};
                                    },
                                    [&](const Dielectric& dielectric) -> Scatterer {
                                      if (take_is_rough(object)) warn("rough dielectrics are drawn as smooth");
                                      return dielectric;
                                    },
                                    [](const auto& other) -> Scatterer { return other; }},
                         written);

  if (const auto medium = object.take("medium")) {
    read_object<Medium>(*medium);
    warnings.add(medium->place(), "media are ignored");
  }
}

void take_fields_or_stand_ins(Object& object, Environment& environment, Warnings& warnings) {
  if (const auto image = object.take("image")) {
    image->as_string();
    environment.color = Rgb(1);
    warnings.add(image->place(), "the environment's image is replaced by a constant colour");
  }
  take_fields(object, environment);

  Orientation orientation;  // A constant environment looks the same however it is turned.
  take_fields(object, orientation);
}

}  // namespace twinray::io::json
