#include <fmt/core.h>
#include <muParserDef.h>

#include <algorithm>

#include "base/module.hpp"
#include "base/text.hpp"
#include "formats/expression/program.hpp"
#include "functions.hpp"
#include "translation.hpp"

namespace raytrace {
namespace {

constexpr const char* stray_comma = "a comma only separates arguments; write decimals with a point";

ExpressionError in_our_words(muParserHandle_t parser, const Translation& translation, std::string_view text) {
  const auto place = static_cast<std::size_t>(std::max(mupGetErrorPos(parser), 0));
  const std::size_t at = place < translation.origins.size() ? translation.origins[place] : text.size();
  // Only for a function's name: other tokens can be long enough to overrun muparser's buffer.
  const auto function = [&] { return lower_case(mupGetErrorToken(parser)); };
  switch (mupGetErrorCode(parser)) {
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

struct Parsed : ExpressionProgram {
  double evaluate() const override { return mupEval(parser.get()); }

  std::unique_ptr<void, decltype(&mupRelease)> parser{mupCreate(muBASETYPE_FLOAT), mupRelease};
  Translation translation;
};

}  // namespace

std::unique_ptr<ExpressionProgram> compile_expression(std::string_view text, const Expression::Lookup& lookup,
                                                      std::uint64_t* random_state) {
  auto parsed = std::make_unique<Parsed>();
  muParserHandle_t parser = parsed->parser.get();
  define_operators(parser);
  parsed->translation = translate(text, lookup, random_state, parser);
  mupSetExpr(parser, parsed->translation.text.c_str());
  // muparser compiles on its first evaluation, which must not use up random numbers.
  const std::uint64_t before = random_state != nullptr ? *random_state : 0;
  int results = 0;
  mupEvalMulti(parser, &results);
  if (random_state != nullptr) *random_state = before;
  if (mupError(parser) != 0) throw in_our_words(parser, parsed->translation, text);
  if (results != 1) throw ExpressionError(stray_comma, text.find(','));
  return parsed;
}

RAYTRACE_EXPORT(compile_expression);

}  // namespace raytrace
