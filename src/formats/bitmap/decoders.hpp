// Each decoder throws Error with the cause alone; read_bitmap adds the path.
#pragma once

#include <cstdint>
#include <string_view>

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

Bitmap decode_exr(std::string_view file);
/// PNG, JPEG, TGA, BMP and Radiance HDR.
Bitmap decode_with_stb(std::string_view file);

/// Refuses what would make stb_image write past its tables, or work for minutes. Other faults are left to it.
void check_jpeg_segments(std::string_view file);

// These refuse a size before anything of that size is allocated.
void check_bitmap_size(std::int64_t width, std::int64_t height);
/// `fewest_bytes` is what the pixels would take at the format's best compression.
void check_file_holds(std::string_view file, std::int64_t fewest_bytes);

/// Deflate packs at most 258 bytes into two bits, and no other method here does better.
constexpr std::int64_t best_compression = 1032;

}  // namespace raytrace
