#include "formats/expression/expression.hpp"

#include <cmath>
#include <numbers>

#include "support/catch.hpp"

namespace raytrace {
namespace {

double x = 0;
const double* lookup(std::string_view name) { return name == "x" || name == "\"HOH\"" ? &x : nullptr; }

ExpressionError error_of(std::string_view text) {
  try {
    const Expression expression(text, lookup);
  } catch (const ExpressionError& error) {
    return error;
  }
  return {"no error", 0};
}

TEST_CASE("expressions follow the rules of arithmetic") {
  using std::numbers::pi;
  const std::pair<const char*, double> cases[] = {
      {"1 + 2 * 3", 7},
      {"-x^2", -9},
      {"2^3^2", 512},
      {"2**x", 8},
      {"7 % x", 1},
      {"-7 % x", 2},
      {"2 * 7 % 4", 2},
      {"x%2==1", 1},
      {"7 / 2", 3.5},
      {"floor(-0.5)", -1},
      {"round(2.5)", 3},
      {"fract(-0.25)", 0.75},
      {"PI", pi},
      {"Tau / 2", pi},
      {"log(e)", 1},
      {"COS (radians(60))", 0.5},
      {"hypot(x, 4)", 5},
      {"atan2(1, 0)", pi / 2},
      {"clamp(x, 0, 2)", 2},
      {"mix(10, 20, 0.25)", 12.5},
      {"max(1, x, 2)", 3},
      {"x > 2 ? 5 : 6", 5},
      {"x != 3 or x <= 3", 1},
      {"x > 1 AND x < 2", 0},
      {"!x", 0},
      {"!x + 2", 2},
      {"5 * !0 == 2 ^ !x + 4", 1},
      {"!!x", 1},
      {"floor(3 * (x * 30) / 10)", 27},
      {"not(x == 4)", 1},
      {"1e3 + .5 + 2.", 1002.5},
      {"smoothstep(0, 6, x)", 0.5},
      {"0.5 && 1", 1},
      {"0.5 || 0", 1},
      {"x == \"HOH\"", 1},
      {"x - -1", 4},
      {"-x % 2", 1},
      {"2^-1", 0.5},
      {"!0 && !(x < 0)", 1},
      {"10 - x - 2", 5},
  };
  x = 3;
  for (const auto& [text, expected] : cases) {
    INFO(text);
    CHECK(Expression(text, lookup).evaluate() == Approx(expected).epsilon(1e-15));
  }
}

TEST_CASE("an expression reads its variables afresh each time") {
  const Expression square("x * x", lookup);
  for (const double value : {1.0, -4.0, 0.5}) {
    x = value;
    CHECK(square.evaluate() == value * value);
  }
}

TEST_CASE("faults in an expression name their cause") {
  const std::pair<const char*, const char*> cases[] = {
      {"x = 1", "'=='"},     {"1 +", "ends too soon"}, {"", "ends too soon"},    {"0,5", "comma"},
      {"sqr(x)", "'sqrt'"},  {"2 x", "operator"},      {"(1", "bracket"},        {"sin(1, 2)", "too many"},
      {"pow(2)", "too few"}, {"1e999", "finite"},      {"random()", "'random'"}, {"\"CA\"", "not a number"},
      {"1; 2", "character"}, {"x ? 1", "':'"},
  };
  for (const auto& [text, words] : cases) {
    const std::string message = error_of(text).what();
    INFO(text << ": " << message);
    CHECK(message.find(words) != std::string::npos);
  }
  CHECK(error_of("1 + why").offset == 4);
  CHECK(error_of("1 + why").unknown_name == "why");
  CHECK(std::string(error_of(std::string(100'000, '(')).what()).find("at most") != std::string::npos);
}

TEST_CASE("a fault early in a long expression leaves later messages whole") {
  std::string text = "1 & 1";
  while (text.size() < 3000) text += "+1";
  CHECK(error_of(text).offset == 2);
  CHECK(std::string(error_of("1 2").what()).find("operator") != std::string::npos);
}

TEST_CASE("random numbers have their distribution's mean and variance") {
  const std::tuple<const char*, double, double> cases[] = {{"random()", 0.5, 1.0 / 12},
                                                           {"rand(2, 8)", 5, 3},
                                                           {"gauss(1, 2)", 1, 4},
                                                           {"hash(x, 7)", 0.5, 1.0 / 12}};
  for (const auto& [text, mean, variance] : cases) {
    std::uint64_t state = 1;
    const Expression draw(text, lookup, &state);
    CHECK(state == 1);
    constexpr int count = 40'000;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; ++i) {
      x = i;
      const double deviation = draw.evaluate() - mean;
      sum += deviation;
      squares += deviation * deviation;
    }
    INFO(text);
    CHECK(std::abs(sum / count) < 4 * std::sqrt(variance / count));
    CHECK(squares / count == Approx(variance).epsilon(0.03));
  }
}

}  // namespace
}  // namespace raytrace
