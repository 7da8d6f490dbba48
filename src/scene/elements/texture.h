#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>

#include <functional>
#include "base/boxed.h"
#include "base/field.h"
#include "base/image/texels.h"
#include "scene/elements/patterns.h"

namespace twinray {

class TextureImage;
using SharedImage = std::shared_ptr<const TextureImage>;

/// A decoded image, together with the bytes of its file. It is immutable, and textures and copies of a scene share it.
class TextureImage {
 public:
  /// UDIM tiles by number: 1001 + u + 10 v, for the unit square of UV space whose lower left corner is (u, v).
  using Tiles = std::map<uint32_t, SharedImage>;

  /// Throws InputError if the bytes are not an image. The path is absolute, or empty if it has no file of its own.
  TextureImage(std::string name, std::string file_bytes, std::filesystem::path path = {});

  /// Selects deferred decoding, so that a loader can decode many images in parallel. The image must not be used until
  /// decode() has returned.
  struct Undecoded {};
  TextureImage(std::string name, std::filesystem::path path, Undecoded /*tag*/)
      : name_(std::move(name)), path_(std::move(path)) {}
  void decode(std::string file_bytes);

  /// Wraps an image that was computed, and has no file. Knowing that it is opaque saves a look at every texel.
  explicit TextureImage(Texels texels, bool is_opaque = false);

  /// Makes a UDIM set. The path is the pattern of the tiles' file names.
  TextureImage(Tiles tiles, std::filesystem::path path)
      : name_(path.filename()), path_(std::move(path)), tiles_(std::move(tiles)) {}

  const std::string& name() const { return name_; }
  const std::filesystem::path& path() const { return path_; }

  /// The encoded file, which is kept so that saving a scene loses nothing.
  std::string_view file_bytes() const { return file_bytes_; }

  /// The UDIM tiles. It is empty for a single image.
  const Tiles& tiles() const { return tiles_; }

  /// The decoded texels. For a UDIM set they are those of the first tile.
  const Texels& texels() const { return tiles_.empty() ? texels_ : tiles_.begin()->second->texels(); }

  /// The least and the greatest alpha, over all tiles.
  Vec2 alpha_range() const;
  bool has_transparency() const { return alpha_range().x < 1; }

 private:
  std::string name_;
  std::filesystem::path path_;
  std::string file_bytes_;
  Tiles tiles_;
  Texels texels_{};
  Vec2 alpha_range_{1};
};

enum class Wrap : uint8_t { repeat, mirror, clamp };
enum class TexelFilter : uint8_t { linear, nearest };

/// A texture's transfer function. With `automatic`, an integer image is sRGB where it gives a colour, and every other
/// image is linear.
enum class Encoding : uint8_t { automatic, srgb, linear };

/// Which channel a texture reads. With `automatic`, a colour parameter gets RGB, a scalar gets the luminance, and an
/// opacity gets the alpha if the image has any. `alpha_or_mean` is the alpha if the image has any, and else the mean of
/// red, green and blue, as in pbrt.
enum class Channel : uint8_t { automatic, red, green, blue, alpha, luminance, alpha_or_mean };

constexpr std::array<std::string_view, 3> names_of(Wrap /*tag*/) { return {"repeat", "mirror", "clamp"}; }
constexpr std::array<std::string_view, 2> names_of(TexelFilter /*tag*/) { return {"linear", "nearest"}; }
constexpr std::array<std::string_view, 3> names_of(Encoding /*tag*/) { return {"automatic", "srgb", "linear"}; }
constexpr std::array<std::string_view, 7> names_of(Channel /*tag*/) {
  return {"automatic", "red", "green", "blue", "alpha", "luminance", "alpha_or_mean"};
}

/// A checkerboard with two by two squares in each unit of UV space. The top left and bottom right squares are `even`.
struct Checker {
  Rgb even{0.8f};
  Rgb odd{0.2f};

  static constexpr auto fields() {
    return std::tuple{Field{"even", &Checker::even, non_negative, Quantity::color},
                      Field{"odd", &Checker::odd, non_negative, Quantity::color}};
  }

  bool operator==(const Checker&) const = default;
};

struct TextureMath;
struct TextureMix;

/// The product of those of its sources that are present: an image, a checkerboard, the vertex colour, and so on. Its
/// channel, gain, bias, exponent and ramp are then applied, in that order. For an image and a checkerboard, the
/// coordinates are scaled, rotated and then offset.
struct Texture {
  SharedImage image;
  std::optional<Checker> checker;
  bool vertex_color = false;
  Vec2 scale{1};
  float rotate = 0;  ///< In degrees, from +U towards -V, as in glTF.
  Vec2 offset{0};
  uint32_t uv_set = 0;
  Wrap wrap = Wrap::repeat;
  std::optional<Wrap> wrap_v;  ///< The wrap mode along V. If absent, `wrap` applies to both axes.
  TexelFilter filter = TexelFilter::linear;
  Encoding encoding = Encoding::automatic;
  Channel channel = Channel::automatic;
  float gain = 1;  ///< The value is (gain * value + bias)^exponent, and never below 0.
  float bias = 0;
  float exponent = 1;

