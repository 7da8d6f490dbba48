#include "scene/io/formats/pbrt/statement.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scene/io/common/messages.h"
#include "scene/io/common/parse_number.h"
#include "scene/io/formats/pbrt/tokenizer.h"

namespace twinray::io::pbrt {
namespace {

constexpr auto field_sources = std::to_array<FieldSource>({{"absorption", "sigma_a"},
                                                           {"absorption", "mfp"},
                                                           {"absorption", "scale"},
                                                           {"anisotropy", "g"},
                                                           {"aperture", "lensradius"},
                                                           {"coat_albedo", "albedo"},
                                                           {"color", "reflectance"},
                                                           {"emission", "Le"},
                                                           {"emission", "Lescale"},
                                                           {"eta", "conductor.eta"},
                                                           {"focus_distance", "focaldistance"},
                                                           {"ior", "eta"},
                                                           {"k", "conductor.k"},
                                                           {"radial_roughness", "beta_n"},
                                                           {"roughness", "beta_m"},
                                                           {"sample_clamp", "maxcomponentvalue"},
                                                           {"scattering", "sigma_s"},
                                                           {"scattering", "mfp"},
                                                           {"scattering", "scale"},
                                                           {"size", "screenwindow"},
                                                           {"strength", "scale"},
                                                           {"tilt", "alpha"}});

/// The numbers of strings and of numbers that follow a directive, before any parameters.
struct Syntax {
  std::string_view directive;
  uint32_t words = 0, numbers = 0;
};

constexpr auto syntaxes = std::to_array<Syntax>({{"Accelerator", 1},
                                                 {"ActiveTransform", 1},
                                                 {"AreaLightSource", 1},
                                                 {"Attribute", 1},
                                                 {"AttributeBegin"},
                                                 {"AttributeEnd"},
                                                 {"Camera", 1},
                                                 {"ColorSpace", 1},
                                                 {"ConcatTransform", 0, 16},
                                                 {"CoordinateSystem", 1},
                                                 {"CoordSysTransform", 1},
                                                 {"Film", 1},
                                                 {"Identity"},
                                                 {"Import", 1},
                                                 {"Include", 1},
                                                 {"Integrator", 1},
                                                 {"LightSource", 1},
                                                 {"LookAt", 0, 9},
                                                 {"MakeNamedMaterial", 1},
                                                 {"MakeNamedMedium", 1},
                                                 {"Material", 1},
                                                 {"MediumInterface", 1},
                                                 {"NamedMaterial", 1},
                                                 {"ObjectBegin", 1},
                                                 {"ObjectEnd"},
                                                 {"ObjectInstance", 1},
                                                 {"Option"},
                                                 {"PixelFilter", 1},
                                                 {"ReverseOrientation"},
                                                 {"Rotate", 0, 4},
                                                 {"Sampler", 1},
                                                 {"Scale", 0, 3},
                                                 {"Shape", 1},
                                                 {"Texture", 3},
                                                 {"Transform", 0, 16},
                                                 {"TransformBegin"},
                                                 {"TransformEnd"},
                                                 {"TransformTimes", 0, 2},
                                                 {"Translate", 0, 3},
                                                 {"WorldBegin"},
                                                 {"WorldEnd"}});

[[noreturn]] void fail_expecting(const Tokenizer& tokens, std::string_view expected) {
  const std::string found = tokens.peek().empty() ? "the end of the file" : quote(tokens.peek());
  tokens.location().fail(fmt::format("expected {}, but found {}", expected, found));
}

double take_number(Tokenizer& tokens) {
  const auto number = parse_number<double>(tokens.peek());
  if (!number || !is_finite(static_cast<float>(*number))) fail_expecting(tokens, "a finite number");
  tokens.take();
  return *number;
}

/// Takes a quoted string. A backslash is kept unless it escapes a quotation mark or another backslash, so that Windows
/// paths survive.
std::string take_string(Tokenizer& tokens) {
  if (!tokens.peek().starts_with('"')) fail_expecting(tokens, "a string in quotation marks");
  const std::string_view token = tokens.take();
  std::string text;
  for (size_t index = 1; index + 1 < token.size(); ++index) {
    if (token[index] == '\\' && (token[index + 1] == '"' || token[index + 1] == '\\')) ++index;
    text += token[index];
  }
  return text;
}

Parameter take_parameter(Tokenizer& tokens, const SourceFile& file) {
  Parameter parameter{tokens.location()};
  Tokenizer declaration(file, tokens.peek().substr(1, tokens.peek().size() - 2));
  parameter.type = declaration.take();
  parameter.name = declaration.take();
  if (parameter.name.empty()) fail_expecting(tokens, "a type and a name, such as \"float radius\"");
  tokens.take();

  if (tokens.peek().empty() || tokens.peek() == "]") fail_expecting(tokens, "a value");
  parameter.values = tokens.take();
  if (parameter.values != "[") return parameter;
  while (tokens.peek() != "]") {
    if (tokens.peek().empty() || tokens.peek() == "[") fail_expecting(tokens, "\"]\"");
    tokens.take();
  }
  parameter.values = {parameter.values.end(), tokens.take().begin()};
  return parameter;
}

const Syntax& syntax_of(const Statement& statement) {
  const auto found = std::ranges::find(syntaxes, statement.directive, &Syntax::directive);
  if (found != syntaxes.end()) return *found;
  std::array<std::string_view, syntaxes.size()> names;
  std::ranges::transform(syntaxes, names.begin(), &Syntax::directive);
  statement.location.fail(unknown_name("directive", statement.directive, names));
}

Statement take_statement(Tokenizer& tokens, const SourceFile& file) {
  Statement statement{tokens.location(), tokens.take()};
  const Syntax& syntax = syntax_of(statement);
  if (statement.directive == "ActiveTransform") {
    statement.words.emplace_back(tokens.take());
    return statement;
  }
  while (statement.words.size() < syntax.words) statement.words.push_back(take_string(tokens));
  if (statement.directive == "MediumInterface") {
    statement.words.push_back(tokens.peek().starts_with('"') ? take_string(tokens) : statement.words.front());
  }

  const bool has_brackets = syntax.numbers > 0 && tokens.peek() == "[";
  if (has_brackets) tokens.take();
  while (statement.numbers.size() < syntax.numbers) statement.numbers.push_back(take_number(tokens));
  if (has_brackets && tokens.peek() != "]") fail_expecting(tokens, "\"]\"");
  if (has_brackets) tokens.take();

  while (tokens.peek().starts_with('"')) statement.parameters.push_back(take_parameter(tokens, file));
  return statement;
}

}  // namespace

size_t Parameter::count() const {
  size_t count = 0;
  for (Tokenizer tokens(*location.file, values); !tokens.peek().empty(); tokens.take()) ++count;
  return count;
}

std::vector<double> Parameter::numbers() const {
  std::vector<double> all;
  for (Tokenizer tokens(*location.file, values); !tokens.peek().empty();) all.push_back(take_number(tokens));
  return all;
}

std::vector<double> Parameter::numbers(size_t count) const {
  std::vector<double> all = numbers();
  if (all.size() != count) fail(fmt::format("must have {} number{}", count, count == 1 ? "" : "s"));
  return all;
}

std::vector<std::string> Parameter::strings() const {
  std::vector<std::string> all;
  Tokenizer tokens(*location.file, values);
  do all.push_back(take_string(tokens));
  while (!tokens.peek().empty());
  return all;
}

bool Parameter::has_strings() const { return Tokenizer(*location.file, values).peek().starts_with('"'); }

void Parameter::fail(std::string_view complaint) const { location.fail(fmt::format("{} {}", quote(name), complaint)); }

const Parameter* Statement::find(std::string_view name) const {
  const Parameter* first = nullptr;
  for (const Parameter& parameter : parameters) {
    if (parameter.name != name) continue;
    parameter.is_read = true;
    if (first == nullptr) first = &parameter;
  }
  return first;
}

const Parameter& Statement::require(std::string_view name) const {
  if (const Parameter* parameter = find(name)) return *parameter;
  location.fail(fmt::format("{} needs the parameter \"{}\"", describe(), name));
}

float Statement::number_or(std::string_view name, float fallback) const {
  const Parameter* parameter = find(name);
  return parameter != nullptr ? static_cast<float>(parameter->numbers(1).front()) : fallback;
}

uint32_t Statement::integer_or(std::string_view name, uint32_t fallback, const Range& range) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return fallback;
  const double value = parameter->numbers(1).front();
  if (value != floor(value) || !range.contains(value)) parameter->fail("must be a whole number " + range.describe());
  return static_cast<uint32_t>(value);
}

