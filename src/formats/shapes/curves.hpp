// Curves, and how finely to cut them.
#pragma once

#include <functional>
#include <glm/vec4.hpp>
#include <span>
#include <vector>

namespace raytrace {

/// A point, and one more number that goes with it, such as a radius.
using Curve = std::function<glm::dvec4(double t)>;

constexpr std::size_t max_curve_points = 200'000;

/// Places from `first` to `last`, between which the curve strays from a straight line by less than
/// `tolerance`. They include the ends of `pieces` equal steps.
std::vector<double> cut_curve(const Curve& curve, double first, double last, int pieces, double tolerance);

/// The piece from `points[index]` to the next, for t from 0 to 1, of a smooth curve through them all. A point
/// that is given twice is a corner. It neither loops nor overshoots (centripetal Catmull-Rom; Yuksel et al.
/// 2011).
Curve spline_piece(std::span<const glm::dvec4> points, std::size_t index, bool is_closed);

}  // namespace raytrace
