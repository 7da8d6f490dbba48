#include "render/flatten/storage/validate.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/error.h"

namespace twinray {
namespace {

using kernel::Instance;
using kernel::none;
using kernel::Object;
using kernel::WideNode;

// VersionedArray checks the records themselves, but cannot see past the first member of a union.
template <typename... Kinds>
constexpr bool hold_only_numbers(kernel::KindList<Kinds...> /*list*/) {
  return (holds_only_numbers<Kinds>() && ...);
}
static_assert(hold_only_numbers(kernel::MaterialKinds{}) && hold_only_numbers(kernel::LightKinds{}));
static_assert(holds_only_numbers<kernel::SceneConstants>());

/// Checks that the indices in a flat scene are in range, so that the kernels need not check them.
class Validator {
 public:
  explicit Validator(const FlatScene& flat) : scene_(flat.view()) {}

  void check_tables() const {
    check_each(scene_.textures, &Validator::check_texture);
    check_each(scene_.texture_steps, &Validator::check_step);
    check_each(scene_.object_extras, &Validator::check_extras);
    check_each(scene_.volume_details, &Validator::check_detail);
    check_each(scene_.materials, &Validator::check_material);
    check_each(scene_.objects, &Validator::check_object);
    check_each(scene_.instances, &Validator::check_instance);
    check_each(scene_.lights, &Validator::check_light);
    check_each(scene_.light_leaves, &Validator::check_light_leaf);
    check_each(scene_.lamp_nodes, &Validator::check_lamp_node);
    check_each(scene_.tracks, &Validator::check_track);
    const Record constants{"constants", 0};
    require_range(constants, scene_.lights, 0, scene_.first_local_light + scene_.light_cdf.size());
    require_range(constants, scene_.nodes, max(scene_.world_blas_root, scene_.tlas_root));
    if (scene_.film.views > 1) require_range(constants, scene_.views, 0, scene_.film.views);
    if (scene_.background.texture != none) require_range(constants, scene_.textures, scene_.background.texture);
    if (const kernel::Environment& environment = scene_.environment; environment.texture != none) {
      require_range(constants, scene_.textures, environment.texture);
      require_range(constants, scene_.environment_cdf, 0, environment.cdf_size());
    }
  }

  /// Checks the TLAS and each BLAS whose root is among the new nodes. check_tables() must have passed first.
  void check_bvhs(std::span<const Run> new_nodes) const {
    std::unordered_set<uint32_t> walked;
    const auto needs_check = [&](uint32_t root) {
      const auto run = std::ranges::upper_bound(new_nodes, root, {}, &Run::end);
      return run != new_nodes.end() && run->first <= root && walked.insert(root).second;
    };
    if (needs_check(scene_.tlas_root)) walk(scene_.tlas_root, 1, scene_.instances, [](uint32_t /*instance*/) {});
    if (needs_check(scene_.world_blas_root)) {
      walk(scene_.world_blas_root, 1, scene_.triangles,
           [&](uint32_t leaf) { check_triangle(leaf, scene_.triangles[leaf].object()); });
    }
    for (const Instance& instance : std::span(scene_.instances.data(), scene_.instances.size())) {
      if (!needs_check(instance.root)) continue;
      walk(instance.root, 1, scene_.triangles, [&](uint32_t leaf) { check_triangle(leaf, instance.object); });
    }
  }

 private:
  struct Record {
    const char* array;
    uint32_t index;
  };

  [[noreturn]] static void fail(Record record, std::string_view problem) {
    throw DeviceError(fmt::format("the flattened scene is unsound, which is a fault in Twinray: {}[{}] {}",
                                  record.array, record.index, problem));
  }

  template <typename T>
  [[gnu::noinline]] const char* name_of(const Span<const T>& array) const {
    const char* found = nullptr;
    for_each_array(
        [&](const char* name, const auto& each) { found = static_cast<const void*>(&each) == &array ? name : found; },
        scene_);
    return found;
  }

  /// Fails unless the array has the `count` elements from `first` on, to which the record refers.
  template <typename T>
  void require_range(Record record, const Span<const T>& array, uint64_t first, uint64_t count = 1) const {
    if (count == 0 || first + count <= array.size()) return;
    fail(record,
         fmt::format("refers to {}[{}], of which there are {}", name_of(array), first + count - 1, array.size()));
  }

