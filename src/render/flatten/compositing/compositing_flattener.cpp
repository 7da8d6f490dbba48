#include "render/flatten/compositing/compositing_flattener.h"

#include <algorithm>

#include "base/image/orientation.h"
#include "render/flatten/compositing/blur.h"
#include "render/flatten/shading/materials.h"
#include "render/kernel/accel/alpha_test.h"

namespace twinray {

bool CompositingFlattener::set_background(const Background& background, const SharedImage& environment_map) {
  constexpr double widest_blur = 30;
  const Background earlier = std::exchange(background_, background);
  if (background.image) {
    if (background.image == earlier.image) return false;
    image_ = background.image;
    if (std::optional<Texels> upright = apply_exif_orientation(image_->texels(), image_->file_bytes()))
      image_ = std::make_shared<const TextureImage>(std::move(*upright));
    return true;
  }
  if (background.blur == 0 || !environment_map) return std::exchange(image_, nullptr) != nullptr;
  if (image_ && background.blur == earlier.blur && blurred_source_.lock() == environment_map) return false;
  blurred_source_ = environment_map;
  image_ = blurred_map(*environment_map, background.blur * widest_blur);
  return true;
}

void CompositingFlattener::add_texture(TextureStore& textures) {
  const Texture texture{
      .image = image_, .wrap = background_.image ? Wrap::mirror : Wrap::repeat, .wrap_v = Wrap::mirror};
  texture_ = image_ ? textures.add(texture, TextureUse::color) : kernel::none;
}

void CompositingFlattener::set_placements(const Placements& placements, const FlatArrays& arrays) {
  light_groups_ = LightGroups(placements);
  has_catcher_ = has_holdout_ = hides_from_camera_ = hides_from_shadows_ = false;
  has_background_light_ = !placements.lights.empty();
  for (const PlacedShape& shape : placements.shapes) {
    if (!shape.visible) continue;
    has_catcher_ = has_catcher_ || shape.roles.is_shadow_catcher;
    has_holdout_ = has_holdout_ || shape.roles.is_holdout;
    hides_from_camera_ = hides_from_camera_ || !shape.roles.is_camera_visible;
    hides_from_shadows_ = hides_from_shadows_ || !shape.roles.casts_shadows;
    has_background_light_ = has_background_light_ ||
                            kernel::is_background_light(shape.roles.shows_background(), !shape.roles.is_camera_visible,
                                                        arrays.materials[material_index(shape.material)]);
  }
}

kernel::BackgroundKind CompositingFlattener::kind_for(const RenderSettings& settings, bool has_clear_glass) const {
  using enum kernel::BackgroundKind;
  const bool is_shown_by_shapes = has_catcher_ || has_holdout_;
  if (settings.debug_view != DebugView::off) return merged;
  if (settings.transparent) return is_shown_by_shapes || has_clear_glass ? transparent : merged;
  if (background_.is_picture()) return picture;
  return is_shown_by_shapes || background_.shows_environment() ? environment : merged;
}

void CompositingFlattener::write(const RenderSettings& settings, bool has_clear_glass,
                                 kernel::SceneConstants& constants) const {
  using kernel::KernelFeatures;
  kernel::Background& background = constants.background = {.kind = kind_for(settings, has_clear_glass)};
  kernel::FilmLayers& layers = constants.film.layers;
  layers = {background.kind, has_catcher_ && background.kind != kernel::BackgroundKind::merged, layers.passes,
            static_cast<uint8_t>(layers.passes.light_groups ? light_groups_.size() : 0)};
  constants.has_only_emitters = layers.has_catcher && !has_background_light_ &&
                                constants.environment.texture == kernel::none && is_zero(constants.environment.color);
  constants.occlusion_distance = layers.passes.occlusion ? settings.occlusion_distance : 0;

  using Glass = kernel::TransparentGlass;
  if (layers.has_background())
    background.glass =
        std::array{Glass::all, Glass::thin, Glass::nothing}.at(static_cast<size_t>(settings.transparent_glass));
  if (layers.has_plate()) {
    background.color = background_.color.value_or(Rgb(1));
    background.texture = texture_;
  }
  if (const auto& ground = background_.ground; ground && layers.has_plate()) {
    background.capture_point = ground->center + Vec3(0, ground->height, 0);
    background.dome_radius = ground->radius;
    background.ground_level = ground->center.y;
  }

  constants.has_hidden_objects = hides_from_camera_ || hides_from_shadows_;
  if (constants.has_hidden_objects) {
    constants.features |= KernelFeatures::alpha_test;
    constants.camera_ray_filter = kernel::HitFilterKind::general;
  }
  if (hides_from_shadows_) constants.other_ray_filter = kernel::HitFilterKind::general;
  // A path that passes an object keeps its distance from its last vertex, as it does in passing glass.
  if (hides_from_shadows_ || layers.has_catcher) constants.features |= KernelFeatures::clear_glass;
  if (layers.count() > 0 || hides_from_shadows_ || (hides_from_camera_ && constants.has_free_thin_walls))
    constants.features |= KernelFeatures::compositing;
}

}  // namespace twinray
