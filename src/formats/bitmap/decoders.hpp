// Each decoder throws Error with the cause alone; read_bitmap adds the path.
#pragma once

#include <cstdint>
#include <string_view>

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

Bitmap decode_exr(std::string_view file);
/// PNG, JPEG, TGA, BMP and Radiance HDR.
Bitmap decode_with_stb(std::string_view file);

/// Refuses a size past the limits, before anything of that size is allocated.
void check_bitmap_size(std::int64_t width, std::int64_t height);

}  // namespace raytrace
