// Of the two bits that name a TGA file's first corner, stb_image heeds only the one for top or bottom.
#include "decoders.hpp"
#include "orientation.hpp"

namespace raytrace {

Bitmap decode_tga(std::string_view file) {
  constexpr std::size_t descriptor = 17;
  constexpr int starts_at_the_right = 0x10;
  Bitmap stored = decode_with_stb(file);
  return upright(std::move(stored), {.leftward = (file.at(descriptor) & starts_at_the_right) != 0});
}

}  // namespace raytrace
