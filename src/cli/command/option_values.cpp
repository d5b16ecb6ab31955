#include "option_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::cli {
namespace {

/// The text on each side of the first of the separators.
std::pair<std::string_view, std::string_view> split(std::string_view text, std::string_view separators,
                                                    std::string_view form) {
  const std::size_t at = text.find_first_of(separators);
  if (at == std::string_view::npos) throw Error(fmt::format("expected {}, not '{}'", form, text));
  return {text.substr(0, at), text.substr(at + 1)};
}

int read_int(std::string_view text, int least, int most) {
  return static_cast<int>(read_integer(text, least, most));
}

}  // namespace

std::int64_t read_integer(std::string_view text, std::int64_t least, std::int64_t most) {
  const auto value = parse_number(text);
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
      *value > static_cast<double>(most)) {
    throw Error(fmt::format("expected a whole number from {} to {}, not '{}'", least, most, text));
  }
  return static_cast<std::int64_t>(*value);
}

double read_number(std::string_view text, double least, double most) {
  const auto value = parse_number(text);
  if (!value || *value < least || *value > most) {
    throw Error(fmt::format("expected a number from {} to {}, not '{}'", least, most, text));
  }
  return *value;
}

std::size_t read_choice(std::string_view text, std::span<const std::string_view> names) {
  const std::string word = lower_case(text);
  const auto found = std::ranges::find_if(names, [&](auto name) { return lower_case(name) == word; });
  if (found == names.end()) {
    throw Error(fmt::format("expected one of {}, not '{}'{}", fmt::join(names, ", "), text,
                            did_you_mean(word, names)));
  }
  return found - names.begin();
}

glm::dvec2 read_view(std::string_view text) {
  if (text.find_first_of("0123456789") != std::string_view::npos) {
    const auto [azimuth, elevation] =
        split(text, ",", "a side, or AZIMUTH,ELEVATION in degrees, such as 30,20");
    return {read_number(trim(azimuth), -360, 360), read_number(trim(elevation), -90, 90)};
  }
  constexpr std::string_view sides[] = {"front", "right", "back", "left", "top", "bottom"};
  const glm::dvec2 angles[] = {{0, 0}, {90, 0}, {180, 0}, {-90, 0}, {0, 90}, {0, -90}};
  try {
    return angles[read_choice(text, sides)];
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "; or give AZIMUTH,ELEVATION in degrees");
  }
}

glm::dvec3 read_axis(std::string_view text) {
  constexpr std::string_view axes[] = {"x", "y", "z", "-x", "-y", "-z"};
  const auto index = static_cast<int>(read_choice(text.substr(text.starts_with('+') ? 1 : 0), axes));
  glm::dvec3 axis(0);
  axis[index % 3] = index < 3 ? 1 : -1;
  return axis;
}

Size read_size(std::string_view text) {
  const auto [width, height] = split(text, "xX", "WIDTHxHEIGHT, such as 1920x1080");
  const Size size{read_int(width, 1, ImageSettings::max_side), read_int(height, 1, ImageSettings::max_side)};
  if (std::int64_t{size.width} * size.height > ImageSettings::max_pixels) {
    throw Error(fmt::format("{} is past the limit of {} pixels", text, ImageSettings::max_pixels));
  }
  return size;
}

FrameRange read_frames(std::string_view text) {
  constexpr int most = std::numeric_limits<int>::max();
  const auto [first_text, last_text] = split(text, ":", "FIRST:LAST, such as 0:99");
  const int first = read_int(first_text, 0, most);
  return {first, read_int(last_text, first, most)};
}

Shard read_shard(std::string_view text) {
  const auto [number, count_text] = split(text, "/", "K/N, such as 1/4");
  const int count = read_int(count_text, 1, max_images);
  return {read_int(number, 1, count) - 1, count};
}

ImageFormat read_format(std::string_view text) { return image_format_of(fmt::format("image.{}", text)); }

PassFile read_pass(std::string_view text) {
  const auto [name, file] = split(text, "=", "NAME=FILE, such as depth=depth.exr");
  const auto pass =
      lower_case(name) == "id" ? Pass::object : static_cast<Pass>(read_choice(name, pass_names));
  return {pass, read_file_name(file)};
}

Definition read_definition(std::string_view text) {
  const auto [name, value] = split(text, "=", "NAME=VALUE");
  if (!is_variable_name(name)) throw Error(fmt::format("'{}' cannot be the name of a variable", name));
  return {std::string(name), std::string(value)};
}

std::string read_file_name(std::string_view text) {
  if (text.empty()) throw Error("the file name is empty");
  return std::string(text);
}

}  // namespace raytrace::cli
