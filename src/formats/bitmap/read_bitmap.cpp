#include "read_bitmap.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "decoders.hpp"
#include "formats/input/input.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

/// Filters leave negative values beside a sun, and the sun itself overflows half floats.
float usable_radiance(float value) {
  constexpr float largest_half = 65'504;
  if (value == std::numeric_limits<float>::infinity()) return largest_half;
  return value > 0 ? value : 0;
}

Bitmap decode(std::string_view file) {
  if (file.empty()) throw Error("the file is empty");
  if (file.size() > max_bitmap_file_bytes) {
    throw Error(fmt::format("the file is larger than the limit of {} GiB", max_bitmap_file_bytes >> 30));
  }
  return file.starts_with("\x76\x2F\x31\x01") ? decode_exr(file) : decode_with_stb(file);
}

}  // namespace

void check_bitmap_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw Error("the image has no pixels");
  if (width > max_bitmap_side || height > max_bitmap_side || width * height > max_bitmap_pixels) {
    throw Error(fmt::format("{} x {} pixels is past the limit of {} on a side and {} in all", width, height,
                            max_bitmap_side, max_bitmap_pixels));
  }
}

void check_file_holds(std::string_view file, std::int64_t fewest_bytes) {
  if (std::ssize(file) < fewest_bytes)
    throw Error("the file is cut off: it is too short for its size in pixels");
}

Bitmap read_bitmap(const std::filesystem::path& path) {
  Input input(path);
  const std::string_view file = input.take(max_bitmap_file_bytes + 1);
  try {
    Bitmap bitmap = decode(file);
    for (float& value : bitmap.floats) value = usable_radiance(value);
    return bitmap;
  } catch (const Error& error) {
    throw Error(printable(fmt::format("cannot read '{}': {}", path.native(), error.what())));
  }
}

}  // namespace raytrace
