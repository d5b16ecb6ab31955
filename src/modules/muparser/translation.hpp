// From our dialect to muparser's.
#pragma once

#include <muParserDLL.h>

#include <deque>
#include <vector>

#include "formats/expression/expression.hpp"

namespace raytrace {

struct Translation {
  std::string text;
  std::vector<std::size_t> origins;  ///< for each byte, where the user typed it
  std::deque<double> numbers;        ///< which the parser reads as variables
};

/// Also tells the parser what the names in the result mean. Throws ExpressionError.
Translation translate(std::string_view text, const Expression::Lookup& lookup, std::uint64_t* random_state,
                      muParserHandle_t parser);

}  // namespace raytrace
