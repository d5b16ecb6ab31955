// Colours for categories and for quantities.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "raytrace/scene/material.hpp"

namespace raytrace {

constexpr std::size_t category_colors = 12;

/// One of a dozen colours that are easy to tell apart. They repeat.
Color category_color(std::size_t index);

struct ColorMap {
  std::string_view name;
  std::span<const std::uint32_t> stops;  ///< evenly spaced, in sRGB
  bool diverging = false;                ///< its middle stands for zero

  /// `place` is from 0 to 1.
  Color at(double place) const;
  /// What its ends stand for, to show all values between these two.
  glm::dvec2 range_for(double least, double most) const {
    const double reach = std::max(-least, most);
    return diverging && least < 0 && most > 0 ? glm::dvec2(-reach, reach) : glm::dvec2(least, most);
  }
};

/// Viridis for an empty name. Throws Error for an unknown one.
const ColorMap& find_color_map(std::string_view name);

}  // namespace raytrace
