#pragma once

#include "raytrace/image/output.hpp"
#include "rows.hpp"

namespace raytrace {

/// The picture or pass that `output` asks for: raw for a float format, and from 0 to 1 for an 8-bit one.
/// The film must outlive the result. Throws Error if it lacks the pass.
RowSource rows_for(const Film& film, const Output& output);

}  // namespace raytrace