bool Statement::flag_or(std::string_view name, bool fallback) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return fallback;
  const std::string_view text = Tokenizer(*parameter->location.file, parameter->values).peek();
  if (text == "true" || text == "\"true\"") return true;
  if (text == "false" || text == "\"false\"") return false;
  parameter->fail("must be true or false");
}

std::string Statement::string_or(std::string_view name, std::string_view fallback) const {
  const Parameter* parameter = find(name);
  return parameter != nullptr ? parameter->strings().front() : std::string(fallback);
}

DVec3 Statement::point_or(std::string_view name, DVec3 fallback) const {
  const Parameter* parameter = find(name);
  if (parameter == nullptr) return fallback;
  const std::vector<double> values = parameter->numbers(3);
  return {values[0], values[1], values[2]};
}

void Statement::accept(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) find(name);
}

void Statement::accept_all() const {
  for (const Parameter& parameter : parameters) parameter.is_read = true;
}

std::string Statement::describe() const {
  return words.empty() ? std::string(directive) : fmt::format("{} {}", directive, quote(words.back()));
}

void Statement::fail(const FieldProblem& problem) const {
  const auto is_given = [&](std::string_view name) { return find(name) != nullptr; };
  location.fail(describe() + ": " + describe_problem(problem, field_sources, is_given));
}

std::vector<Statement> parse(const SourceFile& file) {
  file.require_text();
  std::vector<Statement> statements;
  for (Tokenizer tokens(file, file.contents()); !tokens.peek().empty();)
    statements.push_back(take_statement(tokens, file));
  return statements;
}

}  // namespace twinray::io::pbrt
