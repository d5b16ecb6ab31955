// What is drawn over a figure, to explain it.
#pragma once

#include <glm/mat3x3.hpp>
#include <string>

#include "formats/shapes/palette.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::particles {

/// What colours mean: a map between two values, or a list.
struct Legend {
  const ColorMap* map = nullptr;
  glm::dvec2 range{0};
  std::vector<std::pair<std::string, Color>> entries = {};
};

void mark_legend(const Legend& legend, const std::string& title, std::vector<Mark>& marks);
/// `unit` follows the number.
void mark_scale_bar(double length, std::string_view unit, std::vector<Mark>& marks);
void mark_tripod(const glm::dmat3& axes, std::string_view names, std::vector<Mark>& marks);
void mark_caption(const std::string& text, std::vector<Mark>& marks);

}  // namespace raytrace::particles
