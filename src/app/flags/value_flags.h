#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <optional>
#include <string>

#include "app/flags/argument_parser.h"
#include "app/session/setup/values.h"
#include "base/error.h"

// Flags whose text is parsed into a typed variable.

namespace twinray {

/// Adds a flag whose text `parse` turns into `target`. If the flag is repeated, the last one counts.
template <typename Target, typename Parse>
Flag add_value_flag(Command& command, const std::string& name, const std::string& placeholder, Target& target,
                    Parse parse, const std::string& help) {
  const auto store = [name, &target, parse](const std::string& text) {
    try {
      target = parse(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}, not \"{}\"", name, error.what(), text));
    }
  };
  return command.add_value(name, placeholder, store, help);
}

/// Adds a flag that stands for one field of a scene's settings, and takes the same values.
template <HasFields Owner, typename Value>
Flag add_field_flag(Command& command, const std::string& name, std::optional<Value>& target, Value Owner::* member,
                    const std::string& help) {
  const auto parse = [member](std::string_view text) { return parse_field(text, member); };
  if constexpr (std::is_enum_v<Value>) {
    return add_value_flag(command, name, "NAME", target, parse,
                          fmt::format("{}: {}", help, fmt::join(names_of(Value{}), ", ")));
  } else {
    return add_value_flag(command, name, std::is_integral_v<Value> ? "N" : "X", target, parse, help);
  }
}

inline std::filesystem::path parse_path(const std::string& text) {
  if (text.empty()) throw InputError("must be the name of a file");
  return text;
}

}  // namespace twinray