  // The sources and options that make it a graph.
  std::optional<Noise> noise;
  std::optional<Voronoi> voronoi;
  std::optional<Gradient> gradient;
  std::string attribute;
  Boxed<TextureMath> math;
  Boxed<TextureMix> mix;
  Coordinates coordinates = Coordinates::uv;
  Boxed<Texture> vector;  ///< If present, its value takes the place of the coordinates.
  std::optional<Mapping> mapping;
  std::optional<Ramp> ramp;

  static constexpr auto fields() {
    return std::tuple{Field{"image", &Texture::image},
                      Field{"checker", &Texture::checker},
                      Field{"vertex_color", &Texture::vertex_color},
                      Field{"scale", &Texture::scale, Range{}, Quantity::size},
                      Field{"rotate", &Texture::rotate, Range{}, Quantity::degrees},
                      Field{"offset", &Texture::offset},
                      Field{"uv_set", &Texture::uv_set, Range{0, 1}},
                      Field{"wrap", &Texture::wrap},
                      Field{"wrap_v", &Texture::wrap_v},
                      Field{"filter", &Texture::filter},
                      Field{"encoding", &Texture::encoding},
                      Field{"channel", &Texture::channel},
                      Field{"gain", &Texture::gain, Range{-1e9, 1e9}},
                      Field{"bias", &Texture::bias, Range{-1e9, 1e9}},
                      Field{"exponent", &Texture::exponent, Range{0.0625, 16}},
                      Field{"noise", &Texture::noise},
                      Field{"voronoi", &Texture::voronoi},
                      Field{"gradient", &Texture::gradient},
                      Field{"attribute", &Texture::attribute},
                      Field{"math", &Texture::math},
                      Field{"mix", &Texture::mix},
                      Field{"coordinates", &Texture::coordinates},
                      Field{"vector", &Texture::vector},
                      Field{"mapping", &Texture::mapping},
                      Field{"ramp", &Texture::ramp}};
  }

  /// Whether it has a source besides the image, the checkerboard and the vertex colour.
  bool has_computed_source() const { return noise || voronoi || gradient || !attribute.empty() || math || mix; }
  bool is_graph() const { return has_computed_source() || coordinates != Coordinates::uv || vector || mapping || ramp; }

  /// Whether the test holds for this texture, or for any that it is made of.
  bool any_node(const std::function<bool(const Texture&)>& test) const;

  std::optional<FieldProblem> find_conflict() const;

  bool operator==(const Texture&) const = default;
};

/// A parameter that may vary over a surface: a value, times a texture if there is one.
template <typename Value>
struct Textured {
  Value value{};
  Boxed<Texture> texture;  ///< It is on the heap, as a material has many and most are absent.

  Textured() = default;

  // NOLINTNEXTLINE(*-explicit-constructor): a plain value is the usual case.
  Textured(Value factor, Boxed<Texture> pattern = {}) : value(factor), texture(std::move(pattern)) {}

  /// Whether the parameter is known to equal `constant` everywhere on the surface.
  bool is_always(Value constant) const { return value == constant && (!texture || constant == Value(0)); }

  bool operator==(const Textured&) const = default;
};

/// An operation on each channel of one or two values.
struct TextureMath {
  MathOperation operation = MathOperation::multiply;
  Textured<Rgb> a{Rgb(1)};
  Textured<Rgb> b{Rgb(1)};

  static constexpr auto fields() {
    return std::tuple{Field{"operation", &TextureMath::operation},
                      Field{"a", &TextureMath::a, Range{-1e9, 1e9}, Quantity::size},
                      Field{"b", &TextureMath::b, Range{-1e9, 1e9}, Quantity::size}};
  }

  bool operator==(const TextureMath&) const = default;
};

struct TextureMix {
  Textured<Rgb> first{Rgb(0)};
  Textured<Rgb> second{Rgb(1)};
  Textured<float> amount{0.5f};  ///< The weight of `second`.

  static constexpr auto fields() {
    return std::tuple{Field{"first", &TextureMix::first, Range{-1e9, 1e9}, Quantity::color},
                      Field{"second", &TextureMix::second, Range{-1e9, 1e9}, Quantity::color},
                      Field{"amount", &TextureMix::amount, Range{-1e9, 1e9}}};
  }

  bool operator==(const TextureMix&) const = default;
};

/// A graph of one operation.
inline Textured<Rgb> computed(MathOperation operation, Textured<Rgb> a, Textured<Rgb> b = Rgb(1)) {
  return {Rgb(1), Texture{.math = TextureMath{operation, std::move(a), std::move(b)}}};
}

template <typename Value>
std::optional<std::string> find_complaint(const Textured<Value>& parameter, const Range& range) {
  const auto complaint = find_complaint(parameter.value, range);
  return complaint ? complaint : find_complaint(parameter.texture, range);
}

}  // namespace twinray
