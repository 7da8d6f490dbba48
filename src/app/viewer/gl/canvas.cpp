#include "app/viewer/gl/canvas.h"

#include <glm/common.hpp>

#include "embedded/compose_frag.h"
#include "embedded/cover_vert.h"

namespace twinray::viewer::gl {
namespace {

void load_exposure(ImageLayer& layer, const Exposure& exposure) {
  std::visit([&](const auto& pixels) { layer.load(*pixels); }, exposure.pixels);
}

Size pixel_at(Vec2 point, Size size) { return glm::clamp(Size(point * Vec2(size)), Size(0), size - 1); }

}  // namespace

Canvas::Canvas() : compose_(embedded::cover_vert, embedded::compose_frag) {}

void Canvas::load(const Frame& frame) {
  drawn_.reset();
  const RenderSettings& settings = frame.request.scene->settings;
  full_size_ = {settings.width, settings.height};
  view_ = view_of(frame.request.camera, settings.aspect());

  const std::shared_ptr<const Reference> loaded = std::exchange(reference_, nullptr);
  has_right_ = false;
  difference_ = nullptr;
  if (frame.rival) {
    const bool is_own_left = frame.own.device == Device::cpu;
    load_exposure(left_, is_own_left ? frame.own : *frame.rival);
    load_exposure(right_, is_own_left ? *frame.rival : frame.own);
  } else {
    load_exposure(left_, frame.own);
    if (frame.request.reference && frame.request.reference != loaded) right_.load(frame.request.reference->image);
    reference_ = frame.request.reference;
  }
  has_right_ = frame.rival || reference_;
  if (frame.difference) gaps_.load(frame.difference->gaps);
  difference_ = frame.difference;
}

void Canvas::select(const Extent& extent) {
  drawn_.reset();
  mask_.set_shapes(extent);
}

const ImageLayer& Canvas::layer_at(float x, const Look& look) const {
  if (look.shows_difference && difference_) return gaps_;
  return has_right_ && x >= look.split ? right_ : left_;
}

GLuint Canvas::texture_for(const Look& look) {
  if (std::exchange(drawn_, look) == look) return composed_.texture();

  const ImageLayer& left = layer_at(-infinity, look);
  const ImageLayer& right = layer_at(infinity, look);
  if (&left == &gaps_) {
    darkroom_.develop_heat_map(gaps_);
  } else {
    darkroom_.develop(left, look.display);
    if (has_right_) darkroom_.develop(right, reference_ && reference_->is_for_display ? Display() : look.display);
  }
  const bool has_outline = look.outline_radius > 0 && !mask_.is_empty();
  const Target& mask = has_outline ? mask_.draw(view_, look.size) : left.picture();

  composed_.resize(look.size);
  compose_.use();
  compose_.set("left", left.picture(), 0);
  compose_.set("right", right.picture(), 1);
  compose_.set("mask", mask, 2);
  compose_.set("left_size", Vec2(left.size()));
  compose_.set("right_size", Vec2(right.size()));
  compose_.set("picture_size", Vec2(look.size));
  compose_.set("split", look.split * static_cast<float>(look.size.x));
  compose_.set("keeps_brightest", &left == &gaps_ ? 1 : 0);
  compose_.set("outline_radius", has_outline ? look.outline_radius : 0.0f);
  compose_.set("outline_color", look.outline_color);
  compose_.cover(composed_, look.size);
  return composed_.texture();
}

Canvas::Probe Canvas::probe(Vec2 point, const Look& look) const {
  const ImageLayer& layer = layer_at(point.x, look);
  return {pixel_at(point, full_size_), layer.value_at(pixel_at(point, layer.size()))};
}

}  // namespace twinray::viewer::gl
