// Solids from outlines that are given as points.
#include <fmt/format.h>

#include "formats/shapes/sweeps.hpp"
#include "recipes.hpp"

namespace raytrace::language {
namespace {

/// `points`, `hole` and `smooth`.
struct FigureValues {
  static constexpr std::size_t max_holes = 1000;

  std::vector<std::vector<glm::dvec4>> lists{1};  ///< the outline, and then the holes
  bool is_smooth = false;

  void read(Statement& s) {
    if (s.is("points")) lists[0] = read_points(s, 2);
    if (s.is_again("hole")) lists.push_back(read_points(s, 2));
    if (s.is("smooth")) is_smooth = true;
    if (lists.size() > max_holes + 1)
      s.fail_name(fmt::format("an outline has more than the limit of {} holes", max_holes));
  }

  void check(const Statement& s) {
    if (lists[0].empty()) s.required(std::optional<int>(), "points");
    for (auto& list : lists) {
      if (list.size() > 1 && list.front() == list.back()) list.pop_back();
    }
  }

  double size() const {
    Bounds bounds;
    for (const glm::dvec4& point : lists[0]) bounds.add(glm::dvec3(point));
    return 2 * glm::length(bounds.half());
  }

  Figure figure(double tolerance) const {
    Figure outlines;
    for (const auto& list : lists) outlines.push_back(Outline::through(list, is_smooth, tolerance));
    check_figure(outlines);
    return outlines;
  }

  std::string key() const {
    std::string text = is_smooth ? "smooth" : "";
    for (const auto& list : lists) {
      text += " /";
      for (const glm::dvec4& point : list) text += fmt::format(" {} {}", point.x, point.y);
    }
    return text;
  }
};

/// Leads both ends of a profile straight to the axis. Points are doubled to make corners of them.
void close_at_axis(std::vector<glm::dvec4>& points) {
  const glm::dvec4 first = points.front();
  const glm::dvec4 last = points.back();
  const glm::dvec4 top(0, last.y, 0, 0);
  const glm::dvec4 bottom(0, first.y, 0, 0);
  points.insert(points.end(), {last, top, top, bottom, bottom, first});
}

}  // namespace

void read_lathe(Statement& s, Context& context) {
  FigureValues profile;
  bool is_ring = false;
  ShapeValues values(context.builder);
  while (s.next_name()) {
    profile.read(s);
    if (s.is("closed")) is_ring = true;
    values.read(s);
  }
  auto& points = profile.lists[0];
  is_ring |= points.size() > 1 && points.front() == points.back();
  profile.check(s);
  if (std::ranges::any_of(points, [](const glm::dvec4& point) { return point.x < 0; }))
    s.fail("each point is a radius, which must not be negative, and then a height");
  if (!is_ring) close_at_axis(points);
  const auto make = [profile](double fineness) {
    return revolved(profile.figure(fineness * profile.size() / 2), fineness * profile.size());
  };
  add_recipe({make, "lathe " + profile.key()}, values, s, context);
}

void read_extrude(Statement& s, Context& context) {
  FigureValues outline;
  std::optional<double> depth;
  ShapeValues values(context.builder);
  while (s.next_name()) {
    outline.read(s);
    if (s.is("depth")) depth = s.number(lengths_or_zero);
    values.read(s);
  }
  outline.check(s);
  const auto make = [outline, length = s.required(depth, "depth")](double fineness) {
    return extruded(std::array{outline.figure(fineness * std::hypot(outline.size(), length))}, length);
  };
  add_recipe({make, fmt::format("extrude {} {}", *depth, outline.key())}, values, s, context);
}

}  // namespace raytrace::language
