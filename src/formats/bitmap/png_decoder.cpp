// stb_image takes no notice of the curve that a PNG file states.
#include <cmath>
#include <optional>

#include "decoders.hpp"
#include "formats/input/byte_order.hpp"

namespace raytrace {
namespace {

/// The power that takes the file's values to light, unless they are sRGB.
std::optional<double> own_exponent(std::string_view file) {
  constexpr std::size_t signature = 8;
  constexpr std::size_t frame = 12;  // a chunk's length, name and checksum
  std::uint32_t gamma = 0;
  for (std::size_t at = signature; at + frame + sizeof gamma <= file.size();) {
    const std::string_view name = file.substr(at + 4, 4);
    if (name == "IDAT") break;
    if (name == "sRGB" || name == "iCCP" || name == "cICP") return std::nullopt;  // these overrule gAMA
    if (name == "gAMA") gamma = load_number<std::uint32_t>(&file[at + 8], std::endian::big);
    at += frame + load_number<std::uint32_t>(&file[at], std::endian::big);
  }
  // Programs write 1 / 2.2, rounded one way or another, when they mean sRGB.
  if (gamma == 0 || std::abs(gamma * 2.2 / 100'000 - 1) < 0.05) return std::nullopt;
  return 100'000.0 / gamma;
}

}  // namespace

Bitmap decode_png(std::string_view file) { return decode_with_stb(file, own_exponent(file)); }

}  // namespace raytrace
