#include "raytrace/formats/expression/expression.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <numbers>
#include <vector>

#include "functions.hpp"
#include "raytrace/base/text.hpp"
#include "raytrace/formats/input/words.hpp"

namespace raytrace {
namespace {

constexpr std::string_view blanks = " \t";

bool starts_name(char c) { return is_letter(c) || c == '_'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }

/// Rewrites our dialect as muparser's and binds the names in it. Every byte stays in its place, so that
/// muparser's error positions fit the user's text.
class Translation {
 public:
  Translation(std::string_view text, const Expression::Lookup& lookup, mu::Parser& parser)
      : text_(text), lookup_(lookup), parser_(parser), result_(text) {}

  std::string run() {
    for (std::size_t at = 0; at < text_.size();) {
      const char c = text_[at];
      if (starts_name(c)) {
        at = name(at);
      } else if (is_digit(c) || c == '.') {
        at = number(at);
      } else {
        at = c == '"' || c == '\'' ? quoted(at) : symbol(at);
      }
    }
    return result_;
  }

 private:
  std::size_t number(std::size_t at) const {
    double value = 0;
    const char* end = scan_number(&text_[at], text_.data() + text_.size(), value);
    if (end == nullptr) throw ExpressionError("this is not a finite number", at);
    return end - text_.data();
  }

  std::size_t symbol(std::size_t at) {
    const auto pair = text_.substr(at, 2);
    if (pair == "**") result_.replace(at, 2, "^ ");
    if (is_among(pair, {"**", "==", "!=", "<=", ">="})) return at + 2;
    if (text_[at] == '=') throw ExpressionError("'=' is not an operator; compare with '=='", at);
    if (std::string_view("+-*/%^<>!&|?:,() \t").find(text_[at]) == std::string_view::npos) {
      throw ExpressionError("this character has no meaning in an expression", at);
    }
    return at + 1;
  }

  std::size_t quoted(std::size_t at) {
    const std::size_t last = text_.find(text_[at], at + 1);
    if (last == std::string_view::npos) throw ExpressionError("this text has no closing quote", at);
    const std::string_view typed = text_.substr(at, last + 1 - at);
    const double* value = lookup_(typed);
    if (value == nullptr) throw ExpressionError(fmt::format("the text {} is not a number", typed), at);
    // Any name of the same length will do, as long as it is ours alone.
    std::string alias = "_" + std::string(typed.size() - 1, 'Q');
    for (std::size_t i = 1, rest = at; i < alias.size(); ++i, rest /= 26) alias[i] = 'A' + rest % 26;
    result_.replace(at, alias.size(), alias);
    bind(alias, value);
    return last + 1;
  }

  std::size_t name(std::size_t at) {
    const std::size_t end = std::find_if_not(text_.begin() + at, text_.end(), continues_name) - text_.begin();
    const std::string typed(text_.substr(at, end - at));
    const std::string lower = lower_case(typed);
    const std::size_t next = text_.find_first_not_of(blanks, end);
    if (lower == "and" || lower == "or") {
      result_.replace(at, typed.size(), lower == "and" ? "&& " : "||");
    } else if (next != std::string_view::npos && text_[next] == '(') {
      function(lower, at, next);
    } else {
      variable(typed, at);
    }
    return end;
  }

  void function(std::string name, std::size_t at, std::size_t bracket) {
    if (!parser_.GetFunDef().contains(name)) {
      std::vector<std::string_view> known;
      for (const auto& [other, callback] : parser_.GetFunDef()) {
        if (other == lower_case(other)) known.push_back(other);
      }
      throw ExpressionError(fmt::format("unknown function '{}'{}", name, did_you_mean(name, known)), at);
    }
    const std::size_t inside = text_.find_first_not_of(blanks, bracket + 1);
    if (inside != std::string_view::npos && text_[inside] == ')') {
      if (name == "random") name = random_without_arguments;
      if (name == "rand") name = rand_without_arguments;
    }
    result_.replace(at, bracket - at, std::string(bracket - at - name.size(), ' ') + name);
  }

  /// A variable may hide a constant.
  void variable(const std::string& name, std::size_t at) {
    if (const double* value = lookup_(name)) return bind(name, value);
    const std::string lower = lower_case(name);
    if (lower == "pi") return parser_.DefineConst(name, std::numbers::pi);
    if (lower == "tau") return parser_.DefineConst(name, 2 * std::numbers::pi);
    if (lower == "e") return parser_.DefineConst(name, std::numbers::e);
    if (lower == "not") throw ExpressionError("'not' needs brackets: not(a == b)", at);
    throw ExpressionError(fmt::format("unknown name '{}'", name), at, name);
  }

  /// Without `=`, muparser never writes to a variable.
  void bind(const std::string& name, const double* value) {
    parser_.DefineVar(name, const_cast<double*>(value));
  }

  std::string_view text_;
  const Expression::Lookup& lookup_;
  mu::Parser& parser_;
  std::string result_;
};

ExpressionError in_our_words(const mu::ParserError& error, std::string_view text) {
  const std::size_t at = std::min<std::size_t>(std::max(error.GetPos(), 0), text.size());
  const std::string token = lower_case(error.GetToken());
  switch (error.GetCode()) {
    case mu::ecTOO_MANY_PARAMS: return {fmt::format("too many arguments for '{}'", token), at};
    case mu::ecTOO_FEW_PARAMS: return {fmt::format("too few arguments for '{}'", token), at};
    case mu::ecMISSING_PARENS: return {"a closing bracket is missing", text.size()};
    case mu::ecMISSING_ELSE_CLAUSE: return {"'?' needs its ':'", text.size()};
    case mu::ecEMPTY_EXPRESSION:
    case mu::ecUNEXPECTED_EOF: return {"the expression ends too soon", text.size()};
    case mu::ecUNEXPECTED_VAL:
    case mu::ecUNEXPECTED_VAR:
    case mu::ecUNEXPECTED_FUN: return {"an operator such as '*' is missing here", at};
    case mu::ecUNEXPECTED_ARG: return {"a comma only separates arguments; write decimals with a point", at};
    default: return {"the expression goes wrong here", at};
  }
}

}  // namespace

struct Expression::State {
  mu::Parser parser;
};

Expression::Expression(std::string_view text, const Lookup& lookup, std::uint64_t* random_state)
    : state_(std::make_unique<State>()) {
  if (text.size() > max_length) {
    throw ExpressionError(fmt::format("an expression may have at most {} characters", max_length), 0);
  }
  mu::Parser& parser = state_->parser;
  try {
    parser.ClearConst();
    parser.EnableOptimizer(false);  // it takes a constant such as 0.5 for false in `&&` and `||`
    define_functions(parser);
    if (random_state != nullptr) define_random_functions(parser, random_state);
    parser.SetExpr(Translation(text, lookup, parser).run());
    // muparser compiles on its first evaluation, which must not use up random numbers.
    const std::uint64_t before = random_state != nullptr ? *random_state : 0;
    parser.Eval();
    if (random_state != nullptr) *random_state = before;
    if (parser.GetNumResults() != 1) throw mu::ParserError(mu::ecUNEXPECTED_ARG, text.find(','), ",");
  } catch (const mu::ParserError& error) {
    throw in_our_words(error, text);
  }
}

Expression::~Expression() = default;
Expression::Expression(Expression&&) noexcept = default;
Expression& Expression::operator=(Expression&&) noexcept = default;

double Expression::evaluate() const { return state_->parser.Eval(); }

}  // namespace raytrace