  template <typename T>
  void check_each(const Span<const T>& array, void (Validator::*check)(Record, const T&) const) const {
    const char* name = name_of(array);
    tbb::parallel_for(tbb::blocked_range(0U, array.size(), 4096), [&](const auto& range) {
      for (uint32_t index = range.begin(); index < range.end(); ++index) (this->*check)({name, index}, array[index]);
    });
  }

  void check_texture(Record record, const kernel::Texture& texture) const {
    const kernel::ImageTexture& image = texture.image;
    const uint64_t bytes = uint64_t{image.width} * image.height * image.channels * image.channel_bytes;
    require_range(record, scene_.texels, image.first_word, divide_rounding_up<uint64_t>(bytes, sizeof(uint32_t)));
    if (image.is_srgb) require_range(record, scene_.srgb_to_linear, 0, 256);
    require_range(record, scene_.textures, record.index + 1, uint64_t{texture.tile_columns} * texture.tile_rows);
    if (texture.program != 0) require_range(record, scene_.texture_steps, texture.program - 1);
  }

  void check_step(Record record, const kernel::TextureStep& step) const {
    using Code = kernel::TextureStep::Code;
    if (step.code != Code::end) require_range(record, scene_.texture_steps, record.index + 1);
    if (step.code >= Code::image && step.code <= Code::solid_checker)
      require_range(record, scene_.textures, step.index);
    require_range(record, scene_.texture_constants, step.index, step.code == Code::transform ? 4 : step.count);
  }

  void check_extras(Record record, const kernel::ObjectExtras& extras) const {
    require_range(record, scene_.volumes, extras.volume);
    require_range(record, scene_.attributes, extras.first_attribute, extras.attribute_count);
  }

  void check_detail(Record record, const kernel::VolumeDetail& detail) const {
    require_range(record, scene_.tracks, detail.track, detail.track == none ? 0 : 1);
    for (const kernel::SparseGrid& grid : {detail.density, detail.albedo, detail.glow})
      require_range(record, scene_.grid_nodes, grid.first_node, uint64_t{grid.nodes.x} * grid.nodes.y * grid.nodes.z);
  }

  void check_material(Record record, const kernel::Material& material) const {
    const auto require_textures = [&](const auto&... values) {
      for (const uint32_t texture : {values.texture...})
        require_range(record, scene_.textures, texture, texture == none ? 0 : 1);
    };
    require_range(record, scene_.volumes, material.volume);
    require_textures(material.emission, material.opacity, material.normal_map, material.bump);

    if (material.kind >= kernel::MaterialKinds::size) fail(record, "is of no known kind");
    kernel::MaterialKinds::dispatch(
        material.kind, [&]<typename Kind>(Kind /*tag*/) { material.get<Kind>().list_textures(require_textures); });
    if (material.holds<kernel::Mix>())
      require_range(record, scene_.materials,
                    max(material.get<kernel::Mix>().first, material.get<kernel::Mix>().second));
    if (material.holds<kernel::Mix>() || material.holds<kernel::Diffuse>()) return;
    const kernel::MicrofacetParams& microfacet = material.microfacet;
    require_textures(microfacet.roughness, microfacet.anisotropy, microfacet.rotation_turns,
                     kernel::TexturedValue<float>{.texture = microfacet.direction_texture});
  }

  bool emits(const Object& object) const { return scene_.materials[object.material].is_light(); }

  void check_object(Record record, const Object& object) const {
    require_range(record, scene_.materials, object.material);
    if (!scene_.object_extras.empty()) require_range(record, scene_.object_extras, object.id);
    if (object.is(Object::moving)) require_range(record, scene_.tracks, object.id);
    if (object.is(Object::deforming)) {
      require_range(record, scene_.vertex_keys, object.first_vertex_key,
                    uint64_t{object.vertex_count} * (object.vertex_segments + 1));
    }
    if (object.shape() >= kernel::AnalyticShapes::size) fail(record, "is of no known shape");
    if (!emits(object)) return;
    require_range(record, scene_.first_lights, record.index);
    if (object.is(Object::analytic)) require_range(record, scene_.lights, scene_.first_lights[record.index]);
  }

