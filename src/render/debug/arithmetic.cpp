#include "render/debug/arithmetic.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <random>

#include "render/debug/operations.h"

namespace twinray {
namespace {

/// Returns every pair of edge-case floats, followed by random pairs of any magnitude and random pairs between -2 and 2.
std::vector<Vec2> make_arguments() {
  using Limits = std::numeric_limits<float>;
  std::vector<float> edge_cases{Limits::quiet_NaN()};
  for (const float value : {0.0f,          Limits::denorm_min(),
                            1e-40f,        Limits::min(),
                            1e-20f,        0.125f,
                            0.25f,         0.5f,
                            1.0f,          1.5f,
                            2.0f,          pi,
                            88.7f,         103.9f,
                            0x1p23f,       0x1p31f,
                            0x1p47f,       1e30f,
                            Limits::max(), infinity}) {
    for (const float near : {std::nextafter(value, 0.0f), value, std::nextafter(value, infinity)}) {
      edge_cases.insert(edge_cases.end(), {near, -near});
    }
  }
  std::vector<Vec2> pairs;
  for (const float a : edge_cases) {
    for (const float b : edge_cases) pairs.emplace_back(a, b);
  }
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every machine gets the same arguments.
  const auto bits = [&] { return static_cast<uint32_t>(random()); };
  const auto small = [&] { return static_cast<float>(bits() >> 8) * 0x1p-22f - 2; };
  for (int count = 0; count < 100000; ++count) {
    // Braces fix the order of the draws.
    pairs.insert(pairs.end(), {Vec2{bit_cast<float>(bits()), bit_cast<float>(bits())}, Vec2{small(), small()}});
  }
  return pairs;
}

/// A result that follows from IEEE 754, and that common compiler flags get wrong.
struct KnownResult {
  std::string_view operation;
  Vec2 arguments;
  double result;
};

constexpr std::array known_results{
    KnownResult{"unfused product and sum", {1, -1 + 0x1p-23f}, 0x1p-23},  // Contraction keeps 2^-46 more.
    KnownResult{"fma", {1 + 0x1p-23f, -1 + 0x1p-23f}, 0x1p-23 + 0x1p-46},
    KnownResult{"product", {0x1p-126f, 0.5f}, 0x1p-127},   // Denormal results are not flushed to zero,
    KnownResult{"sum", {0x1p-149f, 0x1p-149f}, 0x1p-148},  // nor are denormal arguments.
    KnownResult{"quotient", {5, 3}, 0x1.aaaaaap0},         // Multiplying by 1/3 gives 0x1.aaaaacp0.
    KnownResult{"sqrt", {2, 0}, 0x1.6a09e6p0}};

std::vector<std::string_view> operation_names() {
  std::vector<std::string_view> names;
  kernel::operate({}, [&](const char* name, double /*result*/) { names.emplace_back(name); });
  return names;
}

/// Whether two results have the same bits. All NaNs count as equal, since no NaN gets into the film.
bool is_same(double a, double b) { return bit_cast<uint64_t>(a) == bit_cast<uint64_t>(b) || (is_nan(a) && is_nan(b)); }

std::string describe(std::string_view operation, Vec2 arguments, double result, std::string_view source,
                     double wanted) {
  return fmt::format("{} of {:a}, {:a} is {:a}, but {} gives {:a}", operation, arguments.x, arguments.y, result, source,
                     wanted);
}

}  // namespace

size_t operation_count() { return operation_names().size(); }

std::vector<double> operate_on_cpu(std::span<const Vec2> arguments) {
  const size_t count = operation_count();
  std::vector<double> results(arguments.size() * count);
  tbb::parallel_for(size_t{0}, arguments.size(), [&](size_t index) {
    size_t next = index * count;
    kernel::operate(arguments[index], [&](const char* /*name*/, double result) { results[next++] = result; });
  });
  return results;
}

std::vector<std::string> find_arithmetic_faults(const ArithmeticProbe& calculate) {
  const std::vector<std::string_view> names = operation_names();
  const std::vector<Vec2> arguments = make_arguments();
  const std::vector<double> expected = operate_on_cpu(arguments);
  const std::vector<double> results = calculate(arguments);

  std::vector<std::string> faults;
  for (const auto& [operation, pair, wanted] : known_results) {
    const double result = calculate({&pair, 1}).at(std::ranges::find(names, operation) - names.begin());
    if (!is_same(result, wanted)) faults.push_back(describe(operation, pair, result, "IEEE 754", wanted));
  }
  for (size_t operation = 0; operation < names.size(); ++operation) {
    for (size_t index = operation; index < results.size(); index += names.size()) {
      if (is_same(results[index], expected[index])) continue;
      faults.push_back(
          describe(names[operation], arguments[index / names.size()], results[index], "the CPU", expected[index]));
      break;
    }
  }
  return faults;
}

}  // namespace twinray
