#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <utility>
#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/common/source_file.h"

namespace twinray::io {

inline std::string_view unquoted(std::string_view name) {
  return name.size() > 2 && name.starts_with('"') && name.ends_with('"') ? name.substr(1, name.size() - 2) : name;
}

/// Returns the name without any comment at its end. A # inside a word, or before a digit as in "Material #25", is part
/// of the name.
inline std::string_view without_comment(std::string_view name) {
  for (size_t hash = name.find('#', 1); hash != std::string_view::npos; hash = name.find('#', hash + 1)) {
    const bool is_number = hash + 1 < name.size() && name[hash + 1] >= '0' && name[hash + 1] <= '9';
    if (static_cast<uint8_t>(name[hash - 1]) <= ' ' && !is_number)
      return name.substr(0, name.find_last_not_of(" \t", hash - 1) + 1);
  }
  return name;
}

/// Parses a number as parse_number() does, but also accepts the mistakes of exporters: a decimal comma, a trailing
/// comma, Fortran's D for the exponent, or a decimal point in an integer.
template <Number T>
std::optional<T> parse_loose_number(std::string_view word) {
  if (const auto value = parse_number<T>(word)) return value;
  // Older Microsoft libraries print what is not finite as -1.#IND, 1.#QNAN or 1.#INF.
  if (std::is_floating_point_v<T> && word.find("1.#") <= 1) return std::numeric_limits<T>::quiet_NaN();
  std::string text(word.ends_with(',') ? word.substr(0, word.size() - 1) : word);
  std::ranges::replace(text, ',', '.');
  std::ranges::replace_if(text, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  if constexpr (std::is_integral_v<T>) {
    const std::optional<double> real = parse_number<double>(text);
    const bool is_whole =
        real && *real == floor(*real) && abs(*real) < 0x1p53 && std::in_range<T>(static_cast<int64_t>(*real));
    return is_whole ? std::optional(static_cast<T>(*real)) : std::nullopt;
  } else {
    return parse_number<T>(text);
  }
}

/// Splits text into lines and words. Lines end with LF, CRLF or CR, unless a backslash comes just before. A # starts
/// a comment.
class Scanner {
 public:
  explicit Scanner(const SourceFile& file, size_t offset = 0) : file_(&file), rest_(file.contents().substr(offset)) {}

  bool at_end() const { return rest_.empty(); }
  SourceLocation location() const { return file_->location_of(rest_); }

  /// Returns the next word on this line, which is empty if there is none.
  std::string_view word() {
    skip_blanks();
    size_t length = 0;
    while (length < rest_.size() && !ends_word(length)) ++length;
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  /// Returns the next word on this line or a later one, which is empty at the end of the file.
  std::string_view word_on_any_line() {
    while (!has_word() && !at_end()) next_line();
    return word();
  }

  /// Returns the rest of the line without the blanks at its ends. It serves for names, which may hold spaces and #.
  std::string_view rest_of_line() {
    skip_blanks();
    std::string_view text = rest_.substr(0, rest_.find_first_of("\r\n"));
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    rest_.remove_prefix(text.size());
    return text;
  }

  bool has_word() {
    skip_blanks();
    return !at_end() && !ends_word(0);
  }

  /// Skips what is left of this line.
  void next_line() {
    while (!at_end() && !is_line_end(rest_.front())) rest_.remove_prefix(1);
    if (!at_end()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  }

  template <Number T>
  T number() {
    return to_number<T>(word());
  }

  /// Takes and returns the next word if it is a number. Otherwise the scanner does not advance.
  std::optional<float> number_if_any() {
    Scanner ahead = *this;
    const std::optional<float> value = parse_loose_number<float>(ahead.word());
    if (value) *this = ahead;
    return value;
  }

  /// Parses a word that this scanner returned, or a piece of one. If it is no number, the error points at the word.
  template <Number T>
  T to_number(std::string_view word) const {
    if (const auto value = parse_loose_number<T>(word)) return *value;
    fail_expecting(std::is_integral_v<T> ? "a whole number" : "a number", word);
  }

  [[noreturn]] void fail_expecting(std::string_view expected, std::string_view word) const {
    const std::string found = !word.empty() ? quote(word) : at_end() ? "the end of the file" : "nothing";
    file_->location_of(word).fail("expected " + std::string(expected) + ", but found " + found);
  }

 private:
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  static bool is_blank(char letter) { return static_cast<uint8_t>(letter) <= ' ' && !is_line_end(letter); }

  bool joins_lines(size_t at) const { return rest_[at] == '\\' && at + 1 < rest_.size() && is_line_end(rest_[at + 1]); }
  bool ends_word(size_t at) const {
    const bool starts_comment = rest_[at] == '#' && !rest_.substr(0, at).ends_with("1.");
    return static_cast<uint8_t>(rest_[at]) <= ' ' || starts_comment || joins_lines(at);
  }

  void skip_blanks() {
    while (!at_end()) {
      if (is_blank(rest_.front())) {
        rest_.remove_prefix(1);
      } else if (joins_lines(0)) {
        next_line();
      } else {
        break;
      }
    }
  }

  const SourceFile* file_;
  std::string_view rest_;
};

}  // namespace twinray::io