  void check_instance(Record record, const Instance& instance) const {
    require_range(record, scene_.objects, instance.object);
    if (!instance.is_analytic()) require_range(record, scene_.nodes, instance.root);
  }

  void check_light(Record record, const kernel::Light& light) const {
    if (light.kind >= kernel::LightKinds::size) fail(record, "is of no known kind");
    if (light.is_emitting_shape()) require_range(record, scene_.objects, light.emitter().object);
    if (!light.is_emitting_shape()) require_range(record, scene_.light_options, record.index);
    if (light.track != none) require_range(record, scene_.tracks, light.track);
    if (!light.is<kernel::SphereLamp>()) return;
    const auto& lamp = light.parameters.get<kernel::SphereLamp>();
    require_range(record, scene_.light_profiles, lamp.first_value,
                  uint64_t{lamp.rows} * lamp.columns * (lamp.image_width > 0 ? 3 : 1));
  }

  void check_lamp_node(Record record, const kernel::LampNode& node) const {
    if (node.next <= record.index) fail(record, "leads backwards");
    if (node.light != none) require_range(record, scene_.light_options, node.light);
  }

  void check_track(Record record, const kernel::Track& track) const {
    if (track.segments > 0) require_range(record, scene_.motion_keys, track.first_key, uint64_t{track.segments} + 1);
  }

  void check_light_leaf(Record record, const uint32_t& light) const { require_range(record, scene_.lights, light); }

  void check_triangle(uint32_t leaf, uint32_t object_index) const {
    const Record record{"triangles", leaf};
    require_range(record, scene_.objects, object_index);
    const Object& object = scene_.objects[object_index];
    const uint64_t primitive = scene_.triangles[leaf].primitive();
    if (emits(object) && !object.is(Object::curves))
      require_range(record, scene_.lights, scene_.first_lights[object_index] + primitive);
    if (object.is(Object::has_tangents))
      require_range(record, scene_.tangents, object.first_tangent + 3 * primitive, 3);

    const bool has_vertices = object.is(Object::has_normals) || object.is(Object::has_uvs);
    const bool has_extras = object.is(Object::has_colors) || object.is(Object::has_second_uvs);
    if (!has_vertices && !has_extras && !object.is(Object::deforming)) return;
    require_range(record, scene_.faces, object.first_face + primitive);
    const Record face{"faces", static_cast<uint32_t>(object.first_face + primitive)};
    const UVec3 corners = scene_.faces[face.index];
    const uint64_t last = max(corners.x, max(corners.y, corners.z));
    if (object.is(Object::deforming) && last >= object.vertex_count) fail(face, "has a vertex with no motion keys");
    if (scene_.triangles[leaf].seams() >= kernel::CurveLeaf::bspline)
      require_range(face, scene_.curve_points, object.first_vertex_key + corners.z, 4);
    if (has_vertices) require_range(face, scene_.vertices, object.first_vertex + last);
    if (has_extras) require_range(face, scene_.vertex_extras, object.first_vertex_extra + last);
  }

  /// Checks a BVH node and all below it. `leaves` is the array of the BVH's primitives.
  void walk(uint32_t index, uint32_t depth, const auto& leaves, const auto& check_leaf) const {
    const Record record{"nodes", index};
    if (depth > kernel::max_tree_depth) fail(record, "lies too deep in its tree, or in a cycle");
    const WideNode& node = scene_.nodes[index];
    const uint32_t primitives = count_bits(node.contents & ~WideNode::child_bits);
    require_range(record, leaves, node.first_primitive, primitives);
    for (uint32_t leaf = 0; leaf < primitives; ++leaf) check_leaf(node.first_primitive + leaf);

    const uint32_t children = count_bits(node.contents & WideNode::child_bits);
    require_range(record, scene_.nodes, node.first_child, children);
    const auto descend = [&](uint32_t child) { walk(node.first_child + child, depth + 1, leaves, check_leaf); };
    if (depth <= 3) return tbb::parallel_for(0U, children, descend);
    for (uint32_t child = 0; child < children; ++child) descend(child);
  }

  kernel::SceneView scene_;
};

}  // namespace

void validate(const FlatScene& flat, Revision seen) {
  if (flat.revision() <= seen) return;
  const Validator validator(flat);
  validator.check_tables();
  validator.check_bvhs(flat.arrays.nodes.changes_since(seen));
}

}  // namespace twinray
