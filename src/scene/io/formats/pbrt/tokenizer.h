#pragma once

#include <algorithm>
#include <utility>

#include "scene/io/common/source_file.h"

namespace twinray::io::pbrt {

/// Splits a piece of a file into brackets, strings with their quotation marks, and other words. A # starts a comment.
class Tokenizer {
 public:
  Tokenizer(const SourceFile& file, std::string_view text) : file_(file), rest_(text) { take(); }

  /// Returns the next token without taking it. It is empty at the end of the text.
  std::string_view peek() const { return next_; }
  SourceLocation location() const { return file_.location_of(next_); }

  std::string_view take() {
    skip_blanks();
    size_t length = rest_.empty() ? 0 : 1;
    if (rest_.starts_with('"')) {
      length = length_of_string();
    } else if (!rest_.starts_with('[') && !rest_.starts_with(']')) {
      while (length < rest_.size() && !ends_word(rest_[length])) ++length;
    }
    const std::string_view token = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return std::exchange(next_, token);
  }

 private:
  static bool is_blank(char letter) { return static_cast<uint8_t>(letter) <= ' '; }
  static bool ends_word(char letter) {
    return is_blank(letter) || letter == '"' || letter == '[' || letter == ']' || letter == '#';
  }

  void skip_blanks() {
    while (!rest_.empty() && (is_blank(rest_.front()) || rest_.front() == '#')) {
      rest_.remove_prefix(rest_.front() == '#' ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : 1);
    }
  }

  size_t length_of_string() const {
    for (size_t end = 1; end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r';
         end += rest_[end] == '\\' ? 2 : 1) {
      if (rest_[end] == '"') return end + 1;
    }
    file_.location_of(rest_).fail("the string does not end on its line");
  }

  const SourceFile& file_;
  std::string_view rest_;
  std::string_view next_;
};

}  // namespace twinray::io::pbrt
