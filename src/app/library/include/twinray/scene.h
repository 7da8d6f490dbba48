#pragma once

#include <twinray/error.h>

#include <twinray/assets.h>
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
  std::optional<double> fit{};
  bool lights = true;
  bool two_sided = false;
  bool studio = false;
};

struct SaveOptions {
  /// Names models and images where they are, with any edits as overrides, and so follows later changes to them.
  bool references = false;
};

/// The least and the greatest X, Y and Z.
using Box = std::array<std::array<double, 3>, 2>;

/// One appearance of a node in the world. A node inside a file or a prototype has one for each placement.
struct NodeInfo {
  std::string name;
  std::optional<uint32_t> parent;  ///< An index into the same list.
  Matrix world_transform{};
  bool is_visible = true;  ///< It is false if the node or any above it is hidden.
  uint32_t class_id = 0;   ///< Its own or the inherited "class", or 0.
  uint32_t object_id = 0;  ///< The number of its shape in Pass::object_id, or 0 if it has none.
  bool has_light = false;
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

  /// Packs the scene with all that it needs, for from_bytes() in another process of the same release.
  std::string to_bytes() const;
  static Scene from_bytes(std::string_view bytes);

  /// Applies text in the form of scene.json. It may name the scene's materials and cameras, these meshes as shapes,
  /// these textures as images, and these grids in media.
  /// The keys of "camera", "render", "display", "output", "background" and "environment" change one by one, and null
  /// restores a default. Materials and cameras replace those of the same name, nodes are added, and the rest is
  /// replaced. Paths are from the current folder.
  void edit(std::string_view json, const std::map<std::string, Mesh>& meshes = {},
            const std::map<std::string, Texture>& textures = {}, const std::map<std::string, Grid>& grids = {});

  /// Changes some keys of every material that has the name, and keeps the others. The text is a JSON object. Null
  /// restores a default, a plain value takes the place of a texture, and a "factor" alone keeps the texture.
  void update_material(std::string_view name, std::string_view json,
                       const std::map<std::string, Texture>& textures = {},
                       const std::map<std::string, Grid>& grids = {});

  // Each of these changes every node that has the name.

  /// Sets the transform relative to the parent. It takes the place of any animation.
  void set_transform(std::string_view node, const Matrix& transform);
  /// Changes some keys of the light, as update_material() does.
  void update_light(std::string_view node, std::string_view json);

  /// Changes some of "camera_visible", "casts_shadows", "shadow_catcher", "holdout", "light_group", "subdivision" and
  /// "crease_angle" in the same way.
  void update_node(std::string_view node, std::string_view json);

  /// Sets "dynamic", which makes moving the node as cheap as moving an instance.
  void set_dynamic(std::string_view node, bool is_dynamic);

  /// Sets "class", or with 0 makes the node inherit it.
  void set_class(std::string_view node, uint32_t class_id);

  void set_visible(std::string_view node, bool is_visible);
  void set_mesh(std::string_view node, const Mesh& mesh);

  /// Assigns a material. As a node's "material" does, it covers all of a file or an instance, but not children that
  /// have their own.
  void set_material(std::string_view node, std::string_view material);

  /// Removes the nodes, everything below them, and the materials that their files brought. It renumbers the ids.
  void remove(std::string_view node);

  /// Returns the transform of the first node that has the name, relative to its parent.
  Matrix transform(std::string_view node) const;

  /// Returns the transform to world space of the first appearance of a node that has the name.
  Matrix world_transform(std::string_view node) const;

  /// Returns the tight box, in world space, of all that is drawn at or below the nodes that have the name. All is 0 if
  /// nothing is.
  Box bounds_of(std::string_view node) const;

  /// Returns the triangles that are drawn at or below the nodes that have the name, or in the whole scene, as they are
  /// posed now and in world space. Spheres, disks and cylinders have none.
  Mesh posed_mesh(std::optional<std::string_view> node = {}) const;

  /// Lists the nodes in the scene's order, parents first, without the root.
  std::vector<NodeInfo> nodes() const;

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
  Box bounds() const;

  /// Returns the names of the nodes, sorted and each once.
  std::vector<std::string> node_names() const;

  /// Returns the names of the cameras, in the scene's order.
  std::vector<std::string> camera_names() const;

  /// Returns the numbers in Pass::object_id of all the shapes at or below the nodes that have the name.
  std::vector<int32_t> object_ids(std::string_view node) const;

  /// Returns the name at each number in Pass::object_id, where 0 is the background.
  std::vector<std::string> object_names() const;

  /// Returns the name at each number in Pass::instance_id, where 0 is the background.
  std::vector<std::string> instance_names() const;

  /// Returns the name at each number in Pass::material_id, where 0 is the background. The material 1, "default", is
  /// that of shapes which name none; it cannot be edited or assigned.
  std::vector<std::string> material_names() const;

  /// Returns the name of each three channels of Pass::light_groups.
  std::vector<std::string> light_groups() const;

  /// Lists what load(), save(), edit() and set_time() have dropped or approximated, in order and each once.
  std::vector<std::string> warnings() const;

  struct State;  ///< Opaque.

 private:
  friend class Renderer;
  std::unique_ptr<State> state_;
};

}  // namespace twinray::v1
