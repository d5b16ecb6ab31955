#pragma once

#include <string_view>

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

/// TIFF and EXIF number the orientations from 1 to 8.
Orientation orientation_of_tag(int tag);
/// The data start with their TIFF header, or are empty.
Bitmap upright_by_exif(Bitmap stored, std::string_view exif);

}  // namespace raytrace
