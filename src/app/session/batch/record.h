#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "scene/io/common/parse_number.h"

namespace twinray {

/// A list of texts and numbers, each ended by a zero byte, which no file name holds. It is how a batch's processes
/// talk, and what a receipt is made of. Reading past the end gives empty texts and zeros.
class Record {
 public:
  explicit Record(std::string bytes = {}) : bytes_(std::move(bytes)) {}

  const std::string& bytes() const { return bytes_; }

  Record& add(const auto& value) {
    std::string text = fmt::to_string(value);
    std::erase(text, '\0');
    bytes_.append(text).push_back('\0');
    return *this;
  }

  Record& add_list(const std::vector<std::string>& texts) {
    add(texts.size());
    for (const std::string& text : texts) add(text);
    return *this;
  }

  std::string take() {
    const size_t end = bytes_.find('\0', taken_);
    if (end == std::string::npos) return {};
    const size_t start = std::exchange(taken_, end + 1);
    return bytes_.substr(start, end - start);
  }

  template <typename Value>
  Value take_number() {
    return io::parse_number<Value>(take()).value_or(0);
  }

  std::vector<std::string> take_list() {
    std::vector<std::string> texts(std::min(take_number<size_t>(), bytes_.size()));
    for (std::string& text : texts) text = take();
    return texts;
  }

 private:
  std::string bytes_;
  size_t taken_ = 0;
};

}  // namespace twinray
