#include "anchor.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "scene/extent.hpp"

namespace raytrace {
namespace {

double longest_axis(const Placement& placement) {
  const glm::dvec3 lengths = axis_lengths(placement);
  return std::max({lengths.x, lengths.y, lengths.z});
}

}  // namespace

/// The median, since one shape far off must not cost the others their digits.
void Landmarks::measure(std::span<const Ball> balls) {
  for (const Ball& ball : balls) points_.push_back(ball.center);
  const auto half = points_.begin() + std::ssize(points_) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::nth_element(points_, half, {}, [axis](const glm::dvec3& point) { return point[axis]; });
    middle_[axis] = (*half)[axis];
  }
  for (const Ball& ball : balls) size_ = std::max(size_, glm::distance(ball.center, middle_) + ball.radius);
  if (size_ == 0) size_ = 1;
}

double Landmarks::fine_gap(const Placement& to_world) const {
  constexpr double most_error_ratio = 8;
  const double distance = glm::length(place(to_world, middle_));
  const double outside = distance - size_ * longest_axis(to_world);
  if (distance <= most_error_ratio * outside) return 0;
  // The sample may have missed what the camera looks at, which is one unit away.
  double gap = std::max(1.0, outside);
  for (const glm::dvec3& point : points_) gap = std::min(gap, glm::length(place(to_world, point)));
  return distance <= most_error_ratio * gap ? 0 : std::max(gap, distance * 1e-12);
}

Space Landmarks::space_for_view(const Placement& to_world) const {
  const double gap = fine_gap(to_world);
  if (gap == 0) return own_space();
  const glm::dvec3 eye = glm::inverse(glm::dmat3(to_world)) * -to_world[3];
  const double step = std::exp2(2 * std::ceil(std::log2(gap / longest_axis(to_world)) / 2));
  return Space::around(glm::round(eye / step) * step, step);
}

}  // namespace raytrace
