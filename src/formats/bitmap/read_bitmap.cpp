#include "read_bitmap.hpp"

#include <fmt/core.h>

#include "base/module.hpp"
#include "base/text.hpp"
#include "decoders.hpp"
#include "formats/input/input.hpp"
#include "limits.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

Bitmap decode(std::string_view file) {
  if (file.empty()) throw Error("the file is empty");
  if (file.size() > max_bitmap_file_bytes) {
    throw Error(fmt::format("the file is larger than the limit of {} GiB", max_bitmap_file_bytes >> 30));
  }
  if (file.starts_with("\x76\x2F\x31\x01")) return RAYTRACE_IMPORT(openexr, decode_exr)(file);
  if (file.starts_with("\xFF\xD8")) return decode_jpeg(file);
  if (file.starts_with("\x89PNG")) return decode_png(file);
  if (file.starts_with("#?")) return decode_radiance(file);
  if (file.starts_with("BM")) return decode_bmp(file);
  return decode_tga(file);  // which has no signature
}

}  // namespace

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
