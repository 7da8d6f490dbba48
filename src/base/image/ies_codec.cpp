// IES LM-63 photometric files, of the editions from 1986 to 2019.

#include <fmt/format.h>

#include <charconv>
#include <functional>

#include "base/image/codecs.h"

namespace twinray::codecs {
namespace {

constexpr uint32_t ies_rows = 720;
constexpr uint32_t ies_columns = 360;

/// Reads numbers that are separated by white space or commas.
class IesNumbers {
 public:
  explicit IesNumbers(std::string_view text) : rest_(text) {}

  float take(std::string_view what) {
    rest_.remove_prefix(min(rest_.find_first_not_of(" \t\r\n,+"), rest_.size()));
    float number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc() || !is_finite(number))
      throw InputError(rest_.empty() ? fmt::format("the file ends before its {}", what)
                                     : fmt::format("expected a number for its {}", what));
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  size_t take_count(std::string_view what) {
    const float count = take(what);
    if (!(count >= 1 && count <= 1e4f)) throw InputError(fmt::format("its {} must be from 1 to 10,000", what));
    return static_cast<size_t>(count);
  }

  std::vector<float> take_list(size_t count, std::string_view what) {
    std::vector<float> numbers;
    while (numbers.size() < count) numbers.push_back(take(what));
    return numbers;
  }

 private:
  std::string_view rest_;
};

/// The table of a file, with Type C photometry.
class IesTable {
 public:
  explicit IesTable(std::string_view bytes) {
    size_t start = bytes.find("TILT=");
    while (start != std::string_view::npos && start > 0 && bytes[start - 1] != '\n' && bytes[start - 1] != '\r')
      start = bytes.find("TILT=", start + 1);
    if (start == std::string_view::npos) throw InputError("no line starts with TILT=");
    const size_t line_end = min(bytes.find_first_of("\r\n", start), bytes.size());
    IesNumbers numbers(bytes.substr(line_end));
    if (bytes.substr(start, line_end - start).find("INCLUDE") != std::string_view::npos) {
      numbers.take("tilt");
      numbers.take_list(2 * numbers.take_count("number of tilts"), "tilts");
    }

    scale_ = numbers.take_list(3, "lamps")[2];
    const size_t vertical_count = numbers.take_count("number of vertical angles");
    const size_t horizontal_count = numbers.take_count("number of horizontal angles");
    if (numbers.take("photometric type") != 1)
      throw InputError("it has Type A or B photometry, and only Type C is read");
    scale_ *= numbers.take_list(7, "size and ballast")[4];
    vertical_ = numbers.take_list(vertical_count, "vertical angles");
    horizontal_ = numbers.take_list(horizontal_count, "horizontal angles");
    candelas_ = numbers.take_list(vertical_count * horizontal_count, "candelas");
    if (!std::ranges::is_sorted(vertical_) || !std::ranges::is_sorted(horizontal_))
      throw InputError("its angles must ascend");
  }

  uint32_t columns() const { return horizontal_.size() == 1 ? 1 : ies_columns; }

  float at(float vertical, float horizontal) const {
    if (vertical < vertical_.front() || vertical > vertical_.back()) return 0;
    const auto in_plane = [&](size_t plane) {
      return between(vertical_, vertical, [&](size_t index) { return candelas_[plane * vertical_.size() + index]; });
    };
    const float first = horizontal_.front();
    const float last = horizontal_.back();
    if (first == 90 && last == 270) {
      if (horizontal < 90 || horizontal > 270) horizontal = (horizontal < 90 ? 180 : 540) - horizontal;
    } else if (last - first <= 180) {
      horizontal = min(horizontal, 360 - horizontal);
      if (last <= 90) horizontal = min(horizontal, 180 - horizontal);
    } else {
      horizontal -= 360 * floor((horizontal - first) / 360);
      if (horizontal > last)  // The file leaves out the plane that closes the circle.
        return scale_ *
               interpolate(in_plane(horizontal_.size() - 1), in_plane(0), (horizontal - last) / (first + 360 - last));
    }
    return scale_ * between(horizontal_, horizontal, in_plane);
  }

 private:
  /// Interpolates linearly among the values at some ascending angles.
  static float between(const std::vector<float>& angles, float angle, const std::function<float(size_t)>& value_at) {
    const auto after = static_cast<size_t>(std::ranges::upper_bound(angles, angle) - angles.begin());
    if (after == 0 || after == angles.size()) return value_at(after == 0 ? 0 : after - 1);
    return interpolate(value_at(after - 1), value_at(after),
                       (angle - angles[after - 1]) / (angles[after] - angles[after - 1]));
  }

  float scale_ = 1;
  std::vector<float> vertical_, horizontal_, candelas_;
};

}  // namespace

bool is_ies(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 1 << 16);
  return start.substr(0, start.find('\0')).find("TILT=") != std::string_view::npos;
}

DecodedSize measure_ies(std::string_view bytes) {
  return DecodedSize::of(IesTable(bytes).columns(), ies_rows, 1, sizeof(float));
}

Texels decode_ies(std::string_view bytes, SizeLimit limit) {
  const IesTable table(bytes);
  limit.check(table.columns(), ies_rows);
  Texels texels = blank_texels<float>(table.columns(), ies_rows, 1);
  float* value = samples_of<float>(texels).data();
  for (uint32_t row = 0; row < ies_rows; ++row) {
    for (uint32_t column = 0; column < texels.width; ++column)
      *value++ = table.at((static_cast<float>(row) + 0.5f) * 180 / ies_rows,
                          (static_cast<float>(column) + 0.5f) * 360 / ies_columns);
  }
  return texels;
}

}  // namespace twinray::codecs
