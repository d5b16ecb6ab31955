// Vectors and named functions, in terms of plain expressions.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "expression.hpp"

namespace raytrace {

struct NamedFunction {
  std::vector<std::string> parameters;
  std::string body;
};
using NamedFunctions = std::map<std::string, NamedFunction, std::less<>>;

/// Expressions that run in order. `step_name(i)` is the result of each, and `part_name` a part of a vector
/// variable. The last one or three are the answer.
struct Lowered {
  static constexpr std::size_t max_steps = 2000;

  std::vector<std::string> steps;
  bool is_vector = false;
  bool is_as_typed = true;  ///< its one step is the text, so the places of faults are right
};

std::string step_name(std::size_t step);
std::string part_name(std::string_view variable, int part);

bool is_built_in_vector_function(std::string_view name);

/// Throws ExpressionError. `hidden` are variables whose names mean something else in the text itself.
/// Functions still see them, as their first part.
Lowered lower(std::string_view text, const NamedFunctions& functions,
              const std::function<bool(std::string_view)>& is_vector,
              std::span<const std::string_view> hidden = {});

}  // namespace raytrace
