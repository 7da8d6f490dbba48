#include "app/viewer/gl/canvas.h"

#include <glm/common.hpp>

#include "embedded/compose_frag.h"
#include "embedded/fullscreen_vert.h"

namespace twinray::viewer::gl {
namespace {

void load_rendered_image(ImageLayer& layer, const RenderedImage& rendered) {
  if (const auto* on_host = std::get_if<HostPixels>(&rendered.pixels)) return layer.load(*on_host);
  layer.load(*std::get<DevicePixels>(rendered.pixels));
}

Size pixel_at(Vec2 point, Size size) { return glm::clamp(Size(point * Vec2(size)), Size(0), size - 1); }

}  // namespace

Canvas::Canvas() : compose_(embedded::fullscreen_vert, embedded::compose_frag) {}

void Canvas::load(const Frame& frame) {
  drawn_.reset();
  const RenderSettings& settings = frame.request.scene->settings;
  full_size_ = {settings.width, settings.height};
  view_ = view_of(frame.request.camera, settings.aspect());

  const std::shared_ptr<const Reference> loaded = std::exchange(reference_, nullptr);
  pass_values_ = frame.pass_values;
  has_right_ = false;
  difference_ = nullptr;
  if (frame.secondary) {
    const bool is_primary_left = frame.primary.device == Device::cpu;
    load_rendered_image(left_, is_primary_left ? frame.primary : *frame.secondary);
    load_rendered_image(right_, is_primary_left ? *frame.secondary : frame.primary);
  } else {
    load_rendered_image(left_, frame.primary);
    if (frame.request.reference && frame.request.reference != loaded) right_.load(frame.request.reference->image);
    reference_ = frame.request.reference;
  }
  has_right_ = frame.secondary || reference_;
  if (frame.difference) errors_.load(frame.difference->errors);
  difference_ = frame.difference;
}

void Canvas::select(const SubtreeGeometry& geometry) {
  drawn_.reset();
  mask_.set_shapes(geometry);
}

const ImageLayer& Canvas::layer_at(float x, const DrawOptions& draw_options) const {
  if (draw_options.shows_difference && difference_) return errors_;
  return has_right_ && x >= draw_options.split ? right_ : left_;
}

GLuint Canvas::texture_for(const DrawOptions& draw_options) {
  if (std::exchange(drawn_, draw_options) == draw_options) return composed_.texture();

  const ImageLayer& left = layer_at(-infinity, draw_options);
  const ImageLayer& right = layer_at(infinity, draw_options);
  if (&left == &errors_) {
    display_transform_.draw_heat_map(errors_);
  } else {
    display_transform_.tone_map(left, draw_options.display);
    if (has_right_)
      display_transform_.tone_map(right, reference_ && reference_->is_for_display ? Display() : draw_options.display);
  }
  const bool has_outline = draw_options.outline_radius > 0 && !mask_.is_empty();
  const RenderTarget& mask = has_outline ? mask_.draw(view_, draw_options.size) : left.colors();

  composed_.resize(draw_options.size);
  compose_.use();
  compose_.set("left", left.colors(), 0);
  compose_.set("right", right.colors(), 1);
  compose_.set("mask", mask, 2);
  compose_.set("left_size", Vec2(left.size()));
  compose_.set("right_size", Vec2(right.size()));
  compose_.set("output_size", Vec2(draw_options.size));
  compose_.set("split", draw_options.split * static_cast<float>(draw_options.size.x));
  compose_.set("keeps_brightest", &left == &errors_ ? 1 : 0);
  compose_.set("outline_radius", has_outline ? draw_options.outline_radius : 0.0f);
  compose_.set("outline_color", draw_options.outline_color);
  compose_.draw_fullscreen(composed_, draw_options.size);
  return composed_.texture();
}

Canvas::Probe Canvas::probe(Vec2 point, const DrawOptions& draw_options) const {
  const ImageLayer& layer = layer_at(point.x, draw_options);
  const Size pixel = pixel_at(point, layer.size());
  return {pixel_at(point, full_size_), pass_values_ ? pass_values_->at(pixel.x, pixel.y) : layer.value_at(pixel)};
}

}  // namespace twinray::viewer::gl
