// Each decoder throws Error with the cause alone; read_bitmap adds the path.
#pragma once

#include <optional>
#include <string_view>

#include "read_bitmap.hpp"

namespace raytrace {

constexpr std::string_view bitmap_formats = "PNG, JPEG, WebP, TIFF, TGA, BMP, Radiance HDR or OpenEXR";

Bitmap decode_exr(std::string_view file);  ///< in the module `openexr`
Bitmap decode_jpeg(std::string_view file, BitmapRules rules);

// In the module `codecs`:
Bitmap decode_webp(std::string_view file);
/// The pixels as they are stored, and the orientation tag.
std::pair<Bitmap, int> decode_tiff(std::string_view file);
/// The orientation tag in EXIF data that start with their TIFF header, or 1.
int exif_orientation(std::string_view data);

// These add what stb_image leaves out of its formats.
Bitmap decode_bmp(std::string_view file);
Bitmap decode_png(std::string_view file, BitmapRules rules);
Bitmap decode_radiance(std::string_view file);
Bitmap decode_tga(std::string_view file);

/// With an exponent, whole numbers become floats: shares of their largest value, raised to that power.
Bitmap decode_with_stb(std::string_view file, std::optional<double> exponent = {});

/// Takes RGBA pixels apart.
template <class Level>
void set_pixels(const Level* rgba, Bitmap& bitmap, std::vector<Level>& colors) {
  const std::size_t count = static_cast<std::size_t>(bitmap.width) * bitmap.height;
  colors.resize(3 * count);
  bitmap.alpha.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (int c = 0; c < 3; ++c) colors[3 * i + c] = rgba[4 * i + c];
    bitmap.alpha[i] = rgba[4 * i + 3] >> 8 * (sizeof(Level) - 1);
  }
}

}  // namespace raytrace
