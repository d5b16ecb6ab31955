// stb_image reads the pixels of a Radiance picture, but only one of its eight orientations, and no exposure.
#include <fmt/core.h>

#include <array>
#include <locale>
#include <sstream>

#include "decoders.hpp"
#include "limits.hpp"
#include "orientation.hpp"

namespace raytrace {
namespace {

std::string_view pop_line(std::string_view& rest) {
  const std::size_t end = rest.find('\n');
  if (end == std::string_view::npos) throw Error("the file is cut off");
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(end + 1);
  return line;
}

std::istringstream words_of(std::string_view text) {
  std::istringstream words{std::string(text)};
  words.imbue(std::locale::classic());
  return words;
}

float read_factor(std::istream& words) {
  float factor = 0;
  if (!(words >> factor) || factor <= 0) throw Error("its EXPOSURE or COLORCORR is not a positive number");
  return factor;
}

/// Reads up to the empty line. Returns what each channel has been multiplied by, over all steps of its
/// history.
std::array<float, 3> read_variables(std::string_view& rest) {
  std::array<float, 3> gains{1, 1, 1};
  for (std::string_view line; !(line = pop_line(rest)).empty();) {
    std::istringstream words = words_of(line.substr(line.find('=') + 1));
    if (line.starts_with("EXPOSURE=")) {
      const float exposure = read_factor(words);
      for (float& gain : gains) gain *= exposure;
    } else if (line.starts_with("COLORCORR=")) {
      for (float& gain : gains) gain *= read_factor(words);
    } else if (line.starts_with("FORMAT=") && line.find("32-bit_rle_rgbe") == std::string_view::npos) {
      throw Error("this Radiance file holds XYZE or other values than RGBE");
    }
  }
  return gains;
}

/// As in "-Y 480": the way that an axis is stored, where Y points up.
struct Axis {
  char sign = 0;
  char name = 0;
  std::int64_t size = 0;
};

Axis read_axis(std::istream& words) {
  Axis axis;
  words >> axis.sign >> axis.name >> axis.size;
  if (axis.sign != '+' && axis.sign != '-') words.setstate(std::ios::failbit);
  return axis;
}

}  // namespace

Bitmap decode_radiance(std::string_view file) {
  const std::array<float, 3> gains = read_variables(file);
  std::istringstream resolution = words_of(pop_line(file));
  const Axis lines = read_axis(resolution);
  const Axis along = read_axis(resolution);
  const bool in_columns = lines.name == 'X';
  const Axis& x = in_columns ? lines : along;
  const Axis& y = in_columns ? along : lines;
  if (!resolution || x.name != 'X' || y.name != 'Y')
    throw Error("the Radiance header is damaged: it has no size");
  check_bitmap_size(x.size, y.size);

  Bitmap stored = decode_with_stb(
      fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", lines.size, along.size)
          .append(file));
  for (std::size_t i = 0; i < stored.floats.size(); i += 3) {
    for (int c = 0; c < 3; ++c) stored.floats[i + c] /= gains[c];
  }
  return upright(std::move(stored),
                 {.leftward = x.sign == '-', .upward = y.sign == '+', .in_columns = in_columns});
}

}  // namespace raytrace
