#include "app/viewer/gl/image_layer.h"

#include <fmt/format.h>

#include "base/image/compare/heat_map.h"
#include "base/math/portable.h"
#include "embedded/cover_vert.h"
#include "embedded/develop_frag.h"
#include "embedded/heat_frag.h"

namespace twinray::viewer::gl {
namespace {

std::string develop_source() {
  std::string source;
  int value = 0;
  for (const std::string_view name : names_of(ToneCurve{})) {
    source += fmt::format("const int curve_{} = {};\n", name, value++);
  }
  return source.append(embedded::develop_frag);
}

}  // namespace

void ImageLayer::load(const Image& image) {
  make_room({image.width(), image.height()});
  glBindTexture(GL_TEXTURE_2D, values_.texture());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, GL_RGB, GL_FLOAT, image.pixels().data());
}

void ImageLayer::load(const cuda::DeviceImage& image) {
  make_room({image.width(), image.height()});
  try {
    if (!shared_) shared_ = cuda::share_texture(values_.texture());
    shared_->write(image);
  } catch (const DeviceError& error) {
    shared_.reset();
    throw InteropError(error.what());
  }
}

void ImageLayer::make_room(Size size) {
  if (size.x > picture_.size().x || size.y > picture_.size().y) {
    shared_.reset();
    size_ = {1, 1};
    values_.resize(size);
    picture_.resize(size);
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
    : develop_(embedded::cover_vert, develop_source()), heat_(embedded::cover_vert, embedded::heat_frag) {}

void DisplayTransform::develop(const ImageLayer& radiance, const Display& display) const {
  develop_.use();
  develop_.set("source", radiance.values(), 0);
  develop_.set("gain", portable::pow(2, display.exposure));
  develop_.set("curve", static_cast<int>(display.tone_curve));
  develop_.set("inverse_gamma", 1 / display.gamma);
  develop_.cover(radiance.picture(), radiance.size());
}

void DisplayTransform::develop_heat_map(const ImageLayer& gaps) const {
  heat_.use();
  heat_.set("source", gaps.values(), 0);
  heat_.set("decades", float{heat_decades});
  for (size_t stop = 0; stop < heat_ramp.size(); ++stop) {
    heat_.set(fmt::format("ramp[{}]", stop).c_str(), heat_ramp[stop]);
  }
  heat_.cover(gaps.picture(), gaps.size());
}

}  // namespace twinray::viewer::gl
