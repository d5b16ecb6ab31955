#include "functions.hpp"

#include <muParserDef.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>
#include <variant>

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

struct Function {
  std::string_view name;
  std::variant<std::monostate, muFun1_t, muFun2_t, muFun3_t, muMultFun_t> body =
      {};  ///< none if muparser has it
};

// clang-format off
constexpr Function functions[] = {
    {"sin"}, {"cos"}, {"tan"}, {"asin"}, {"acos"}, {"atan"}, {"atan2"},
    {"sinh"}, {"cosh"}, {"tanh"}, {"acosh"}, {"atanh"},
    {"sqrt"}, {"exp"}, {"log"}, {"ln"}, {"log2"}, {"log10"},
    {"abs"}, {"sign"}, {"min"}, {"max"}, {"sum"}, {"avg"},
    {"not", negation}, {"mod", modulo}, {"clamp", clamp}, {"smoothstep", smoothstep},
    {"hash", hash}, {"hypot", length},
    {"floor", +[](double x) { return std::floor(x); }},
    {"ceil", +[](double x) { return std::ceil(x); }},
    {"round", +[](double x) { return std::round(x); }},
    {"trunc", +[](double x) { return std::trunc(x); }},
    {"fract", +[](double x) { return x - std::floor(x); }},
    {"asinh", +[](double x) { return std::asinh(x); }},
    {"cbrt", +[](double x) { return std::cbrt(x); }},
    {"radians", +[](double x) { return x / 180 * pi; }},
    {"degrees", +[](double x) { return x / pi * 180; }},
    {"pow", +[](double x, double y) { return std::pow(x, y); }},
    {"mix", +[](double a, double b, double t) { return std::lerp(a, b, t); }},
};
// clang-format on

constexpr muBool_t may_fold = 0;

struct Definer {
  muParserHandle_t parser;
  const char* name;

  void operator()(std::monostate /*built_in*/) const {}
  void operator()(muFun1_t body) const { mupDefineFun1(parser, name, body, may_fold); }
  void operator()(muFun2_t body) const { mupDefineFun2(parser, name, body, may_fold); }
  void operator()(muFun3_t body) const { mupDefineFun3(parser, name, body, may_fold); }
  void operator()(muMultFun_t body) const { mupDefineMultFun(parser, name, body, may_fold); }
};

}  // namespace

void define_operators(muParserHandle_t parser) {
  mupDefineOprt(parser, "%", modulo, mu::prMUL_DIV, muOPRT_ASCT_LEFT, may_fold);
  const auto negate_right = [](double /*left*/, double right) { return negation(right); };
  mupDefineOprt(parser, "~", negate_right, mu::prPOW + 1, muOPRT_ASCT_RIGHT, may_fold);
}

std::vector<std::string_view> function_names(bool with_random) {
  std::vector<std::string_view> names;
  if (with_random) names = {"random", "rand", "gauss"};
  for (const Function& function : functions) names.push_back(function.name);
  return names;
}

std::string define_function(muParserHandle_t parser, const std::string& name, bool has_arguments,
                            std::uint64_t* random_state) {
  if (const auto* known = std::ranges::find(functions, name, &Function::name); known != std::end(functions)) {
    std::visit(Definer{parser, name.c_str()}, known->body);
  } else if (has_arguments || name == "gauss") {
    const auto body = name == "gauss" ? draw_normal : draw_between;
    mupDefineFunUserData2(parser, name.c_str(), body, random_state, may_fold);
  } else {
    // muparser gives a name one number of arguments.
    mupDefineFunUserData0(parser, "draw", draw, random_state, may_fold);
    return "draw";
  }
  return name;
}

}  // namespace raytrace
