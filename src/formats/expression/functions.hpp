#pragma once

#include <muParser.h>

#include <cstdint>

namespace raytrace {

/// muparser gives a name either no arguments or some, so `random()` goes by a name that users cannot type.
inline constexpr char random_without_arguments[] = "Random";
inline constexpr char rand_without_arguments[] = "Rand";

/// Adds what muparser lacks.
void define_functions(mu::Parser& parser);
void define_random_functions(mu::Parser& parser, std::uint64_t* state);

}  // namespace raytrace
