#pragma once

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

/// How a file's order of pixels differs from rows that run to the right, top row first.
struct Orientation {
  bool leftward = false;
  bool upward = false;
  bool in_columns = false;
};

/// `stored` has the pixels in the file's order.
Bitmap upright(Bitmap stored, Orientation orientation);

}  // namespace raytrace
