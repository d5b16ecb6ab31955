#include "functions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>

namespace raytrace {
namespace {

using std::numbers::pi;

/// SplitMix64 (Steele, Lea and Flood 2014). Unlike <random>'s distributions it is the same on every system.
std::uint64_t next_bits(std::uint64_t& state) {
  std::uint64_t bits = state += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

double to_share(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

double draw(void* state) { return to_share(next_bits(*static_cast<std::uint64_t*>(state))); }

double draw_between(void* state, double low, double high) { return std::lerp(low, high, draw(state)); }

/// The Box-Muller transform.
double draw_normal(void* state, double mean, double deviation) {
  const double reach = std::sqrt(-2 * std::log(1 - draw(state)));
  return mean + deviation * reach * std::cos(2 * pi * draw(state));
}

double hash(const double* values, int count) {
  std::uint64_t bits = 0;
  for (const double value : std::span(values, count)) {
    std::uint64_t state = bits ^ std::bit_cast<std::uint64_t>(value + 0.0);  // the sum turns -0 into 0
    bits = next_bits(state);
  }
  return to_share(bits);
}

double length(const double* values, int count) {
  double sum = 0;
  for (const double value : std::span(values, count)) sum += value * value;
  return std::sqrt(sum);
}

/// Has the divisor's sign, so that patterns carry on through zero.
double modulo(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

double clamp(double x, double low, double high) { return std::min(std::max(x, low), high); }

double smoothstep(double low, double high, double x) {
  const double t = clamp((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

double negation(double x) { return x == 0 ? 1 : 0; }

}  // namespace

void define_functions(mu::Parser& parser) {
  parser.DefineOprt("%", modulo, mu::prMUL_DIV, mu::oaLEFT, true);
  parser.DefineInfixOprt("!", negation);
  parser.DefineFun("not", negation);
  parser.DefineFun("mod", modulo);
  parser.DefineFun("clamp", clamp);
  parser.DefineFun("smoothstep", smoothstep);
  parser.DefineFun("hash", hash);
  parser.DefineFun("hypot", length);
  // clang-format off
  parser.DefineFun("floor", +[](double x) { return std::floor(x); });
  parser.DefineFun("ceil", +[](double x) { return std::ceil(x); });
  parser.DefineFun("round", +[](double x) { return std::round(x); });
  parser.DefineFun("trunc", +[](double x) { return std::trunc(x); });
  parser.DefineFun("fract", +[](double x) { return x - std::floor(x); });
  parser.DefineFun("cbrt", +[](double x) { return std::cbrt(x); });
  parser.DefineFun("radians", +[](double x) { return x / 180 * pi; });
  parser.DefineFun("degrees", +[](double x) { return x / pi * 180; });
  parser.DefineFun("pow", +[](double x, double y) { return std::pow(x, y); });
  parser.DefineFun("mix", +[](double a, double b, double t) { return std::lerp(a, b, t); });
  // clang-format on
}

void define_random_functions(mu::Parser& parser, std::uint64_t* state) {
  constexpr bool may_fold = false;
  parser.DefineFunUserData(random_without_arguments, draw, state, may_fold);
  parser.DefineFunUserData(rand_without_arguments, draw, state, may_fold);
  parser.DefineFunUserData("random", draw_between, state, may_fold);
  parser.DefineFunUserData("rand", draw_between, state, may_fold);
  parser.DefineFunUserData("gauss", draw_normal, state, may_fold);
}

}  // namespace raytrace
