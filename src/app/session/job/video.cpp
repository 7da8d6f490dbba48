#include "app/session/job/video.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "app/session/job/sequence.h"
#include "app/session/output/outputs.h"
#include "base/error.h"
#include "base/file_descriptor.h"
#include "base/helper_program.h"
#include "base/lowercase.h"
#include "base/read_file.h"
#include "base/write_file.h"

namespace twinray {
namespace {

namespace fs = std::filesystem;

/// Runs ffmpeg in a folder, so that no name of the user's is among its arguments. Returns whether it succeeded.
bool run_ffmpeg(std::vector<std::string> arguments, const fs::path& folder) {
  arguments.insert(arguments.begin(), "ffmpeg");
  try {
    const FileDescriptor discard(open("/dev/null", O_WRONLY | O_CLOEXEC));
    const pid_t process = start_program("ffmpeg", std::move(arguments), {{discard.number(), STDOUT_FILENO}}, folder);
    int status = 0;
    return TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) == process && status == 0;
  } catch (const std::system_error&) {
    return false;
  }
}

std::vector<std::string> encoder_arguments(std::string_view extension, bool has_alpha) {
  if (extension == ".gif")
    return {"-filter_complex", "split[a][b];[a]palettegen[colors];[b][colors]paletteuse", "-loop", "0"};
  // Players need even sides and 4:2:0. Without the tags, they guess the colour space from the size.
  const std::string filter =
      fmt::format("{}scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709:flags=accurate_rnd+full_chroma_int+bicubic",
                  has_alpha ? "premultiply=inplace=1," : "");
  return {"-vf",        filter,         "-pix_fmt",  "yuv420p",          "-crf",
          "16",         "-colorspace",  "bt709",     "-color_primaries", "bt709",
          "-color_trc", "iec61966-2-1", "-movflags", "+faststart"};
}

/// The comment by which a video says which render it holds.
std::string comment_for(const std::string& render_hash) { return "twinray:render=" + render_hash; }

/// ffmpeg writes no comment into a GIF, so one is put before its last byte, as a Comment Extension.
void add_gif_comment(std::string& gif, const std::string& comment) {
  if (!gif.empty()) gif.insert(gif.size() - 1, "\x21\xfe" + (static_cast<char>(comment.size()) + comment) + '\0');
}

}  // namespace

bool is_video(const fs::path& output) {
  return lowercase_extension(output) == ".mp4" || lowercase_extension(output) == ".gif";
}

Videos::Videos(RenderOptions& options, const JobOptions& job, bool is_shared) {
  std::ranges::copy_if(options.images, std::back_inserter(paths_), is_video);
  if (paths_.empty()) return;
  const std::string name = paths_.front().string();
  if (is_shared) throw InputError(name + ": render-mpi writes no videos; write images, and encode those");
  if (job.all_cameras) throw InputError(name + ": a video shows one camera, and so cannot go with --all-cameras");
  if (!run_ffmpeg({"-version"}, "."))
    throw InputError(name +
                     ": a video needs the program ffmpeg, which could not be run; install it, or write .png frames");

  for (fs::path& path : paths_) path = expand_pattern(path, labels_of(options, job));
  check_destinations(paths_);
  folder_ = paths_.front().parent_path() / fmt::format(".{}.frames", sanitize_file_name(paths_.front().filename()));
  std::erase_if(options.images, is_video);
  // A pattern without a place for the variant would be given one.
  options.images.push_back(folder_ / (job.all_variants ? "{variant}/{frame}.png" : "{frame}.png"));
  frames_ = folder_ / job.variant_in_files.value_or("");
}

void Videos::skip_if_finished(const std::string& render_hash, RenderOptions& options) {
  const auto is_finished = [&](const fs::path& path) {
    return is_regular_file(path) && MappedFile(path).bytes().find(comment_for(render_hash)) != std::string_view::npos;
  };
  if (paths_.empty() || !std::ranges::all_of(paths_, is_finished)) return;
  paths_.clear();
  options.images.pop_back();
  std::error_code ignored;
  for (const fs::path& empty : {frames_, folder_}) remove(empty, ignored);
}

void Videos::encode(Interval frames, const std::string& render_hash, const OpenedScene& opened,
                    const Reporter& reporter) const {
  if (paths_.empty()) return;
  const RenderSettings& settings = opened.scene.settings;
  for (const fs::path& path : paths_) {
    check_is_not_an_input(path, opened.files);
    const std::string extension = lowercase_extension(path);
    std::vector<std::string> arguments{"-nostdin",
                                       "-loglevel",
                                       "error",
                                       "-y",
                                       "-framerate",
                                       fmt::to_string(settings.fps),
                                       "-start_number",
                                       fmt::to_string(frames.begin),
                                       "-i",
                                       "%04d.png",
                                       "-frames:v",
                                       fmt::to_string(frames.size())};
    std::ranges::move(encoder_arguments(extension, settings.transparent), std::back_inserter(arguments));
    arguments.insert(arguments.end(), {"-metadata", "comment=" + comment_for(render_hash), "video" + extension});
    if (!run_ffmpeg(arguments, frames_))
      throw OutputError(fmt::format("{}: ffmpeg failed; the frames are in {}", path.string(), frames_.string()));
    std::string video = read_file(frames_ / arguments.back());
    if (extension == ".gif") add_gif_comment(video, comment_for(render_hash));
    write_file(path, video);
  }
  std::error_code ignored;
  remove_all(folder_, ignored);
  reporter.say("Wrote " + list_of(paths_));
}

}  // namespace twinray
