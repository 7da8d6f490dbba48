#include "scene/io/image_queue.h"

#include <fmt/format.h>

#include "scene/io/parallel.h"
#include "scene/io/wording.h"

namespace twinray::io {
namespace {

void blame_image(const std::string& where, auto action) { blame(where + ": not a readable image", action); }

}  // namespace

SharedImage ImageQueue::add(std::string name, std::string file_bytes, std::string where) {
  blame_image(where, [&] { extension_of(file_bytes); });
  auto image = std::make_shared<TextureImage>(std::move(name), std::move(file_bytes), TextureImage::Undecoded{});
  waiting_.push_back({image, std::move(where)});
  return image;
}

void ImageQueue::decode(Warnings& warnings) {
  read_in_parallel(waiting_.size(), warnings, [&](size_t index, Warnings& own) {
    const Waiting& next = waiting_[index];
    blame_image(next.where, [&] { next.image->decode(); });
    if (const uint64_t count = next.image->texels().repaired; count > 0) {
      own.add(next.where,
              fmt::format(
                  "{} has {} texel{} with a NaN or a negative value, read as 0, or with one above 1e18, read as that",
                  quote(next.image->name()), count, count == 1 ? "" : "s"));
    }
  });
  waiting_.clear();
}

}  // namespace twinray::io
