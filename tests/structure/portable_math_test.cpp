#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "structure/sources.h"
#include "support/files.h"

// The last bits of libm's transcendental functions differ between devices and between versions. Whatever shapes an
// image must use those of base/math/portable.h.

namespace twinray {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

const std::set<std::string_view> libm_functions{
    "acos", "acosh",  "asin",  "asinh", "atan",   "atan2",    "atanh", "cbrt",   "cos", "cosh",  "cospi", "erf",
    "erfc", "erfinv", "exp",   "exp10", "exp2",   "expm1",    "hypot", "lgamma", "log", "log10", "log1p", "log2",
    "pow",  "rcbrt",  "rsqrt", "sin",   "sincos", "sincospi", "sinh",  "sinpi",  "tan", "tanh",  "tgamma"};

/// The beginnings of the names of glm's functions that call those of libm.
const std::vector<std::string_view> glm_families{"angle", "axisAngle", "convert", "euler",  "orient", "perspective",
                                                 "pitch", "polar",     "roll",    "rotate", "slerp",  "yaw"};

/// Also in the forms sinf, sinl, __sinf and __builtin_sin.
bool is_libm_function(std::string_view name) {
  for (const std::string_view prefix : {"__builtin_", "__"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const bool has_suffix = name.ends_with('f') || name.ends_with('l');
  return libm_functions.contains(name) || (has_suffix && libm_functions.contains(name.substr(0, name.size() - 1)));
}

/// The line without its comment and the contents of its strings.
std::string code_of(std::string_view line) {
  std::string code;
  bool in_string = false;
  for (size_t i = 0; i < line.size() && (in_string || !line.substr(i).starts_with("//")); ++i) {
    if (line.substr(i).starts_with("'\"'")) {
      i += 2;
    } else if (line[i] == '\\') {
      ++i;
    } else if (line[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      code += line[i];
    }
  }
  return code;
}

bool is_forbidden(std::string_view before, std::string_view name, std::string_view after) {
  if (before.ends_with("glm::") &&
      std::ranges::any_of(glm_families, [&](auto stem) { return name.starts_with(stem); })) {
    return true;
  }
  if (name == "glm") return before.ends_with("using namespace ");
  if (!is_libm_function(name) || before.ends_with("portable::") || before.ends_with('.') || before.ends_with("->")) {
    return false;
  }
  return after.starts_with('(') || before.ends_with("::");
}

std::vector<std::string> uses_portable_math(const std::string& file, const std::string& line) {
  if (!file.starts_with("scene/") && !file.starts_with("render/") && !file.starts_with("cuda/")) return {};
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  const std::string text = code_of(line);
  const std::string_view code = text;

  std::vector<std::string> found;
  for (size_t start = code.find_first_of(letters); start != std::string_view::npos;) {
    const size_t end = std::min(code.find_first_not_of(letters, start), code.size());
    const std::string_view name = code.substr(start, end - start);
    if (is_forbidden(code.substr(0, start), name, code.substr(end))) found.push_back(fmt::format("uses {}", name));
    start = code.find_first_of(letters, end);
  }
  return found;
}

std::vector<std::string> plant(const std::string& file, const std::string& line) {
  const test::TemporaryFolder folder;
  folder.write(file, line);
  return test::check_sources(folder.path(), uses_portable_math).violations;
}

TEST(PortableMath, NothingThatShapesAnImageCallsLibm) {
  const test::Findings findings = test::check_sources(test::source_folder() / "src", uses_portable_math);
  EXPECT_GT(findings.files_read, 50);
  EXPECT_THAT(findings.violations, IsEmpty());
}

TEST(PortableMath, PlantedCallsAreFound) {
  for (const auto& [line, name] : {std::pair{"y = std::sin(x);", "sin"},
                                   {"y = 2*powf(x, 3);", "powf"},
                                   {"y = __expf(x);", "__expf"},
                                   {"y = erf(x);", "erf"},
                                   {"y = portable::exp(log(x));", "log"},
                                   {"y = glm::acos(x);", "acos"},
                                   {"m = glm::rotate(m, x, axis);", "rotate"},
                                   {"using std::atan2;", "atan2"},
                                   {"using namespace glm;", "glm"},
                                   {R"(f('"', "\"//", tan(x));)", "tan"}}) {
    for (const char* file : {"scene/io/a.cpp", "render/kernel/a.h", "cuda/a.cu"}) {
      EXPECT_THAT(plant(file, line), ElementsAre(fmt::format("{}:1: uses {}", file, name)));
    }
  }
}

TEST(PortableMath, LookalikesPass) {
  for (const char* line : {"y = portable::pow(x, 2) * sqrt(x);", "float cos = 1;  // not cos(x)", "fail(\"sin(x)\");",
                           "file.log(x); std::rotate(a, b, c); cosine(x);"}) {
    EXPECT_THAT(plant("render/a.cpp", line), IsEmpty());
  }
  EXPECT_THAT(plant("app/cli/a.cpp", "y = std::sin(x);"), IsEmpty());
}

}  // namespace
}  // namespace twinray
