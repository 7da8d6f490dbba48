#include "scene/io/formats/pbrt/reader.h"

#include <fmt/format.h>

#include <deque>
#include <ranges>
#include <unordered_map>

#include "scene/elements/needs_uvs.h"
#include "scene/io/common/conversions.h"
#include "scene/io/formats/pbrt/curves.h"
#include "scene/io/formats/pbrt/lights.h"
#include "scene/io/formats/pbrt/materials.h"
#include "scene/io/formats/pbrt/media.h"
#include "scene/io/formats/pbrt/options.h"
#include "scene/io/formats/pbrt/shapes.h"
#include "scene/io/formats/pbrt/transform.h"

namespace twinray::io {
namespace pbrt {
namespace {

/// The state that AttributeBegin saves and AttributeEnd restores.
struct GraphicsState {
  Affine transform;
  bool is_reversed = false;
  bool moves_only_at_end = false;  ///< Transforms now apply to the end of the shutter, and only its start is drawn.
  const Statement* material = nullptr;
  const Statement* area_light = nullptr;
  const Statement* media = nullptr;  ///< The current MediumInterface.
  /// The Attribute statements, which give default parameters to all that follows.
  std::vector<const Statement*> attributes;
};

class SceneReader {
 public:
  SceneReader(const SourceFile& file, Importer& importer) : importer_(importer), document_(file, importer) {}

  FileContents read() && {
    // Names may be used before they are defined, so definitions come first, and instances last.
    document_.for_each_statement([this](const Statement& statement) { define(statement); });
    state_ = {};
    saved_.clear();
    coordinate_systems_ = {{"world", Affine()}};
    document_.for_each_statement([this](const Statement& statement) { execute(statement); });
    if (object_ != nullptr) object_location_.fail("ObjectBegin has no ObjectEnd");
    finish_curves();
    for (const auto& [statement, transform] : instances_) add_instance(*statement, transform);

    contents_.settings = options_.settings();
    contents_.camera = options_.camera();
    if (camera_media_ != nullptr && !interior_media_.contains(camera_media_->words[1])) {
      contents_.environment.medium = rendered_medium(camera_media_->words[1], camera_media_->location);
      contents_.has_unbounded_medium = contents_.environment.medium.has_value();
    }
    warn_of_exterior_media();
    return std::move(contents_);
  }

 private:
  struct PendingCurves {
    MaterialId material;
    Affine transform;
    SourceLocation location;
    MeshData data;
  };

  struct Object {
    Node node;
    std::optional<NodeId> prototype;
  };

  void define(const Statement& statement) {
    const std::string_view directive = statement.directive;
    if (update_scope(statement) || change_transform(statement)) return;
    if (directive == "Camera") coordinate_systems_["camera"] = inverse_of(state_.transform, statement.location);
    if (directive == "ReverseOrientation") state_.is_reversed = !state_.is_reversed;
    if (directive == "Shape") claim_triangles(statement);
    if (directive == "Texture") textures_.define(with_attributes(statement, "texture"), state_.transform);
    if (directive == "MakeNamedMedium") media_.define(with_attributes(statement, "medium"), state_.transform);
    if (directive == "MakeNamedMaterial" || directive == "Material")
      materials_.define(with_attributes(statement, "material"));
  }

  /// Claims a shape's triangles before any are made. A few bytes can subdivide to millions of them, and an included
  /// file can be repeated.
  void claim_triangles(const Statement& shape) {
    const auto [entry, is_new] = triangle_counts_.try_emplace(&shape);
    if (is_new) entry->second = count_triangles(with_attributes(shape, "shape"), state_.is_reversed);
    shape.location.with_error_context([&] { importer_.triangles().claim(entry->second); });
  }

  std::optional<Medium> rendered_medium(const std::string& name, const SourceLocation& location) {
    std::optional<Medium> medium = media_.named(name, location);
    if (!medium || options_.draws_media()) return medium;
    importer_.note("media are left out, as they are in pbrt without Integrator \"volpath\"");
    document_.corrected(correction::media);
    return std::nullopt;
  }

  /// Handles Attribute, and the statements that begin or end a scope. Returns whether the statement needs nothing more.
  bool update_scope(const Statement& statement) {
    const std::string_view directive = statement.directive;
    if (directive == "Attribute") {
      state_.attributes.push_back(&statement);
    } else if (directive == "AttributeBegin" || directive == "TransformBegin" || directive == "ObjectBegin") {
      if (saved_.size() == limits::nesting) statement.location.fail(nested_too_deeply());
      saved_.push_back(state_);
    } else if (directive == "AttributeEnd" || directive == "TransformEnd" || directive == "ObjectEnd") {
      if (saved_.empty()) statement.location.fail(fmt::format("{} has no beginning", directive));
      state_ = std::move(saved_.back());
      saved_.pop_back();
    } else {
      return false;
    }
    return !directive.starts_with("Object");
  }

