#include "formats/shapes/palette.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/srgb_colors.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

constexpr std::array<std::uint32_t, category_colors> categories{0x5B9FEA, 0xFBA845, 0x56B266, 0xE0534E,
                                                                0x9A72CF, 0x4FC1C4, 0xF0D04E, 0xEE8FBB,
                                                                0xA2734F, 0xA9CC52, 0x34509E, 0xB4B8BE};

// Viridis and magma are by Nathaniel Smith and Stéfan van der Walt, and cool-warm by Kenneth Moreland.
constexpr std::array<std::uint32_t, 10> viridis{0x440154, 0x482878, 0x3E4989, 0x31688E, 0x26828E,
                                                0x1F9E89, 0x35B779, 0x6ECE58, 0xB5DE2B, 0xFDE725};
constexpr std::array<std::uint32_t, 10> magma{0x000004, 0x180F3D, 0x440F76, 0x721F81, 0x9E2F7F,
                                              0xCD4071, 0xF1605D, 0xFD9668, 0xFECA8D, 0xFCFDBF};
constexpr std::array<std::uint32_t, 9> coolwarm{0x3B4CC0, 0x6282EA, 0x8DB0FE, 0xB8D0F9, 0xDDDDDD,
                                                0xF5C4AD, 0xF49A7B, 0xDE604D, 0xB40426};

constexpr std::array<ColorMap, 3> maps{
    {{"viridis", viridis}, {"magma", magma}, {"coolwarm", coolwarm, true}}};

}  // namespace

Color category_color(std::size_t index) { return from_hex(categories[index % categories.size()]); }

Color ColorMap::at(double place) const {
  const double along = place * static_cast<double>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  const auto share = static_cast<float>(along - static_cast<double>(below));
  return from_srgb(channels_of(stops[below]) * (1 - share) + channels_of(stops[below + 1]) * share);
}

const ColorMap& find_color_map(std::string_view name) {
  const auto* map = name.empty() ? maps.begin() : std::ranges::find(maps, lower_case(name), &ColorMap::name);
  if (map == maps.end()) {
    throw Error(fmt::format("unknown colour map '{}'; there are viridis, magma and coolwarm", name));
  }
  return *map;
}

}  // namespace raytrace
