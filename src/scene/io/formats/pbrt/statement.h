#pragma once

#include <string>
#include <vector>

#include "base/field.h"
#include "scene/io/common/source_file.h"

namespace twinray::io::pbrt {

/// A parameter such as "rgb reflectance" [ 1 0 0 ]. Its values stay text until they are asked for.
struct Parameter {
  SourceLocation location;
  std::string_view type, name;
  std::string_view values;  ///< It points into the file, and has no brackets.
  mutable bool is_read = false;

  /// Parses the values as numbers, and fails unless they are all finite.
  std::vector<double> numbers() const;
  std::vector<double> numbers(size_t count) const;
  std::vector<std::string> strings() const;
  bool has_strings() const;

  /// Returns the number of values, without parsing them.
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

  /// Throws InputError. The message is the parameter's name followed by the complaint.
  [[noreturn]] void fail(std::string_view complaint) const;
};

/// A statement such as Shape "sphere" "float radius" 2. Finding a parameter marks it as read.
struct Statement {
  SourceLocation location;
  std::string_view directive;
  std::vector<std::string> words;  ///< The strings before the parameters.
  std::vector<double> numbers;     ///< The arguments of a transform.
  std::vector<Parameter> parameters;

  const Parameter* find(std::string_view name) const;
  const Parameter& require(std::string_view name) const;

  float number_or(std::string_view name, float fallback) const;
  uint32_t integer_or(std::string_view name, uint32_t fallback, const Range& range) const;
  bool flag_or(std::string_view name, bool fallback) const;
  std::string string_or(std::string_view name, std::string_view fallback) const;
  DVec3 point_or(std::string_view name, DVec3 fallback) const;

  /// Marks parameters as read, so that they give no warning. It is meant for those that do not change the converged
  /// image.
  void accept(std::initializer_list<std::string_view> names) const;

  /// Marks all parameters as read, because another warning already covers the statement's loss.
  void accept_all() const;

  /// Returns text such as Shape "sphere", for messages.
  std::string describe() const;

  [[noreturn]] void fail(const FieldProblem& problem) const;

  /// Returns the values, or fails at this statement if they are invalid.
  template <HasFields Values>
  Values checked(Values values) const {
    if (const auto problem = find_problem(values)) fail(*problem);
    return values;
  }
};

/// Parses a file, and checks that each directive exists and has the right number of arguments. The result points into
/// the file.
std::vector<Statement> parse(const SourceFile& file);

}  // namespace twinray::io::pbrt
