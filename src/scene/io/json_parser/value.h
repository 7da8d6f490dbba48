#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "scene/io/common/source_file.h"

namespace twinray::io::json {

struct Member;

/// A JSON value with its location in its file. The readers of scene.json and of glTF both use it.
struct Value {
  /// A number. It is kept as text, so that it is rounded once, to the type that it is read as.
  struct Numeral {
    std::string_view text;
  };
  using Array = std::vector<Value>;
  using Members = std::vector<Member>;

  SourceLocation location;
  std::variant<std::nullptr_t, bool, Numeral, std::string, Array, Members> contents;
};

struct Member {
  std::string key;
  SourceLocation key_location;
  Value value;
};

/// Parses a file. It accepts comments, trailing commas, NaN and Infinity, and refuses repeated keys. The result points
/// into the file.
Value parse(const SourceFile& file);

}  // namespace twinray::io::json