  Statement with_attributes(Statement statement, std::string_view target) const {
    for (const auto& attribute : std::views::reverse(state_.attributes)) {
      if (attribute->words.front() != target) continue;
      attribute->accept_all();
      std::ranges::copy(attribute->parameters, std::back_inserter(statement.parameters));
    }
    return statement;
  }

  void execute(const Statement& statement) {
    const std::string_view directive = statement.directive;
    if (directive == "ActiveTransform" && statement.words.front() == "EndTime")
      document_.warn(statement.location, "moving things are drawn where they start");
    if (update_scope(statement) || change_transform(statement)) return;
    if (options_.read(statement, state_.transform)) {
      document_.warn_of_unread_parameters(statement);
      if (directive != "Camera") return;
      coordinate_systems_["camera"] = inverse_of(state_.transform, statement.location);
      camera_media_ = state_.media;
    } else if (directive == "ReverseOrientation") {
      state_.is_reversed = !state_.is_reversed;
    } else if (directive == "Material" || directive == "NamedMaterial") {
      state_.material = &statement;
    } else if (directive == "AreaLightSource") {
      state_.area_light = &area_lights_.emplace_back(with_attributes(statement, "light"));
    } else if (directive == "MediumInterface") {
      state_.media = &statement;
    } else if (directive == "LightSource") {
      const Statement light = with_attributes(statement, "light");
      read_light(light, state_.transform, options_.gain(), document_, contents_);
      document_.warn_of_unread_parameters(light);
    } else if (directive == "Shape") {
      add_shape(with_attributes(statement, "shape"));
    } else if (directive.starts_with("Object")) {
      handle_object_statement(statement);
    }
  }

  /// Handles the statements that concern the current transform, and returns whether this is one.
  bool change_transform(const Statement& statement) {
    const std::string_view directive = statement.directive;
    Affine changed = state_.transform;
    if (directive == "ActiveTransform") {
      state_.moves_only_at_end = statement.words.front() == "EndTime";
    } else if (directive == "Identity" || directive == "WorldBegin") {
      if (directive == "WorldBegin") state_.moves_only_at_end = false;
      changed = {};
    } else if (directive == "CoordinateSystem") {
      coordinate_systems_[statement.words.front()] = changed;
    } else if (directive == "CoordSysTransform") {
      const auto found = coordinate_systems_.find(statement.words.front());
      if (found == coordinate_systems_.end())
        statement.location.fail(fmt::format("unknown coordinate system {}", quote(statement.words.front())));
      changed = found->second;
    } else if (statement.numbers.size() >= 3) {
      changed = (directive == "Transform" ? Affine() : changed) * transform_of(statement);
    } else {
      return false;
    }
    if (!state_.moves_only_at_end) state_.transform = changed;
    return true;
  }

  void handle_object_statement(const Statement& statement) {
    finish_curves();
    if ((object_ != nullptr) != (statement.directive == "ObjectEnd")) {
      statement.location.fail(
          fmt::format("{} cannot stand {} an object", statement.directive, object_ != nullptr ? "inside" : "outside"));
    }
    if (statement.directive == "ObjectInstance") instances_.emplace_back(&statement, state_.transform);
    object_ = statement.directive == "ObjectBegin" ? &objects_.define(statement, {{.name = statement.words.front()}})
                                                   : nullptr;
    object_location_ = statement.location;
  }

  void add_instance(const Statement& statement, const Affine& transform) {
    Object& object = objects_.find(statement.words.front(), statement.location);
    if (!object.prototype) object.prototype = importer_.add_node(object.node, statement.location);
    const Node node{
        .name = object.node.name, .transform = glm::mat4(transform.to_matrix()), .instance = object.prototype};
    contents_.root.children.push_back(importer_.add_node(node, statement.location));
  }

