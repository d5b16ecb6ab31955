#pragma once

#include <muParserDLL.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace raytrace {

/// Adds `%`, and `a ~ b` for `!b`: the C interface can only give a prefix operator the lowest precedence.
void define_operators(muParserHandle_t parser);

/// Those that draw random numbers are among them only if `with_random`.
std::vector<std::string_view> function_names(bool with_random);

/// Teaches the parser one of `function_names`, and returns the name that it knows it by.
std::string define_function(muParserHandle_t parser, const std::string& name, bool has_arguments,
                            std::uint64_t* random_state);

}  // namespace raytrace
