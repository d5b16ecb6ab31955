#pragma once

#include <memory>
#include <string>

#include "outline.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// Lines of text, one under another, whose capitals are one unit high.
struct Text {
  std::vector<std::string> lines;
  /// What lies at the origin, from 0 to 1: across each line, and from the last baseline to the first
  /// capitals' top.
  glm::dvec2 anchor{0.5, 0};
  std::shared_ptr<const std::string> font = {};  ///< a font file, or else the default font

  /// Throws Error.
  std::vector<Figure> figures(double tolerance) const;
  /// Copies of `style` that spell it, with capitals of this share of the picture's height.
  void add_marks(double size, const Mark& style, std::vector<Mark>& marks) const;
};

/// 1, 2 or 5 times a power of ten, and no more than `most`.
double round_step(double most);
/// With the digits that multiples of the step need, and a true minus sign.
std::string spell_number(double number, double step);

}  // namespace raytrace
