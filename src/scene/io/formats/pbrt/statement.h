#pragma once

#include <string>
#include <vector>

#include "base/field.h"
#include "scene/io/common/source_file.h"

namespace twinray::io::pbrt {

/// Such as: "rgb reflectance" [ 1 0 0 ]. Its values stay text until they are asked for.
struct Parameter {
  Place place;
  std::string_view type, name;
  std::string_view values;  ///< A piece of the file, without any brackets.
  mutable bool is_read = false;

  /// They are finite.
  std::vector<double> numbers() const;
  std::vector<double> numbers(size_t count) const;
  std::vector<std::string> strings() const;
  bool has_strings() const;

  /// Of its values, without reading them.
  size_t count() const;

  template <int size>
  std::vector<glm::vec<size, float>> vectors() const {
    const std::vector<double> all = numbers();
    if (all.size() % size != 0) fail("must have " + std::to_string(size) + " numbers for each item");
    std::vector<glm::vec<size, float>> grouped(all.size() / size);
    for (size_t index = 0; index < all.size(); ++index)
      grouped[index / size][static_cast<int>(index % size)] = static_cast<float>(all[index]);
    return grouped;
  }

  /// The complaint follows the name.
  [[noreturn]] void fail(std::string_view complaint) const;
};

/// Such as: Shape "sphere" "float radius" 2. Finding a parameter counts it as read.
struct Statement {
  Place place;
  std::string_view directive;
  std::vector<std::string> words;  ///< The strings before the parameters.
  std::vector<double> numbers;     ///< Of a transform.
  std::vector<Parameter> parameters;

  const Parameter* find(std::string_view name) const;
  const Parameter& require(std::string_view name) const;

  float number_or(std::string_view name, float fallback) const;
  uint32_t integer_or(std::string_view name, uint32_t fallback, const Range& range) const;
  bool flag_or(std::string_view name, bool fallback) const;
  std::string string_or(std::string_view name, std::string_view fallback) const;
  DVec3 point_or(std::string_view name, DVec3 fallback) const;

  /// Counts as read those parameters, which change nothing that an image converges to.
  void accept(std::initializer_list<std::string_view> names) const;

  /// For a statement whose loss another warning covers.
  void accept_all() const;

  /// As in: Shape "sphere".
  std::string describe() const;

  /// Returns the values, unless they are invalid.
  template <HasFields Values>
  Values checked(Values values) const {
    if (const auto problem = find_problem(values)) place.fail(describe() + ": " + problem->describe());
    return values;
  }
};

/// Checks that each directive exists and has the right number of arguments. The result points into the file.
std::vector<Statement> parse(const SourceFile& file);

}  // namespace twinray::io::pbrt
