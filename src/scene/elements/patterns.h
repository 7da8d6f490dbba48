#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/field.h"

namespace twinray {

// The parts of a texture that need no other texture: procedural patterns, and what maps their input and their output.

/// Where a texture is looked up. `object` is the space of the shape's node. `triplanar` is the same, except that an
/// image or a checker is projected along each axis.
enum class Coordinates : uint8_t { uv, object, world, triplanar, normal };

constexpr std::array<std::string_view, 5> names_of(Coordinates /*tag*/) {
  return {"uv", "object", "world", "triplanar", "normal"};
}

/// An affine map of a texture's coordinates. They are replaced by their dot products with `x`, `y` and `z`, and then
/// scaled, rotated and translated as a node is.
struct Mapping {
  Vec3 scale{1};
  Vec3 rotate{0};
  Vec3 translate{0};
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

  static constexpr auto fields() {
    constexpr Range any{-1e9, 1e9};
    return std::tuple{Field{"scale", &Mapping::scale, any, Quantity::size},
                      Field{"rotate", &Mapping::rotate, any, Quantity::degrees},
                      Field{"translate", &Mapping::translate, any},
                      Field{"x", &Mapping::x, any},
                      Field{"y", &Mapping::y, any},
                      Field{"z", &Mapping::z, any}};
  }

  bool operator==(const Mapping&) const = default;
};

/// Octaves of Perlin's noise, from 0 to 1.
struct Noise {
  float scale = 5;  ///< The frequency of the first octave.
  uint32_t octaves = 3;
  float roughness = 0.5f;  ///< The amplitude of each octave over that of the last.
  float lacunarity = 2;    ///< The same for the frequency.
  float distortion = 0;    ///< How far other noise moves the point, in periods.
  bool turbulence = false;
  bool color = false;  ///< Whether each channel has its own noise.

  static constexpr auto fields() {
    return std::tuple{Field{"scale", &Noise::scale, Range{0, 1e9}},
                      Field{"octaves", &Noise::octaves, Range{1, 16}},
                      Field{"roughness", &Noise::roughness, unit_interval},
                      Field{"lacunarity", &Noise::lacunarity, Range{1, 8}},
                      Field{"distortion", &Noise::distortion, Range{-1000, 1000}},
                      Field{"turbulence", &Noise::turbulence},
                      Field{"color", &Noise::color}};
  }

  bool operator==(const Noise&) const = default;
};

enum class VoronoiOutput : uint8_t { distance, edge, color };

constexpr std::array<std::string_view, 3> names_of(VoronoiOutput /*tag*/) { return {"distance", "edge", "color"}; }

/// Worley's cells. Distances are in the spacing of their sites.
struct Voronoi {
  float scale = 5;
  float randomness = 1;
  VoronoiOutput output = VoronoiOutput::distance;

  static constexpr auto fields() {
    return std::tuple{Field{"scale", &Voronoi::scale, Range{0, 1e9}},
                      Field{"randomness", &Voronoi::randomness, unit_interval}, Field{"output", &Voronoi::output}};
  }

  bool operator==(const Voronoi&) const = default;
};

/// `linear` is X, clamped to the range from 0 to 1; `radial` the angle around Z; `spherical` 1 less the distance from
/// the origin; and `position` the coordinates themselves.
enum class Gradient : uint8_t { linear, radial, spherical, position };

constexpr std::array<std::string_view, 4> names_of(Gradient /*tag*/) {
  return {"linear", "radial", "spherical", "position"};
}

struct RampStop {
  float position = 0;
  Rgb color{0};

  static constexpr auto fields() {
    return std::tuple{Field{"position", &RampStop::position, Range{-1e9, 1e9}},
                      Field{"color", &RampStop::color, Range{0, 1e9}, Quantity::color}};
  }

  bool operator==(const RampStop&) const = default;
};

enum class RampInterpolation : uint8_t { linear, constant, smooth };

constexpr std::array<std::string_view, 3> names_of(RampInterpolation /*tag*/) {
  return {"linear", "constant", "smooth"};
}

/// Maps a luminance to a colour. The stops may be in any order.
struct Ramp {
  std::vector<RampStop> stops{{0, Rgb(0)}, {1, Rgb(1)}};
  RampInterpolation interpolation = RampInterpolation::linear;

  static constexpr auto fields() {
    return std::tuple{Field{"stops", &Ramp::stops}, Field{"interpolation", &Ramp::interpolation}};
  }

  std::optional<FieldProblem> find_conflict() const {
    if (stops.empty() || stops.size() > 256) return FieldProblem{"stops", "must have from 1 to 256 items"};
    for (const RampStop& stop : stops) {
      if (const auto complaint = find_complaint(stop, {})) return FieldProblem{"stops", *complaint};
    }
    return std::nullopt;
  }

  bool operator==(const Ramp&) const = default;
};

/// Those before `add` take one operand.
enum class MathOperation : uint8_t {
  absolute,
  sine,
  floor,
  fraction,
  saturate,
  length,
  add,
  subtract,
  multiply,
  divide,
  power,
  minimum,
  maximum,
  modulo,
  less_than,
  greater_than,
  screen,
  overlay,
  dot
};

constexpr std::array<std::string_view, 19> names_of(MathOperation /*tag*/) {
  return {"absolute",  "sine",         "floor",  "fraction", "saturate", "length",  "add",
          "subtract",  "multiply",     "divide", "power",    "minimum",  "maximum", "modulo",
          "less_than", "greater_than", "screen", "overlay",  "dot"};
}

}  // namespace twinray
