#include "app/viewer/gl/image_layer.h"

#include <fmt/format.h>

#include "base/image/color/tone_map.h"
#include "base/image/compare/heat_map.h"
#include "base/math/portable.h"
#include "embedded/fullscreen_vert.h"
#include "embedded/heat_frag.h"
#include "embedded/tone_map_frag.h"

namespace twinray::viewer::gl {
namespace {

std::string tone_map_source() {
  std::string source;
  int value = 0;
  for (const std::string_view name : names_of(ToneCurve{})) {
    source += fmt::format("const int curve_{} = {};\n", name, value++);
  }
  return source.append(embedded::tone_map_frag);
}

}  // namespace

void ImageLayer::load(const Image& image) {
  reserve({image.width(), image.height()});
  glBindTexture(GL_TEXTURE_2D, values_.texture());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, GL_RGB, GL_FLOAT, image.pixels().data());
}

void ImageLayer::load(const cuda::DeviceImage& image) {
  reserve({image.width(), image.height()});
  try {
    if (!shared_) shared_ = cuda::share_texture(values_.texture());
    shared_->write(image);
  } catch (const DeviceError& error) {
    shared_.reset();
    throw InteropError(error.what());
  }
}

void ImageLayer::reserve(Size size) {
  if (size.x > colors_.size().x || size.y > colors_.size().y) {
    shared_.reset();
    size_ = {1, 1};
    values_.resize(size);
    colors_.resize(size);
  }
  size_ = size;
}

Rgb ImageLayer::value_at(Size pixel) const {
  Rgb value(0);
  values_.bind(size_);
  glReadPixels(pixel.x, pixel.y, 1, 1, GL_RGB, GL_FLOAT, &value);
  return value;
}

DisplayTransform::DisplayTransform()
    : tone_map_(embedded::fullscreen_vert, tone_map_source()), heat_(embedded::fullscreen_vert, embedded::heat_frag) {}

void DisplayTransform::tone_map(const ImageLayer& radiance, const Display& display) const {
  tone_map_.use();
  tone_map_.set("source", radiance.values(), 0);
  tone_map_.set("gain", portable::pow(2, display.exposure));
  const Matrix3 balance = white_balance_of(display).value_or(Matrix3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  tone_map_.set("balance_red", balance.x);
  tone_map_.set("balance_green", balance.y);
  tone_map_.set("balance_blue", balance.z);
  tone_map_.set("curve", static_cast<int>(display.tone_curve));
  tone_map_.set("inverse_gamma", 1 / display.gamma);
  tone_map_.draw_fullscreen(radiance.colors(), radiance.size());
}

void DisplayTransform::draw_heat_map(const ImageLayer& errors) const {
  heat_.use();
  heat_.set("source", errors.values(), 0);
  heat_.set("decades", float{heat_decades});
  for (size_t stop = 0; stop < heat_ramp.size(); ++stop) {
    heat_.set(fmt::format("ramp[{}]", stop).c_str(), heat_ramp[stop]);
  }
  heat_.draw_fullscreen(errors.colors(), errors.size());
}

}  // namespace twinray::viewer::gl
