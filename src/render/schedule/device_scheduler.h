#pragma once

#include <functional>
#include <memory>

#include "render/device/backend.h"
#include "render/schedule/tile_sizer.h"

namespace twinray {

/// The devices that work on one image: a lead, which develops it, and any helpers. Each takes passes as it becomes
/// free, sized to its own speed.
///
/// A device that fails is dropped, and what it has traced since the last back-up is traced again by the others. Once
/// none is left the error is thrown; and if there is a back-up, the lead is then a CPU that holds it.
class DeviceScheduler {
 public:
  explicit DeviceScheduler(std::unique_ptr<Backend> lead);

  /// Before the first upload.
  void add_helper(std::unique_ptr<Worker> helper);

  uint64_t upload(const FlatScene& scene);

  /// Hands the samples to another lead, if that has the scene. If that fails, nothing changes.
  void replace_lead(std::unique_ptr<Backend> lead, bool has_scene);

  /// After an upload: discards the samples so far, and the second takes others in their place.
  void start();
  void resume(SavedFilm saved);

  /// Goes on with these pixels alone. The ledger must be complete up to its end.
  void choose(std::vector<uint32_t> pixels);

  /// Traces some of what is missing among the samples, for about this long.
  void trace(Interval samples, double seconds);

  /// The second has all of the samples in its film.
  Backend& lead() const { return *lead_; }
  Backend& gathered();

  /// Gathers all samples on the host too, where they outlast any device.
  SavedFilmView back_up();

  const FilmCoverage& coverage() const { return coverage_; }
  const kernel::TraceStats& stats() const { return stats_; }
  bool has_helpers() const { return members_.size() > 1; }
  std::vector<std::string> names() const;

  /// What has failed since the last call, and why.
  std::vector<std::string> take_losses() { return std::exchange(losses_, {}); }

 private:
  struct Member {
    Worker* worker;
    std::unique_ptr<Worker> owned;  ///< Null for the lead.
    TileSizer tile_sizer;
    SampleCoverage unsaved;  ///< What its film holds beyond the back-up.
    bool is_tracing = true;
    std::optional<std::string> failure;
  };

  /// Calls work(member) for all at once, and drops those that fail. Returns whether none did.
  bool for_each_member(const std::function<void(Member&)>& work);
  void drop_failed();
  void announce_coverage();
  bool needs_back_up() const { return has_helpers() || lead_->film_on_host() == nullptr; }

  const FlatScene* scene_ = nullptr;
  std::unique_ptr<Backend> lead_;
  std::vector<Member> members_;  ///< The lead first.
  FilmCoverage coverage_;
  std::optional<SavedFilm> backup_;  ///< The lead's film includes it.
  bool has_exposed_films_ = false;   ///< A failed pass may leave samples that the coverage does not know of.
  kernel::TraceStats stats_;
  std::vector<std::string> losses_;
};

}  // namespace twinray
