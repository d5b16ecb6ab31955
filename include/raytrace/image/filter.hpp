#pragma once

#include <string_view>

#include "raytrace/image/film.hpp"

namespace raytrace {

/// Whether the film comes from adaptive sampling, which leaves some noise for a filter, and still has it.
bool awaits_filter(const Film& film);

/// Takes that noise out, in place; any other film stays as it is. The film can then take no more samples.
/// Works on the threads of the caller's TBB arena, and the result does not depend on their number.
/// Instruction sets round differently; an empty name takes the fastest.
void filter(Film& film, std::string_view instruction_set = "");

}  // namespace raytrace
