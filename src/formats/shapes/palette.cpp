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

// Viridis, magma, plasma and inferno are by Nathaniel Smith and Stéfan van der Walt; cividis by Jamie Nuñez,
// Christopher Anderton and Ryan Renslow; turbo by Anton Mikhailov; and cool-warm by Kenneth Moreland.
constexpr std::array<std::uint32_t, 10> viridis{0x440154, 0x482878, 0x3E4989, 0x31688E, 0x26828E,
                                                0x1F9E89, 0x35B779, 0x6ECE58, 0xB5DE2B, 0xFDE725};
constexpr std::array<std::uint32_t, 10> magma{0x000004, 0x180F3D, 0x440F76, 0x721F81, 0x9E2F7F,
                                              0xCD4071, 0xF1605D, 0xFD9668, 0xFECA8D, 0xFCFDBF};
constexpr std::array<std::uint32_t, 9> coolwarm{0x3B4CC0, 0x6282EA, 0x8DB0FE, 0xB8D0F9, 0xDDDDDD,
                                                0xF5C4AD, 0xF49A7B, 0xDE604D, 0xB40426};
constexpr std::array<std::uint32_t, 10> plasma{0x0D0887, 0x46039F, 0x7201A8, 0x9C179E, 0xBD3786,
                                               0xD8576B, 0xED7953, 0xFB9F3A, 0xFDCA26, 0xF0F921};
constexpr std::array<std::uint32_t, 10> inferno{0x000004, 0x1B0C41, 0x4A0C6B, 0x781C6D, 0xA52C60,
                                                0xCF4446, 0xED6925, 0xFB9B06, 0xF7D13D, 0xFCFFA4};
constexpr std::array<std::uint32_t, 10> cividis{0x00224E, 0x123570, 0x3B496C, 0x575D6D, 0x707173,
                                                0x8A8678, 0xA59C74, 0xC3B369, 0xE1CC55, 0xFEE838};
constexpr std::array<std::uint32_t, 16> turbo{0x30123B, 0x4143A7, 0x4771E9, 0x3E9BFE, 0x22C5E2, 0x1AE4B6,
                                              0x46F884, 0x88FF4E, 0xB9F635, 0xE1DD37, 0xFABA39, 0xFD8D27,
                                              0xF05B12, 0xD63506, 0xAF1801, 0x7A0403};
constexpr std::array<std::uint32_t, 2> gray{0x000000, 0xFFFFFF};

constexpr std::array<ColorMap, 8> maps{{{"viridis", viridis},
                                        {"magma", magma},
                                        {"plasma", plasma},
                                        {"inferno", inferno},
                                        {"cividis", cividis},
                                        {"turbo", turbo},
                                        {"gray", gray},
                                        {"coolwarm", coolwarm, true}}};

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
    throw Error(
        fmt::format("unknown colour map '{}'; there are viridis, magma, plasma, inferno, cividis, turbo, "
                    "gray and coolwarm",
                    name));
  }
  return *map;
}

}  // namespace raytrace
