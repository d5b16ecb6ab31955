// Each decoder throws Error with the cause alone; read_bitmap adds the path.
#pragma once

#include <optional>
#include <string_view>

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

Bitmap decode_exr(std::string_view file);  ///< in the module `openexr`
Bitmap decode_jpeg(std::string_view file);

// These add what stb_image leaves out of its formats.
Bitmap decode_bmp(std::string_view file);
Bitmap decode_png(std::string_view file);
Bitmap decode_radiance(std::string_view file);
Bitmap decode_tga(std::string_view file);

/// With an exponent, whole numbers become floats: shares of their largest value, raised to that power.
Bitmap decode_with_stb(std::string_view file, std::optional<double> exponent = {});

}  // namespace raytrace
