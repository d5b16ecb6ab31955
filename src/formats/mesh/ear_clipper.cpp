#include "ear_clipper.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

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

/// A doubled corner, or the tip of a slit that leads nowhere.
bool EarClipper::is_spike(std::uint32_t corner) const {
  const Corner& tip = corners_[corner];
  const glm::dvec2 a = corners_[tip.before].at;
  const glm::dvec2 c = corners_[tip.after].at;
  return turn(a, tip.at, c) == 0 && glm::dot(a - tip.at, c - tip.at) >= 0;
}

bool EarClipper::is_ear(std::uint32_t corner) const {
  const glm::dvec2 a = corners_[corners_[corner].before].at;
  const glm::dvec2 b = corners_[corner].at;
  const glm::dvec2 c = corners_[corners_[corner].after].at;
  if (!is_convex(corner)) return false;

  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  auto other = std::lower_bound(by_x_.begin(), by_x_.end(), left,
                                [&](std::uint32_t i, double x) { return corners_[i].at.x < x; });
  for (; other != by_x_.end() && corners_[*other].at.x <= right; ++other) {
    const glm::dvec2 p = corners_[*other].at;
    if (turn(a, b, p) < 0 || turn(b, c, p) < 0 || turn(c, a, p) < 0) continue;
    if (!corners_[*other].clipped && p != a && p != b && p != c) return false;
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
/// outline shrinks evenly and the triangles stay small and quick to test. Spikes go first: they hold no area,
/// and hide which side of an edge is inside.
void EarClipper::clip_spikes_and_ears(std::size_t wanted) {
  queue_.clear();
  spikes_.clear();
  const auto enqueue = [&](std::uint32_t corner) {
    corners_[corner].ticket = queue_.size();
    queue_.push_back(corner);
    if (is_spike(corner)) spikes_.push_back(corner);
  };
  const auto clip_and_enqueue = [&](std::uint32_t corner) {
    clip(corner);
    enqueue(corners_[corner].before);
    enqueue(corners_[corner].after);
  };
  for (std::uint32_t i = 0; i < corners_.size(); ++i) enqueue(i);
  for (std::size_t ticket = 0; ticket < queue_.size() && triangles_.size() < wanted;) {
    if (spikes_.empty()) {
      const std::uint32_t corner = queue_[ticket];
      const bool is_due = corners_[corner].ticket == ticket++ && !corners_[corner].clipped;
      if (is_due && is_ear(corner)) clip_and_enqueue(corner);
    } else {
      const std::uint32_t corner = spikes_.back();
      spikes_.pop_back();
      if (!corners_[corner].clipped && is_spike(corner)) clip_and_enqueue(corner);
    }
  }
}

std::span<const glm::uvec3> EarClipper::cut(std::span<const glm::dvec3> outline) {
  flatten(outline);
  triangles_.clear();
  survivor_ = 0;
  by_x_.resize(corners_.size());
  std::iota(by_x_.begin(), by_x_.end(), 0);
  const std::size_t wanted = outline.size() - 2;
  if (!std::ranges::all_of(by_x_, [&](std::uint32_t corner) { return is_convex(corner); })) {
    std::ranges::sort(by_x_, {}, [&](std::uint32_t corner) { return corners_[corner].at.x; });
    clip_spikes_and_ears(wanted);
  }
  // What is left is convex, or has no area, or crosses itself and so has no right answer: make it a fan.
  const std::uint32_t hub = survivor_;
  while (triangles_.size() < wanted) clip(corners_[hub].after);
  return triangles_;
}

}  // namespace raytrace
