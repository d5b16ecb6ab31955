#include "translation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "functions.hpp"

namespace raytrace {
namespace {

constexpr std::string_view blanks = " \t";

bool starts_name(char c) { return is_letter(c) || c == '_'; }
bool continues_name(char c) { return starts_name(c) || is_digit(c); }

/// Each function that reads a token takes where it starts, and returns where it ends.
struct Translator {
  std::string_view text;
  const Expression::Lookup& lookup;
  std::uint64_t* random_state;
  muParserHandle_t parser;
  Translation& result;

  std::size_t token(std::size_t at) {
    const char c = text[at];
    if (starts_name(c)) return name(at);
    if (is_digit(c) || c == '.') return number(at);
    return c == '"' || c == '\'' ? quoted(at) : symbol(at);
  }

  std::size_t number(std::size_t at) {
    double value = 0;
    const char* end = scan_number(&text[at], text.data() + text.size(), value);
    if (end == nullptr) throw ExpressionError("this is not a finite number", at);
    put_constant(value, at);
    return end - text.data();
  }

  std::size_t symbol(std::size_t at) {
    const auto pair = text.substr(at, 2);
    if (is_among(pair, {"**", "==", "!=", "<=", ">="})) {
      put(pair == "**" ? "^" : pair, at);
      return at + 2;
    }
    if (text[at] == '=') throw ExpressionError("'=' is not an operator; compare with '=='", at);
    if (std::string_view("+-*/%^<>!&|?:,() \t").find(text[at]) == std::string_view::npos) {
      throw ExpressionError("this character has no meaning in an expression", at);
    }
    if (text[at] == '!') put_constant(0, at);
    put(text[at] == '!' ? "~" : text.substr(at, 1), at);
    return at + 1;
  }

  std::size_t quoted(std::size_t at) {
    const std::size_t last = text.find(text[at], at + 1);
    if (last == std::string_view::npos) throw ExpressionError("this text has no closing quote", at);
    const std::string_view typed = text.substr(at, last + 1 - at);
    const double* value = lookup(typed);
    if (value == nullptr) throw ExpressionError(fmt::format("the text {} is not a number", typed), at);
    put_variable(value, at);
    return last + 1;
  }

  std::size_t name(std::size_t at) {
    const std::size_t end = std::find_if_not(text.begin() + at, text.end(), continues_name) - text.begin();
    const std::string typed(text.substr(at, end - at));
    const std::string lower = lower_case(typed);
    const std::size_t next = text.find_first_not_of(blanks, end);
    if (lower == "and" || lower == "or") {
      put(lower == "and" ? "&&" : "||", at);
    } else if (next != std::string_view::npos && text[next] == '(') {
      function(lower, at, next);
      return next;
    } else {
      variable(typed, at);
    }
    return end;
  }

  void function(const std::string& name, std::size_t at, std::size_t bracket) {
    const std::vector<std::string_view> known = function_names(random_state != nullptr);
    if (std::ranges::find(known, name) == known.end())
      throw ExpressionError(fmt::format("unknown function '{}'{}", name, did_you_mean(name, known)), at);
    const std::size_t inside = text.find_first_not_of(blanks, bracket + 1);
    const bool has_arguments = inside == std::string_view::npos || text[inside] != ')';
    put(define_function(parser, name, has_arguments, random_state), at);
  }

  /// A variable may hide a constant.
  void variable(const std::string& name, std::size_t at) {
    if (const double* value = lookup(name)) return put_variable(value, at);
    const std::string lower = lower_case(name);
    if (lower == "pi") return put_constant(std::numbers::pi, at);
    if (lower == "tau") return put_constant(2 * std::numbers::pi, at);
    if (lower == "e") return put_constant(std::numbers::e, at);
    if (lower == "not") throw ExpressionError("'not' needs brackets: not(a == b)", at);
    throw ExpressionError(fmt::format("unknown name '{}'", name), at, name);
  }

  /// muparser's optimiser must see no constants: it takes 0.5 for false in `&&`, and reorders sums and
  /// products.
  void put_constant(double value, std::size_t at) { put_variable(&result.numbers.emplace_back(value), at); }

  /// Without `=`, muparser never writes to a variable.
  void put_variable(const double* value, std::size_t at) {
    const std::string alias = fmt::format("v{}", at);
    mupDefineVar(parser, alias.c_str(), const_cast<double*>(value));
    put(alias + ' ', at);
  }

  void put(std::string_view piece, std::size_t at) {
    result.text += piece;
    result.origins.resize(result.text.size(), at);
  }
};

}  // namespace

Translation translate(std::string_view text, const Expression::Lookup& lookup, std::uint64_t* random_state,
                      muParserHandle_t parser) {
  Translation result;
  Translator translator{text, lookup, random_state, parser, result};
  for (std::size_t at = 0; at < text.size();) at = translator.token(at);
  return result;
}

}  // namespace raytrace
