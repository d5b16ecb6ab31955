#include "expression.hpp"

#include <fmt/core.h>

#include "base/module.hpp"
#include "program.hpp"

namespace raytrace {

Expression::Expression(std::string_view text, const Lookup& lookup, std::uint64_t* random_state) {
  if (text.size() > max_length) {
    throw ExpressionError(fmt::format("an expression may have at most {} characters", max_length), 0);
  }
  program_ = RAYTRACE_IMPORT(muparser, compile_expression)(text, lookup, random_state);
}

Expression::~Expression() = default;
Expression::Expression(Expression&&) noexcept = default;
Expression& Expression::operator=(Expression&&) noexcept = default;

double Expression::evaluate() const { return program_->evaluate(); }

}  // namespace raytrace
