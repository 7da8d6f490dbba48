#include "app/viewer/gl/image_layer.h"

#include <fmt/format.h>

#include "base/image/color/tone_map.h"
#include "base/image/compare/heat_map.h"
#include "base/image/picture.h"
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

/// Makes an 8-bit RGBA picture opaque. The squares keep their size on the screen when a preview has fewer pixels.
void put_over_checkerboard(Texels& picture) {
  constexpr size_t squares_across = 64;
  for (size_t pixel = 0; pixel < picture.bytes.size() / 4; ++pixel) {
    const size_t square =
        pixel % picture.width * squares_across / picture.width + pixel / picture.width * squares_across / picture.width;
    const int grey = square % 2 == 0 ? 204 : 153;
    uint8_t* const rgba = &picture.bytes[4 * pixel];
    const int alpha = std::exchange(rgba[3], UINT8_MAX);
    for (int channel = 0; channel < 3; ++channel)
      rgba[channel] = static_cast<uint8_t>((rgba[channel] * alpha + grey * (255 - alpha) + 127) / 255);
  }
}

}  // namespace

void ImageLayer::load(const Image& image) {
  reserve({image.width(), image.height()});
  glBindTexture(GL_TEXTURE_2D, values_.texture());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, GL_RGB, GL_FLOAT, image.pixels().data());
}

void ImageLayer::load(std::shared_ptr<const Image> image) {
  load(*image);
  rendered_ = std::move(image);
}

bool ImageLayer::tone_map_on_host(const Display& display) const try {
  if (!rendered_ || (rendered_->alpha().empty() && rendered_->matte.background.empty() && !display.uses_ocio()))
    return false;
  Texels picture = picture_of(*rendered_, display);
  if (picture.channels == 4) put_over_checkerboard(picture);
  glBindTexture(GL_TEXTURE_2D, colors_.texture());
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.x, size_.y, picture.channels == 4 ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE,
                  picture.bytes.data());
  return true;
} catch (const InputError&) {
  return false;  // The name of an OpenColorIO view may be half typed. Saving the image reports the error.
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
  rendered_ = nullptr;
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
  if (radiance.tone_map_on_host(display)) return;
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
