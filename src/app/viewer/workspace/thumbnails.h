#pragma once

#include <deque>
#include <map>

#include "app/viewer/workspace/background_worker.h"
#include "scene/graph/scene.h"

namespace twinray::viewer {

/// An opaque picture of 8 bits a channel, in sRGB.
using Thumbnail = std::shared_ptr<const Texels>;

/// Makes small pictures of images and materials, and keeps the latest. It belongs to the UI thread.
class Thumbnails {
 public:
  explicit Thumbnails(Inbox& inbox) : worker_(inbox) {}

  Thumbnail of(const SharedImage& image);

  /// Returns a ball of the material under the studio's light. Until the CPU has rendered that, it returns the last
  /// picture of this id, or null. The inbox then wakes the caller, who should ask again.
  Thumbnail of(const Scene& scene, MaterialId id);

  /// The same for a material that is no Mix, and has no id.
  Thumbnail of(const Material& material) { return of_parts({material}); }

  /// Lets go of the images of a scene that has been closed.
  void clear();

 private:
  /// A Mix refers to earlier parts by their indices. The last part is the material itself.
  using Parts = std::vector<Material>;

  Thumbnail of_parts(Parts parts);

  std::map<std::weak_ptr<const TextureImage>, Thumbnail, std::owner_less<>> images_;
  std::deque<std::pair<Parts, Thumbnail>> materials_;
  std::map<MaterialId, Thumbnail> last_shown_;
  bool is_rendering_ = false;
  BackgroundWorker worker_;
};

}  // namespace twinray::viewer
