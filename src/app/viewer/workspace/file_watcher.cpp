#include "app/viewer/workspace/file_watcher.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>

#include <array>
#include <optional>

namespace twinray::viewer {

namespace fs = std::filesystem;

FileStamp FileStamp::of(const fs::path& path) {
  std::error_code error;
  const FileStamp stamp{last_write_time(path, error), file_size(path, error)};
  return error ? FileStamp() : stamp;
}

FileStamps current_stamps(FileStamps stamps) {
  for (auto& [path, stamp] : stamps) stamp = FileStamp::of(path);
  return stamps;
}

FileWatcher::FileWatcher(Task on_change)
    : on_change_(std::move(on_change)),
      events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      stop_signal_(eventfd(0, EFD_CLOEXEC)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FileWatcher::watch(const FileStamps& files) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [folder, names] : std::exchange(names_, {})) inotify_rm_watch(events_.number(), folder);
  for (const auto& [file, stamp] : files) {
    // A symbolic link changes when it is replaced, and when its target is.
    for (const fs::path& path : {absolute(file), weakly_canonical(absolute(file))}) {
      const int folder = inotify_add_watch(events_.number(), path.parent_path().c_str(), IN_CLOSE_WRITE | IN_MOVED_TO);
      names_[check_posix(folder)].insert(path.filename());
    }
  }
}

void FileWatcher::run(const std::stop_token& stop) {
  constexpr int quiet_milliseconds = 100;
  const std::stop_callback on_stop(stop, [this] { eventfd_write(stop_signal_.number(), 1); });
  std::array<pollfd, 2> sources{{{events_.number(), POLLIN}, {stop_signal_.number(), POLLIN}}};

  using Clock = std::chrono::steady_clock;
  constexpr Clock::time_point never = Clock::time_point::max();
  Clock::time_point due = never;
  while (!stop.stop_requested()) {
    poll(sources.data(), sources.size(), due != never ? quiet_milliseconds : -1);
    if (read_events()) {
      due = Clock::now() + std::chrono::milliseconds(quiet_milliseconds);
    } else if (Clock::now() >= due) {
      due = never;
      on_change_();
    }
  }
}

bool FileWatcher::read_events() {
  const std::scoped_lock lock(mutex_);
  alignas(inotify_event) std::array<char, 4096> buffer{};
  bool is_about_ours = false;
  for (ssize_t size = 0; (size = read(events_.number(), buffer.data(), buffer.size())) > 0;) {
    for (const char* next = buffer.data(); next < buffer.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(next);
      const char* name = next + sizeof(inotify_event);
      const auto folder = names_.find(event->wd);
      is_about_ours = is_about_ours || (event->mask & IN_Q_OVERFLOW) != 0 ||
                      (event->len > 0 && folder != names_.end() && folder->second.contains(name));
      next = name + event->len;
    }
  }
  return is_about_ours;
}

}  // namespace twinray::viewer
