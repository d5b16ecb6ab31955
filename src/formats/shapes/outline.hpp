// Closed figures in a plane.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "curves.hpp"

namespace raytrace {

/// A chain of straight edges that stand in for curves. What it encloses lies to their left.
struct Outline {
  struct Edge {
    glm::dvec2 from, to;
    glm::dvec2 from_normal, to_normal;  ///< of the curve, to its right
  };

  /// Through the points, and back to the first. The curve is in their x and y.
  static Outline through(std::span<const glm::dvec4> points, bool is_smooth, double tolerance);

  void add_line(glm::dvec2 from, glm::dvec2 to);
  /// For t from 0 to 1.
  void add_curve(const Curve& curve, double tolerance);
  /// Anticlockwise, from and to a number of quarter turns.
  void add_arc(glm::dvec2 center, double radius, int first, int last, double tolerance);

  /// Negative if it runs clockwise.
  double area() const;
  bool holds(glm::dvec2 point) const;
  void reverse();

  std::vector<Edge> edges;
};

/// An outline, and then its holes, which run clockwise.
using Figure = std::vector<Outline>;

/// Makes the outlines run the right way round. Throws Error if one has no area, two edges cross, or a hole
/// lies anywhere but in the first outline.
void check_figure(Figure& figure);

/// Three corners after three, anticlockwise.
std::vector<glm::dvec2> triangles_of(const Figure& figure);

}  // namespace raytrace
