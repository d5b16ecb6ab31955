// stb_image takes no notice of the curve or the rotation that a PNG file states.
#include <cmath>
#include <optional>

#include "decoders.hpp"
#include "formats/input/byte_order.hpp"
#include "orientation.hpp"

namespace raytrace {
namespace {

/// The contents of a chunk that comes before the pixels.
std::optional<std::string_view> chunk(std::string_view file, std::string_view wanted) {
  constexpr std::size_t signature = 8;
  constexpr std::size_t frame = 12;  // a chunk's length, name and checksum
  for (std::size_t at = signature; at + frame <= file.size() && file.substr(at + 4, 4) != "IDAT";) {
    const std::size_t size = load_number<std::uint32_t>(&file[at], std::endian::big);
    if (file.substr(at + 4, 4) == wanted) return file.substr(at + 8, size);
    at += frame + size;
  }
  return std::nullopt;
}

/// The power that takes the file's values to light, unless they are sRGB.
std::optional<double> own_exponent(std::string_view file) {
  const std::string_view stated = chunk(file, "gAMA").value_or("");
  if (stated.size() != 4 || chunk(file, "sRGB") || chunk(file, "iCCP") || chunk(file, "cICP"))
    return std::nullopt;
  const auto gamma = load_number<std::uint32_t>(stated.data(), std::endian::big);
  // Programs write 1 / 2.2, rounded one way or another, when they mean sRGB.
  if (gamma == 0 || std::abs(gamma * 2.2 / 100'000 - 1) < 0.05) return std::nullopt;
  return 100'000.0 / gamma;
}

}  // namespace

Bitmap decode_png(std::string_view file, BitmapRules rules) {
  Bitmap stored = decode_with_stb(file, rules.heeds_gamma ? own_exponent(file) : std::nullopt);
  return upright_by_exif(std::move(stored), rules.heeds_rotation ? chunk(file, "eXIf").value_or("") : "");
}

}  // namespace raytrace
