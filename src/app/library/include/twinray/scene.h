#pragma once

#include <twinray/error.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace twinray::v1 {

/// A transform as four rows, of which the last is 0, 0, 0, 1.
using Matrix = std::array<std::array<double, 4>, 4>;

/// The arrays of a mesh, each with a vertex's or a triangle's numbers together. Only the positions and the indices are
/// required.
struct MeshArrays {
  std::span<const float> positions;   ///< X, Y, Z.
  std::span<const uint32_t> indices;  ///< Three for each triangle, counter-clockwise from the front.
  std::span<const float> normals{};   ///< X, Y, Z.
  std::span<const float> uvs{};       ///< U, V, from the image's top left.
  std::span<const float> colors{};    ///< Linear R, G, B, for a material with "vertex_color".
};

/// Triangles that never change. Copies, and all the nodes that have it as their shape, share them.
class TWINRAY_PUBLIC Mesh {
 public:
  /// Copies the arrays.
  explicit Mesh(const MeshArrays& arrays);

  Mesh(const Mesh& other) = default;  // It is never moved, and so never empty.
  Mesh& operator=(const Mesh& other) = default;
  ~Mesh() = default;

 private:
  friend class Scene;
  struct State;
  std::shared_ptr<const State> state_;
};

enum class Projection : uint8_t { perspective, orthographic, fisheye, equirectangular };

/// A camera in OpenCV's terms: X right, Y down and Z ahead, with 0, 0 at the centre of the top left pixel.
struct Calibration {
  double fx = 0, fy = 0, cx = 0, cy = 0;
  Matrix camera_to_world{};
  bool is_orthographic = false;  ///< Then fx and fy are pixels per metre. It is short for that `projection`.
  /// For a fisheye or an equirectangular camera, fx and fy are pixels per radian.
  Projection projection = Projection::perspective;
  std::array<double, 5> distortion{};  ///< OpenCV's k1, k2, p1, p2 and k3, or for a fisheye k1 to k4.
};

enum class UpAxis : uint8_t { y, z };

/// Each option means what the flag of `render` with the same name does.
struct LoadOptions {
  std::optional<std::filesystem::path> env{};
  std::optional<double> time{};  ///< A glTF file plays only if it is given one, or an animation.
  std::optional<std::string> animation{};
  std::optional<std::string> scene{};
  std::optional<std::string> variant{};
  std::map<std::string, std::string> defines{};
  UpAxis up = UpAxis::y;
  /// The scene, and any later edit of it, may read no file outside this folder.
  std::optional<std::filesystem::path> root{};
  std::optional<std::string> camera{};  ///< The name or the index of one of the file's cameras, or "auto".
};

struct SaveOptions {
  /// Names models and images where they are, with any edits as overrides, and so follows later changes to them.
  bool references = false;
};

/// Shapes, materials, lights, a camera and settings. A copy is a snapshot that shares the meshes and the images. A
/// function that throws leaves the scene as it was.
class TWINRAY_PUBLIC Scene {
 public:
  /// Makes an empty scene, with no light.
  Scene();

  /// Makes an empty scene whose edits may read no file outside `root`.
  static Scene confined_to(const std::filesystem::path& root);

  Scene(const Scene& other);
  Scene& operator=(const Scene& other);
  ~Scene();

  /// Loads any format that `render` reads, framed and lit as it would be there. If that takes an exposure, it is
  /// metered now, once, at the file's own size and cameras.
  static Scene load(const std::filesystem::path& path, const LoadOptions& options = {});

  /// Writes the scene as scene.json, by default with its meshes and images packed beside it.
  void save(const std::filesystem::path& path, const SaveOptions& options = {}) const;

  /// Applies text in the form of scene.json. It may name the scene's materials and cameras, and these meshes as shapes.
  /// The keys of "camera", "render", "display" and "environment" change one by one, and null restores a default.
  /// Materials and cameras replace those of the same name, nodes are added, and the rest is replaced. Paths are from
  /// the current folder.
  void edit(std::string_view json, const std::map<std::string, Mesh>& meshes = {});

  // Each of these changes every node that has the name.

  /// Sets the transform relative to the parent. It takes the place of any animation.
  void set_transform(std::string_view node, const Matrix& transform);
  void set_visible(std::string_view node, bool is_visible);
  void set_mesh(std::string_view node, const Mesh& mesh);

  /// Assigns a material. As a node's "material" does, it covers all of a file or an instance, but not children that
  /// have their own.
  void set_material(std::string_view node, std::string_view material);

  /// Removes the nodes, everything below them, and the materials that their files brought. It renumbers the ids.
  void remove(std::string_view node);

  /// Returns the transform of the first node that has the name, relative to its parent.
  Matrix transform(std::string_view node) const;

  /// Poses what is animated. After this or set_visible(), an automatic camera stays where it was, until nodes are
  /// added or removed.
  void set_time(double seconds);

  /// Replaces the camera by one with no depth of field. The numbers are for the image's present size, and follow later
  /// changes of scale.
  void set_calibration(const Calibration& calibration);
  Calibration calibration() const;

  uint32_t width() const;
  uint32_t height() const;
  uint32_t spp() const;

  /// Returns the least and the greatest X, Y and Z of all that is drawn. All are 0 if nothing is.
  std::array<std::array<double, 3>, 2> bounds() const;

  /// Returns the names of the nodes, sorted and each once.
  std::vector<std::string> node_names() const;

  /// Returns the names of the cameras, in the scene's order.
  std::vector<std::string> camera_names() const;

  /// Returns the numbers in Pass::object_id of all the shapes at or below the nodes that have the name.
  std::vector<int32_t> object_ids(std::string_view node) const;

  /// Returns the name at each number in Pass::object_id, where 0 is the background.
  std::vector<std::string> object_names() const;

  /// Returns the name at each number in Pass::material_id, where 0 is the background. The material 1, "default", is
  /// that of shapes which name none; it cannot be edited or assigned.
  std::vector<std::string> material_names() const;

  /// Lists what load(), save(), edit() and set_time() have dropped or approximated, in order and each once.
  std::vector<std::string> warnings() const;

 private:
  friend class Renderer;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace twinray::v1
