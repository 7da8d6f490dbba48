#pragma once

#include <twinray/error.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace twinray::v1 {

/// Values that a texture can name as its "attribute": one number, or three, for each vertex.
struct MeshAttribute {
  std::string name;
  std::span<const float> values;
};

/// The arrays of a mesh, each with a vertex's or a triangle's numbers together. Only the positions and the indices are
/// required.
struct MeshArrays {
  std::span<const float> positions;   ///< X, Y, Z.
  std::span<const uint32_t> indices;  ///< Three for each triangle, counter-clockwise from the front.
  std::span<const float> normals{};   ///< X, Y, Z.
  std::span<const float> uvs{};       ///< U, V, from the image's top left.
  std::span<const float> colors{};    ///< Linear R, G, B, for a material with "vertex_color".
  std::span<const float> second_uvs{};
  std::vector<MeshAttribute> attributes{};
};

/// Round strands, each through consecutive points. A linear strand of one point is a sphere.
struct CurveArrays {
  std::span<const float> points;     ///< X, Y, Z.
  std::span<const float> radii;      ///< One for each point.
  std::span<const uint32_t> counts;  ///< The points of each strand.
  std::string basis = "linear";      ///< As in scene.json: linear, bspline or uncapped_bspline.
  std::span<const float> uvs{};      ///< As in MeshArrays.
  std::span<const float> colors{};
};

/// Triangles or curves that never change. Copies, and all the nodes that have it as their shape, share them.
class TWINRAY_PUBLIC Mesh {
 public:
  /// Copies the arrays.
  explicit Mesh(const MeshArrays& arrays);
  static Mesh curves(const CurveArrays& arrays);
  Mesh(const Mesh& other) = default;  // It is never moved, and so never empty.
  Mesh& operator=(const Mesh& other) = default;
  ~Mesh() = default;

  /// The arrays last as long as the mesh or any copy of it.
  MeshArrays arrays() const;
  CurveArrays curve_arrays() const;  ///< Its radii and counts are empty for triangles.

  struct State;  ///< Opaque.

 private:
  friend class Scene;
  explicit Mesh(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

/// The size of an image in memory. Its rows run from the top, and a pixel's channels are together.
struct TextureShape {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 3;  ///< Grey; grey and alpha; RGB; or RGBA. Alpha is not multiplied in.
};

/// An image that is decoded once and never changes. It can stand for any "image" in an edit. Copies share it.
class TWINRAY_PUBLIC Texture {
 public:
  /// Reads any format that a scene may name.
  explicit Texture(const std::filesystem::path& path);

  // These copy the samples. As in files, integers are sRGB where they give a colour, and floats are linear.
  Texture(std::span<const uint8_t> samples, const TextureShape& shape);
  Texture(std::span<const uint16_t> samples, const TextureShape& shape);
  Texture(std::span<const float> samples, const TextureShape& shape);

  Texture(const Texture& other) = default;  // It is never moved, and so never empty.
  Texture& operator=(const Texture& other) = default;
  ~Texture() = default;

  /// Decodes the bytes of an image file.
  static Texture from_bytes(std::string bytes);

  /// Returns the bytes of an image file that from_bytes() decodes to the same texture.
  std::string to_bytes() const;

  uint32_t width() const;
  uint32_t height() const;

  /// Says whether any texels were invalid, and have been clamped.
  std::vector<std::string> warnings() const;

  struct State;  ///< Opaque.

 private:
  friend class Scene;
  explicit Texture(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

/// The size of a grid in memory, and the box that it fills. A voxel's channels are together, and then X varies fastest.
struct GridShape {
  std::array<uint32_t, 3> voxels{};  ///< Along X, Y and Z.
  uint32_t channels = 1;             ///< 1 or 3.
  std::array<float, 3> lower{0, 0, 0}, upper{1, 1, 1};
};

/// Voxels that never change. It can stand for any grid of a medium in an edit. Copies share it.
class TWINRAY_PUBLIC Grid {
 public:
  /// Copies the values, and keeps no memory for the regions where they are 0.
  Grid(std::span<const float> values, const GridShape& shape);
  Grid(const Grid& other) = default;  // It is never moved, and so never empty.
  Grid& operator=(const Grid& other) = default;
  ~Grid() = default;

  // The bytes are those of one of Mitsuba's .vol files.
  static Grid from_bytes(std::string_view bytes);
  std::string to_bytes() const;

  struct State;  ///< Opaque.

 private:
  friend class Scene;
  explicit Grid(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// Edits keep the models and images that they have read, so that placing one again loads nothing. This sets how many
/// bytes of those the process keeps once no scene uses them. It is 512 MB to begin with.
TWINRAY_PUBLIC void set_file_cache_size(uint64_t bytes);

}  // namespace twinray::v1
