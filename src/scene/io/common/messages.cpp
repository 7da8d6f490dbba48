#include "scene/io/common/messages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <locale>
#include <vector>

#include "base/in_quotes.h"
#include "scene/common/limits.h"

namespace twinray::io {
namespace {

/// Longer names are cut short in messages, and compared by their beginnings.
constexpr size_t max_name_length = 80;
constexpr size_t max_listed_names = 16;

/// Returns the fewest insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`, ignoring
/// case.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(a[i - 1], std::locale::classic()) == std::tolower(b[j - 1], std::locale::classic());
  };
  std::vector<size_t> table((a.size() + 1) * (b.size() + 1));
  const auto distance = [&](size_t i, size_t j) -> size_t& { return table[i * (b.size() + 1) + j]; };

  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& best = distance(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      best = std::min({distance(i - 1, j) + 1, distance(i, j - 1) + 1, distance(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) best = min(best, distance(i - 2, j - 2) + 1);
    }
  }
  return distance(a.size(), b.size());
}

}  // namespace

std::string quote(std::string_view text) {
  return in_quotes(text.substr(0, max_name_length)) + (text.size() > max_name_length ? "..." : "");
}

std::optional<std::string_view> nearest_name(std::string_view given, std::span<const std::string_view> names) {
  given = given.substr(0, max_name_length);
  std::optional<std::string_view> nearest;
  size_t least = given.size() / 2 + 1;
  for (const std::string_view name : names) {
    if (const size_t distance = edit_distance(given, name.substr(0, max_name_length)); distance < least) {
      least = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string unknown_name(std::string_view kind, std::string_view given, std::span<const std::string_view> names) {
  const std::string unknown = fmt::format("unknown {} {}", kind, quote(given));
  if (names.empty()) return unknown + "; none is defined";
  if (const auto nearest = nearest_name(given, names)) {
    return fmt::format("{}; did you mean {}?", unknown, quote(*nearest));
  }
  std::vector<std::string> choices;
  for (const std::string_view name : names.first(min(names.size(), max_listed_names))) choices.push_back(quote(name));
  if (names.size() > max_listed_names) choices.emplace_back("...");
  return fmt::format("{}; expected {}{}", unknown, names.size() > 1 ? "one of " : "", fmt::join(choices, ", "));
}

std::string describe_problem(const FieldProblem& problem, std::span<const FieldSource> sources,
                             const std::function<bool(std::string_view)>& is_given) {
  std::vector<std::string> given;
  for (const auto& [field, parameter] : sources) {
    if (field == problem.field && is_given(parameter)) given.push_back(quote(parameter));
  }
  if (given.empty()) return problem.describe();
  return fmt::format("{}, which comes from {}, {}", quote(problem.field), fmt::join(given, " and "), problem.complaint);
}

std::string describe_cycle(std::span<const std::string> members) {
  return fmt::format("{} -> {}", fmt::join(members, " -> "), members.front());
}

std::string nested_too_deeply() {
  return fmt::format("nesting is deeper than the limit of {} levels", limits::nesting);
}

}  // namespace twinray::io
