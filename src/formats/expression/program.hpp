// What the module `muparser` offers.
#pragma once

#include "expression.hpp"

namespace raytrace {

class ExpressionProgram {
 public:
  virtual ~ExpressionProgram() = default;
  virtual double evaluate() const = 0;
};

/// Takes and throws what the constructor of Expression does.
std::unique_ptr<ExpressionProgram> compile_expression(std::string_view text, const Expression::Lookup& lookup,
                                                      std::uint64_t* random_state);

}  // namespace raytrace
