#include "curves.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace raytrace {
namespace {

/// Of the point from the line between the ends.
double stray(const glm::dvec4& from, const glm::dvec4& to, const glm::dvec4& point) {
  const glm::dvec4 chord = to - from;
  const double along = glm::dot(point - from, chord) / std::max(glm::dot(chord, chord), 1e-300);
  return glm::distance(point, from + chord * glm::clamp(along, 0.0, 1.0));
}

void bisect(const Curve& curve, double end, double tolerance, int depth, std::vector<double>& places) {
  const double start = places.back();
  const glm::dvec4 from = curve(start);
  const glm::dvec4 to = curve(end);
  // Two looks, off centre, since the middle of an S lies on its chord.
  const auto strays_at = [&](double share) {
    return stray(from, to, curve(glm::mix(start, end, share))) > tolerance;
  };
  if (depth > 0 && places.size() < max_curve_points && (strays_at(0.38) || strays_at(0.7))) {
    bisect(curve, (start + end) / 2, tolerance, depth - 1, places);
    bisect(curve, end, tolerance, depth - 1, places);
  } else {
    places.push_back(end);
  }
}

}  // namespace

std::vector<double> cut_curve(const Curve& curve, double first, double last, int pieces, double tolerance) {
  constexpr int most_halvings = 14;
  std::vector<double> places{first};
  for (int i = 1; i <= pieces; ++i)
    bisect(curve, i == pieces ? last : first + (last - first) * i / pieces, tolerance, most_halvings, places);
  return places;
}

Curve spline_piece(std::span<const glm::dvec4> points, std::size_t index, bool is_closed) {
  const std::size_t count = points.size();
  const glm::dvec4 from = points[index];
  const glm::dvec4 to = points[(index + 1) % count];
  const auto span = [](const glm::dvec4& a, const glm::dvec4& b) { return std::sqrt(glm::distance(a, b)); };
  // The velocity at `near` toward `far`, if the curve comes from `before`.
  const auto leaving = [&](const glm::dvec4& before, const glm::dvec4& near, const glm::dvec4& far) {
    const double back = span(before, near);
    const double ahead = span(near, far);
    return back == 0 ? far - near
                     : ((near - before) / back - (far - before) / (back + ahead)) * ahead + (far - near);
  };
  const glm::dvec4 start =
      leaving(index > 0 || is_closed ? points[(index + count - 1) % count] : from, from, to);
  const glm::dvec4 end =
      -leaving(index + 2 < count || is_closed ? points[(index + 2) % count] : to, to, from);
  return [=](double t) {
    return t >= 1 ? to
                  : from + (to - from) * (t * t * (3 - 2 * t)) + ((t - 1) * start + t * end) * (t * (t - 1));
  };
}

}  // namespace raytrace
