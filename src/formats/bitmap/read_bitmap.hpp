#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

constexpr int max_bitmap_side = 32'768;
constexpr std::int64_t max_bitmap_pixels = std::int64_t{16'384} * 8'192;
constexpr std::size_t max_bitmap_file_bytes = std::size_t{1} << 30;

/// What a file says of its pixels, as far as the format that names the file lets it count.
struct BitmapRules {
  bool heeds_rotation = true;  ///< a photograph's; a mesh's UVs refer to the pixels as they are stored
  bool heeds_gamma = true;     ///< a PNG's, which makes it `floats` unless it is that of sRGB
};

/// PNG, JPEG, WebP, TIFF, TGA, BMP, Radiance HDR or OpenEXR, whichever the contents are. Grey becomes RGB.
/// Throws Error with the cause.
Bitmap decode_bitmap(std::string_view file, BitmapRules rules = {});

/// Throws Error with the path and the cause.
Bitmap read_bitmap(const std::filesystem::path& path, BitmapRules rules = {});

}  // namespace raytrace
