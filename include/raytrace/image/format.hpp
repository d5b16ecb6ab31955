#pragma once

#include <cstdint>
#include <string_view>

namespace raytrace {

enum class ImageFormat : std::uint8_t { png, jpeg, hdr, pfm, exr };

/// The format that a path's extension names, in any letter case. A path with none, such as a pipe or a
/// device, is PNG. Throws Error for an unknown extension.
ImageFormat image_format_of(std::string_view path);

/// "PNG", "JPEG" and so on.
std::string_view name_of(ImageFormat format);

/// Whether it holds linear floats rather than 8-bit sRGB.
constexpr bool holds_floats(ImageFormat format) {
  return format != ImageFormat::png && format != ImageFormat::jpeg;
}

constexpr bool holds_alpha(ImageFormat format) {
  return format == ImageFormat::png || format == ImageFormat::exr;
}

}  // namespace raytrace
