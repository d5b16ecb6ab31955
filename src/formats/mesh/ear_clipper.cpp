#include "ear_clipper.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace raytrace {
namespace {

/// Positive where a, b, c turn anticlockwise.
double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

/// Drops the axis that the polygon faces most, which rounds nothing, and mirrors it to run anticlockwise.
void EarClipper::flatten(std::span<const glm::dvec3> outline) {
  glm::dvec3 area{0};
  for (std::size_t i = 2; i < outline.size(); ++i) {
    area += glm::cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
  }
  int facing = std::abs(area.x) > std::abs(area.y) ? 0 : 1;
  if (std::abs(area.z) > std::abs(area[facing])) facing = 2;
  const double mirror = area[facing] < 0 ? -1 : 1;

  const auto count = static_cast<std::uint32_t>(outline.size());
  corners_.clear();
  for (std::uint32_t i = 0; i < count; ++i) {
    const glm::dvec2 at{outline[i][(facing + 1) % 3], mirror * outline[i][(facing + 2) % 3]};
    corners_.push_back({at, (i == 0 ? count : i) - 1, i + 1 == count ? 0 : i + 1});
  }
}

bool EarClipper::is_convex(std::uint32_t corner) const {
  const Corner& middle = corners_[corner];
  return turn(corners_[middle.before].at, middle.at, corners_[middle.after].at) > 0;
}

bool EarClipper::is_ear(std::uint32_t corner) const {
  const glm::dvec2 a = corners_[corners_[corner].before].at;
  const glm::dvec2 b = corners_[corner].at;
  const glm::dvec2 c = corners_[corners_[corner].after].at;
  if (a == b || b == c || a == c) return true;  // a doubled corner or a spike holds no area
  if (!is_convex(corner)) return false;

  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  auto dent = std::lower_bound(dents_.begin(), dents_.end(), left,
                               [&](std::uint32_t i, double x) { return corners_[i].at.x < x; });
  for (; dent != dents_.end() && corners_[*dent].at.x <= right; ++dent) {
    const glm::dvec2 p = corners_[*dent].at;
    if (turn(a, b, p) < 0 || turn(b, c, p) < 0 || turn(c, a, p) < 0) continue;
    if (!corners_[*dent].clipped && p != a && p != b && p != c) return false;
  }
  return true;
}

void EarClipper::clip(std::uint32_t corner) {
  Corner& tip = corners_[corner];
  triangles_.emplace_back(tip.before, corner, tip.after);
  corners_[tip.before].after = tip.after;
  corners_[tip.after].before = tip.before;
  tip.clipped = true;
  survivor_ = tip.after;
}

/// Clipping an ear can make ears only of its neighbours. They go to the back of the queue, so that the
/// outline shrinks evenly and the triangles stay small and quick to test.
void EarClipper::clip_ears(std::size_t wanted) {
  queue_.clear();
  const auto enqueue = [&](std::uint32_t corner) {
    corners_[corner].ticket = queue_.size();
    queue_.push_back(corner);
  };
  for (std::uint32_t i = 0; i < corners_.size(); ++i) enqueue(i);
  for (std::size_t ticket = 0; ticket < queue_.size() && triangles_.size() < wanted; ++ticket) {
    const std::uint32_t corner = queue_[ticket];
    if (corners_[corner].ticket != ticket || !is_ear(corner)) continue;
    clip(corner);
    enqueue(corners_[corner].before);
    enqueue(corners_[corner].after);
  }
}

std::span<const glm::uvec3> EarClipper::cut(std::span<const glm::dvec3> outline) {
  flatten(outline);
  triangles_.clear();
  dents_.clear();
  for (std::uint32_t i = 0; i < corners_.size(); ++i) {
    if (!is_convex(i)) dents_.push_back(i);
  }
  std::sort(dents_.begin(), dents_.end(),
            [&](std::uint32_t a, std::uint32_t b) { return corners_[a].at.x < corners_[b].at.x; });

  const std::size_t wanted = outline.size() - 2;
  survivor_ = 0;
  if (!dents_.empty()) clip_ears(wanted);
  // What is left is convex, or has no area, or crosses itself and so has no right answer: make it a fan.
  const std::uint32_t hub = survivor_;
  while (triangles_.size() < wanted) clip(corners_[hub].after);
  return triangles_;
}

}  // namespace raytrace
