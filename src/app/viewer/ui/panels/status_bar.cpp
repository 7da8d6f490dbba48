#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "app/viewer/ui/common/text_format.h"
#include "app/viewer/ui/common/widgets.h"
#include "app/viewer/ui/panels/bars.h"

namespace twinray::viewer {
namespace {

uint64_t resident_bytes() {
  uint64_t mapped_pages = 0;
  uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

/// Lays fields out from the left. Each has a minimum width, so that the next does not jitter as its numbers change.
class StatusFields {
 public:
  StatusFields(Vec2 start, float end) : place_(start), end_(end) {}

  void add(std::string_view text, ImU32 color, float min_width = 0) {
    if (end_ - place_.x > scaled(40)) paint_text(place_, text, color, end_ - place_.x);
    place_.x += max(text_size(text).x, scaled(min_width)) + scaled(20);
  }

  void add_progress(float done, ImU32 color) {
    const Vec2 corner = place_ + scaled(0, 6);
    const Vec2 size = scaled(72, 5);
    place_.x += size.x + scaled(10);
    if (place_.x > end_) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, corner + size, color::control_hovered, scaled(2));
    list.AddRectFilled(corner, corner + size * Vec2(done, 1), color, scaled(2));
  }

 private:
  Vec2 place_;
  float end_;
};

std::string describe_samples(const Frame& frame) {
  if (frame.divisor > 1) return fmt::format("Preview at 1/{}", frame.divisor);
  const std::string_view pause = frame.request.is_paused && !frame.is_final ? ", paused" : "";
  return fmt::format("{} / {} spp{}", frame.primary.progress.complete_spp, frame.request.spp(), pause);
}

std::string describe_memory(const Frame& frame) {
  const uint64_t on_gpu = frame.primary.gpu_memory + (frame.secondary ? frame.secondary->gpu_memory : 0);
  const std::string host = "RAM " + format_bytes(resident_bytes());
  return on_gpu == 0 ? host : fmt::format("{}, GPU {}", host, format_bytes(on_gpu));
}

void add_frame(StatusFields& fields, const Frame& frame) {
  const Progress& progress = frame.primary.progress;
  fields.add(fmt::format("{} ({})", name_of(frame.primary.device), frame.primary.device_name), color::text);
  fields.add_progress(
      frame.divisor > 1 ? 0 : static_cast<float>(progress.complete_spp) / static_cast<float>(frame.request.spp()),
      frame.is_final ? color::good : color::accent_hovered);
  fields.add(describe_samples(frame), color::text, 96);
  fields.add(format_ray_rate(static_cast<double>(progress.rays), progress.seconds), color::quiet_text, 86);
  fields.add(describe_memory(frame), color::quiet_text, 88);
  if (const uint64_t faults = progress.not_a_number.count; faults > 0) {
    fields.add(format_count(faults, "NaN sample"), color::warning);
  }
  const UpdateReport& report = frame.upload.report;
  fields.add(fmt::format("{}  ·  {} uploaded  ·  {}", frame.upload.cause, format_bytes(report.uploaded_bytes),
                         format_milliseconds(report.build_seconds + report.upload_seconds)),
             color::quiet_text);
}

}  // namespace

void draw_status_bar(const UiContext& ui, const Rectangle& area) {
  panel("status", area, color::bar, Vec2(0), [&] {
    const Vec2 start = area.corner + Vec2(scaled(12), floor((area.size.y - ImGui::GetFontSize()) / 2));
    const bool has_readout = !ui.pixel_readout.empty();
    const std::string last = has_readout ? ui.pixel_readout : "F1: shortcuts";
    const float last_x = rint(area.far_corner().x - scaled(12) - text_size(last).x);
    paint_text({last_x, start.y}, last, has_readout ? color::text : color::faint_text);

    StatusFields fields(start, last_x - scaled(20));
    if (const std::optional<Frame>& frame = ui.workspace.rendering.frame()) add_frame(fields, *frame);
  });
}

}  // namespace twinray::viewer
