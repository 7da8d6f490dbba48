#include "app/session/job/checkpoint_file.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "app/session/output/metadata.h"
#include "app/session/renderer/aovs.h"
#include "app/session/setup/console.h"
#include "base/error.h"
#include "base/write_file.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// Returns when the file was last written, or the earliest of all times if it is not there.
fs::file_time_type time_of_writing(const fs::path& path) {
  std::error_code absent;
  return last_write_time(path, absent);
}

bool is_at(const fs::path& path, const FileDescriptor& file) {
  struct stat named{};
  struct stat held{};
  return stat(path.c_str(), &named) == 0 && fstat(file.number(), &held) == 0 && named.st_ino == held.st_ino;
}

/// Returns those of the scene's corrections that the checkpoint's release did not have.
Corrections corrections_since(const Checkpoint& checkpoint, Corrections corrections) {
  const std::string listed = fmt::format(" {},", corrections_in(checkpoint.fingerprint));
  std::erase_if(corrections, [&](const Correction& each) {
    return listed.find(fmt::format(" {},", each.name)) != std::string::npos;
  });
  return corrections;
}

/// The corrections that change a part of the fingerprint too: which files a scene reads, or one of its settings.
constexpr std::array side_effects{
    std::pair{correction::camera_size, "width"},        std::pair{correction::camera_size, "height"},
    std::pair{correction::camera_size, "crop"},         std::pair{correction::hidden_emitters, "transparent"},
    std::pair{correction::image_formats, "scene_hash"}, std::pair{correction::mitsuba_spectra, "scene_hash"},
    std::pair{correction::obj_materials, "scene_hash"}, std::pair{correction::obj_statements, "scene_hash"},
    std::pair{correction::pbrt_clamp, "firefly_clamp"}, std::pair{correction::mitsuba_depth, "max_bounces"}};

/// Renames a checkpoint to NAME.exr.old, which a job array's part-*.exr does not match, or to the first of .old2 and so
/// on that is free.
fs::path move_aside(const fs::path& path) {
  const fs::path aside = unused_path(path.string() + ".old");
  std::error_code error;
  rename(path, aside, error);
  if (error)
    throw OutputError(fmt::format("{}: cannot be moved to {}: {}", path.string(), aside.string(), error.message()));
  return aside;
}

}  // namespace

CheckpointLock::CheckpointLock(const fs::path& checkpoint, bool takes_over)
    : checkpoint_(checkpoint), last_seen_(time_of_writing(checkpoint)) {
  const fs::path target = follow_links(checkpoint);
  path_ = target.parent_path() / fmt::format(".{}.lock", target.filename().string());

  if (takes_over) unlink(path_.c_str());

  // A job that ends removes the file, perhaps between our opening it and locking it.
  do {
    file_.reset();
    const int number = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
    if (number < 0) return;
    file_.emplace(number);
    if (flock(number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw InputError(checkpoint.string() + ": another job is using this checkpoint; give each job its own");
  } while (!is_at(path_, *file_));
}

CheckpointLock::~CheckpointLock() {
  if (is_held()) unlink(path_.c_str());
}

bool CheckpointLock::is_held() const { return file_ && is_at(path_, *file_); }

void CheckpointLock::save(const std::function<void()>& write) {
  // The lock's file may also have been tidied away, which must not cost the samples.
  if (file_ && !is_held() && time_of_writing(checkpoint_) > last_seen_)
    throw OutputError(checkpoint_.string() + ": another job has taken this checkpoint over");
  write();
  last_seen_ = time_of_writing(checkpoint_);
}

void save_checkpoint(const fs::path& path, Renderer& renderer, CheckpointSource source, bool with_aovs) {
  const Scene& scene = source.scene;
  std::vector<Aov> stored = data_aovs();
  std::ranges::copy(source.mattes, std::back_inserter(stored));
  const AovImages aovs = with_aovs ? renderer.aovs(scene, stored, true) : AovImages();
  const SavedFilmView saved = renderer.save();
  ImageMetadata& attributes = source.metadata;
  attributes.merge(metadata_of(renderer.progress(), renderer.setup(), scene.display));
  if (with_aovs) attributes.merge(metadata_of_ids(scene, stored));
  attributes.merge(metadata_of_output_settings(scene.display, scene.output));
  attributes["twinray:wanted_spp"] = std::to_string(scene.settings.spp);
  write_checkpoint(path, {saved, source.fingerprint, attributes, scene.settings.transparent, aovs});
}

std::set<Aov> mattes_in(const Checkpoint& checkpoint) {
  std::set<Aov> mattes(cryptomattes.begin(), cryptomattes.end());
  std::erase_if(mattes, [&](Aov matte) { return !checkpoint.aovs.has(slice_of(matte)); });
  return mattes;
}

std::optional<std::string> find_missed_corrections(const Checkpoint& checkpoint, const fs::path& path,
                                                   const Fingerprint& fingerprint, const Corrections& corrections) {
  const Corrections newer = corrections_since(checkpoint, corrections);
  std::vector<std::string_view> changes(newer.size());
  std::ranges::transform(newer, changes.begin(), &Correction::change);

  Fingerprint compared = checkpoint.fingerprint;
  if (!newer.empty()) compared.erase("corrections");
  for (const auto& [correction, part] : side_effects) {
    if (newer.contains(correction)) compared.erase(part);
  }
  if (const auto mismatch = find_mismatch(compared, fingerprint))
    throw InputError(fmt::format("{}: the checkpoint is of another render: {}", path.string(), *mismatch));

  if (changes.empty()) return std::nullopt;
  return fmt::format("{} is from before this scene's picture was corrected: {}", path.string(),
                     fmt::join(changes, "; "));
}

Checkpoint read_checkpoint_of(const fs::path& path, const Fingerprint& fingerprint, const Corrections& corrections) {
  Checkpoint checkpoint = read_checkpoint(path);
  if (const auto missed = find_missed_corrections(checkpoint, path, fingerprint, corrections))
    throw InputError(*missed + ". Its samples cannot be added to; give the new render another file");
  if (corrections_in(checkpoint.fingerprint) != corrections_in(fingerprint)) {
    throw InputError(fmt::format("{}: the checkpoint is of another render: its corrections are {}, not {}",
                                 path.string(), corrections_in(checkpoint.fingerprint), corrections_in(fingerprint)));
  }
  return checkpoint;
}

bool would_lose_samples(const fs::path& path, const CheckpointView& replacement) {
  return exists(path) &&
         !contains_samples(replacement.saved, read_checkpoint_of(path, replacement.fingerprint, {}).view().saved);
}

std::optional<Checkpoint> checkpoint_to_continue(const fs::path& path, const Fingerprint& fingerprint,
                                                 const Corrections& corrections) {
  if (!exists(path)) return std::nullopt;
  Checkpoint checkpoint = read_checkpoint(path);
  if (const auto missed = find_missed_corrections(checkpoint, path, fingerprint, corrections)) {
    print_warning(fmt::format("starting afresh, as {}. It is kept as {}", *missed, move_aside(path).string()));
    return std::nullopt;
  }
  if (const auto warning = find_release_warning(checkpoint, path)) print_warning(*warning);
  return checkpoint;
}

}  // namespace twinray
