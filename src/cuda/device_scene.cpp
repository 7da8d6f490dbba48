#include "cuda/device_scene.h"

#include <string>

namespace twinray::cuda {
namespace {

/// The number of spare elements to allocate. A mesh that is moved gets a BLAS of its own at the end of the arrays, and
/// with room for that, the rest need not be uploaded again.
template <typename T>
uint32_t room_to_grow(const VersionedArray<T>& array) {
  // The guide grows severalfold while it is trained.
  if constexpr (std::is_same_v<T, kernel::GuideNode> || std::is_same_v<T, kernel::GuideCell>) return 4096;

  constexpr uint32_t most_bytes = 64U << 20;
  return min<uint32_t>(array.size() / 4 + 256, most_bytes / sizeof(T));
}

}  // namespace

uint64_t DeviceScene::bytes_for(const FlatScene& scene) {
  uint64_t bytes = 0;
  kernel::for_each_array(
      [&]<typename T>(const char* /*name*/, const VersionedArray<T>& array) { bytes += array.size() * sizeof(T); },
      scene.arrays);
  return bytes + scene.guide.cells.size() * (sizeof(kernel::GuideNode) + sizeof(kernel::GuideCell));
}

bool DeviceScene::has_room_for(const FlatScene& scene) const {
  bool has_room =
      scene.guide.nodes.size() <= guide_.nodes.buffer.size() && scene.guide.cells.size() <= guide_.cells.buffer.size();
  kernel::for_each_array([&](const char* /*name*/, const auto& mirror,
                             const auto& array) { has_room = has_room && array.size() <= mirror.buffer.size(); },
                         arrays_, scene.arrays);
  return has_room;
}

uint64_t DeviceScene::upload(const FlatScene& scene, uint64_t spare, const Stream& stream) {
  uint64_t copied = 0;
  const auto update = [&]<typename T>(const char* name, Mirror<T>& mirror, const VersionedArray<T>& array) {
    if (array.size() > mirror.buffer.size()) {
      const uint32_t extra = room_to_grow(array) * sizeof(T) <= spare ? room_to_grow(array) : 0;
      spare -= extra * sizeof(T);
      mirror = {};
      mirror.buffer = DeviceBuffer<T>(*memory_, array.size() + extra);
    }
    for (const Run run : array.changes_since(mirror.seen)) {
      mirror.buffer.upload({&array[run.first], run.count}, run.first, stream,
                           std::string("uploading the scene's ") + name);
      copied += run.count * sizeof(T);
    }
    mirror.size = array.size();
    mirror.seen = array.revision();
  };
  kernel::for_each_array(update, arrays_, scene.arrays);
  update("path guide", guide_.nodes, scene.guide.nodes);
  update("path guide", guide_.cells, scene.guide.cells);
  wait_for(stream, "uploading the scene");
  view_ = kernel::view_of(arrays_, scene.constants);
  view_.set_guide({scene.guide.constants, guide_.nodes.span(), guide_.cells.span()});
  return copied;
}

}  // namespace twinray::cuda
