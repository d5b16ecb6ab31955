#include "expression.hpp"

#include <fmt/core.h>
#include <muParserDef.h>

#include <algorithm>

#include "base/text.hpp"
#include "functions.hpp"
#include "translation.hpp"

namespace raytrace {
namespace {

constexpr const char* stray_comma = "a comma only separates arguments; write decimals with a point";

ExpressionError in_our_words(muParserHandle_t parser, const Translation& translation, std::string_view text) {
  const auto place = static_cast<std::size_t>(std::max(MUPARSER(mupGetErrorPos)(parser), 0));
  const std::size_t at = place < translation.origins.size() ? translation.origins[place] : text.size();
  // Only for a function's name: other tokens can be long enough to overrun muparser's buffer.
  const auto function = [&] { return lower_case(MUPARSER(mupGetErrorToken)(parser)); };
  switch (MUPARSER(mupGetErrorCode)(parser)) {
    case mu::ecTOO_MANY_PARAMS: return {fmt::format("too many arguments for '{}'", function()), at};
    case mu::ecTOO_FEW_PARAMS: return {fmt::format("too few arguments for '{}'", function()), at};
    case mu::ecMISSING_PARENS: return {"a closing bracket is missing", text.size()};
    case mu::ecMISSING_ELSE_CLAUSE: return {"'?' needs its ':'", text.size()};
    case mu::ecEMPTY_EXPRESSION:
    case mu::ecUNEXPECTED_EOF: return {"the expression ends too soon", text.size()};
    case mu::ecUNEXPECTED_VAL:
    case mu::ecUNEXPECTED_VAR:
    case mu::ecUNEXPECTED_FUN: return {"an operator such as '*' is missing here", at};
    case mu::ecUNEXPECTED_ARG: return {stray_comma, at};
    default: return {"the expression goes wrong here", at};
  }
}

}  // namespace

struct Expression::State {
  std::unique_ptr<void, decltype(&mupRelease)> parser{MUPARSER(mupCreate)(muBASETYPE_FLOAT),
                                                      MUPARSER(mupRelease)};
  decltype(&mupEval) evaluate = MUPARSER(mupEval);
  Translation translation;
};

Expression::Expression(std::string_view text, const Lookup& lookup, std::uint64_t* random_state) {
  if (text.size() > max_length) {
    throw ExpressionError(fmt::format("an expression may have at most {} characters", max_length), 0);
  }
  state_ = std::make_unique<State>();
  muParserHandle_t parser = state_->parser.get();
  define_operators(parser);
  state_->translation = translate(text, lookup, random_state, parser);
  MUPARSER(mupSetExpr)(parser, state_->translation.text.c_str());
  // muparser compiles on its first evaluation, which must not use up random numbers.
  const std::uint64_t before = random_state != nullptr ? *random_state : 0;
  int results = 0;
  MUPARSER(mupEvalMulti)(parser, &results);
  if (random_state != nullptr) *random_state = before;
  if (MUPARSER(mupError)(parser) != 0) throw in_our_words(parser, state_->translation, text);
  if (results != 1) throw ExpressionError(stray_comma, text.find(','));
}

Expression::~Expression() = default;
Expression::Expression(Expression&&) noexcept = default;
Expression& Expression::operator=(Expression&&) noexcept = default;

double Expression::evaluate() const { return state_->evaluate(state_->parser.get()); }

}  // namespace raytrace