  void add_shape(const Statement& statement) {
    Material material = materials_.material_for(state_.material);
    material.opacity = textures_.number(statement, "alpha", 1);
    material.opacity.value = clamp(material.opacity.value, 0.0f, 1.0f);
    if (statement.words.front() == "curve") return add_to_curves(statement, material);

    if (statement.words.front() == "plymesh") {
      statement.accept({"edgelength"});
      if (const Textured<float> height = textures_.number(statement, "displacement", 0); height.texture) {
        material.displacement = height;
        document_.corrected(correction::rarer_features);
      }
    }
    const bool has_emission_map = state_.area_light != nullptr && state_.area_light->find("filename") != nullptr;
    const bool has_power = state_.area_light != nullptr && state_.area_light->number_or("power", 0) > 0;
    const auto geometry = read_shape(statement,
                                     {state_.is_reversed, has_emission_map || needs_uvs(material),
                                      has_power ? std::optional(state_.transform) : std::nullopt},
                                     document_);
    document_.warn_of_unread_parameters(statement);
    if (!geometry) return;

    if (state_.area_light != nullptr && material.opacity.is_always(0)) {
      document_.corrected(correction::hidden_emitters);
      material.light_only = true;
      material.opacity = 1;
    }
    if (state_.area_light != nullptr)
      read_area_light(*state_.area_light, options_.gain(), *geometry, textures_, document_, material);
    if (const Statement* media = state_.media; media != nullptr && media->words[0] != media->words[1]) {
      if (!media->words[0].empty()) material.medium = rendered_medium(media->words[0], media->location);
      interior_media_.insert(media->words[0]);
      exterior_media_.emplace(media->words[1], media->location);
      if (material.medium && material.medium->has_grids())
        material.medium->move_grids(inverse_of(state_.transform * geometry->object_from_shape, statement.location));
    }

    const NodeId node =
        importer_.add_node({.name = geometry->file ? geometry->file->path.stem().string() : material.name,
                            .transform = glm::mat4((state_.transform * geometry->object_from_shape).to_matrix()),
                            .shape = geometry->shape,
                            .material = materials_.add(material, statement.location)},
                           statement.location);
    if (geometry->file) importer_.attach_mesh(node, geometry->file->path, geometry->file->options);
    (object_ != nullptr ? object_->node : contents_.root).children.push_back(node);
  }

  /// Each strand is a statement of its own, so those that follow each other in one material and space share a node.
  void add_to_curves(const Statement& statement, const Material& material) {
    if (state_.area_light != nullptr) document_.warn(statement.location, "curves give no light");
    const MaterialId id = materials_.add(material, statement.location);
    if (curves_ && (curves_->material != id || curves_->transform != state_.transform)) finish_curves();
    if (!curves_) curves_ = {id, state_.transform, statement.location};
    add_curve(statement, document_, curves_->data);
    document_.warn_of_unread_parameters(statement);
  }

  void finish_curves() {
    if (!curves_) return;
    PendingCurves curves = std::move(*curves_);
    curves_.reset();
    const Node node{.name = importer_.material(curves.material).name,
                    .transform = glm::mat4(curves.transform.to_matrix()),
                    .shape = curves.location.with_error_context(
                        [&] { return std::make_shared<const Mesh>(std::move(curves.data)); }),
                    .material = curves.material};
    (object_ != nullptr ? object_->node : contents_.root).children.push_back(importer_.add_node(node, curves.location));
  }

  /// Warns of exterior media that are lost. Here the medium outside a shape follows from what the shape is in, so that
  /// medium must fill another shape or be the camera's.
  void warn_of_exterior_media() const {
    for (const auto& [name, location] : exterior_media_) {
      const bool is_around_camera = camera_media_ != nullptr && camera_media_->words[1] == name;
      if (name.empty() || interior_media_.contains(name) || is_around_camera) continue;
      document_.warn(location, "a medium that is neither inside a shape nor around the camera is ignored");
    }
  }

  Importer& importer_;
  Document document_;
  Options options_{document_};
  Textures textures_{document_};
  Materials materials_{document_, textures_};
  Media media_{document_};
  std::optional<PendingCurves> curves_;

  GraphicsState state_;
  std::vector<GraphicsState> saved_;
  std::map<std::string, Affine> coordinate_systems_{{"world", Affine()}};
  std::deque<Statement> area_lights_;
  std::unordered_map<const Statement*, uint64_t> triangle_counts_;

  const Statement* camera_media_ = nullptr;
  std::set<std::string> interior_media_;
  std::map<std::string, SourceLocation> exterior_media_;

  NamedTable<Object> objects_{"object"};
  Object* object_ = nullptr;  ///< The object that is being defined, if any.
  SourceLocation object_location_;
  std::vector<std::pair<const Statement*, Affine>> instances_;

  FileContents contents_;
};

}  // namespace
}  // namespace pbrt

FileContents read_pbrt(const SourceFile& file, const Selection& /*selection*/, Importer& importer) {
  return pbrt::SceneReader(file, importer).read();
}

}  // namespace twinray::io
