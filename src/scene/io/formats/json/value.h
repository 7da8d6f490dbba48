#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/io/common/source_file.h"

namespace twinray::io::json {

struct Member;

/// A JSON value that knows where it stands in its file.
struct Value {
  /// Kept as text, so that it is rounded once, to the type that it is read as.
  struct Numeral {
    std::string_view text;
  };
  using Array = std::vector<Value>;
  using Members = std::vector<Member>;

  Place place;
  std::variant<std::nullptr_t, bool, Numeral, std::string, Array, Members> contents;
};

struct Member {
  std::string key;
  Place key_place;
  Value value;
};

/// Accepts comments, trailing commas, NaN and Infinity, and refuses repeated keys. The result points into the file.
Value parse(const SourceFile& file);

}  // namespace twinray::io::json
