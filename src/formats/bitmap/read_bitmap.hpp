#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

constexpr int max_bitmap_side = 32'768;
constexpr std::int64_t max_bitmap_pixels = std::int64_t{16'384} * 8'192;
constexpr std::size_t max_bitmap_file_bytes = std::size_t{1} << 30;

/// Reads a PNG, JPEG, TGA or BMP file into `bytes`, or into `floats` a Radiance HDR or OpenEXR file, or a PNG
/// whose gamma is not that of sRGB. The contents decide the format. Grey becomes RGB, and alpha is dropped.
/// Throws Error with the path and the cause.
Bitmap read_bitmap(const std::filesystem::path& path);

}  // namespace raytrace
