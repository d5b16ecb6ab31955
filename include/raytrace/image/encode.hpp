#pragma once

#include "raytrace/base/big_vector.hpp"
#include "raytrace/image/film.hpp"
#include "raytrace/image/output.hpp"

namespace raytrace {

using FileBytes = BigVector<char>;

/// Throws Error if the format cannot hold what is asked of it: alpha, or a picture of this size.
/// Call it before rendering.
void check_output(const Output& output, int width, int height);

/// The whole image file. Of a film that awaits the filter it filters a copy, so to save memory call `filter`
/// first. Works on the threads of the caller's TBB arena, and the bytes do not depend on their number.
/// Several calls may run at once. Throws as `check_output` does, or if the film lacks the pass.
FileBytes encode(const Film& film, const Output& output);

}  // namespace raytrace
