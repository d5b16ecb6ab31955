#include "read_bitmap.hpp"

#include <fmt/core.h>

#include "base/module.hpp"
#include "base/text.hpp"
#include "decoders.hpp"
#include "formats/input/input.hpp"
#include "limits.hpp"
#include "orientation.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

void refuse_known_formats(std::string_view file) {
  constexpr std::tuple<std::size_t, std::string_view, std::string_view> signatures[] = {
      {0, "GIF8", "GIF"}, {0, "DDS ", "DDS"}, {0, "\xABKTX", "KTX"},       {0, "8BPS", "Photoshop"},
      {0, "%PDF", "PDF"}, {0, "<svg", "SVG"}, {4, "ftyp", "AVIF or HEIF"}, {0, "\xFF\x0A", "JPEG XL"}};
  for (const auto& [at, signature, name] : signatures) {
    if (file.substr(std::min(at, file.size())).starts_with(signature))
      throw Error(fmt::format("{} images cannot be read; use {}", name, bitmap_formats));
  }
}

Bitmap decode(std::string_view file, BitmapRules rules) {
  if (file.empty()) throw Error("the file is empty");
  if (file.size() > max_bitmap_file_bytes) {
    throw Error(fmt::format("the file is larger than the limit of {} GiB", max_bitmap_file_bytes >> 30));
  }
  if (file.starts_with("\x76\x2F\x31\x01")) return RAYTRACE_IMPORT(openexr, decode_exr)(file);
  if (file.starts_with("\xFF\xD8")) return decode_jpeg(file, rules);
  if (file.starts_with("\x89PNG")) return decode_png(file, rules);
  if (file.starts_with("RIFF")) return RAYTRACE_IMPORT(codecs, decode_webp)(file);
  if (file.starts_with("II") || file.starts_with("MM")) {
    auto [stored, orientation] = RAYTRACE_IMPORT(codecs, decode_tiff)(file);
    return upright(std::move(stored), orientation_of_tag(orientation));
  }
  if (file.starts_with("#?")) return decode_radiance(file);
  if (file.starts_with("BM")) return decode_bmp(file);
  refuse_known_formats(file);
  return decode_tga(file);  // which has no signature
}

}  // namespace

Bitmap decode_bitmap(std::string_view file, BitmapRules rules) {
  Bitmap bitmap = decode(file, rules);
  for (float& value : bitmap.floats) value = usable_radiance(value);
  // Many programs fill a channel that they have no use for with zeros.
  const auto all_are = [&](int level) {
    return std::ranges::count(bitmap.alpha, level) == std::ssize(bitmap.alpha);
  };
  if (all_are(255) || (all_are(0) && !file.starts_with("\x89PNG"))) bitmap.alpha = {};
  return bitmap;
}

Bitmap read_bitmap(const std::filesystem::path& path, BitmapRules rules) {
  Input input(path);
  const std::string_view file = input.take(max_bitmap_file_bytes + 1);
  try {
    return decode_bitmap(file, rules);
  } catch (const Error& error) {
    throw Error(printable(fmt::format("cannot read '{}': {}", path.native(), error.what())));
  }
}

}  // namespace raytrace
