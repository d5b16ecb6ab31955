#include "outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>
#include <optional>

#include "formats/mesh/ear_clipper.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

using Edge = Outline::Edge;

glm::dvec2 right_of(glm::dvec2 heading) {
  return glm::dvec2(heading.y, -heading.x) / std::max(glm::length(heading), 1e-300);
}

/// Positive where a, b, c turn anticlockwise.
double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Edges that only share an end do not cross, but one that ends on the other's side does.
bool cross(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c, glm::dvec2 d) {
  if (a == c || a == d || b == c || b == d) return false;
  const double first = turn(a, b, c) * turn(a, b, d);
  const double second = turn(c, d, a) * turn(c, d, b);
  return first <= 0 && second <= 0 && first + second < 0;
}

std::optional<glm::dvec2> crossing_in(const Figure& figure) {
  std::vector<Edge> edges;
  for (const Outline& outline : figure) edges.insert(edges.end(), outline.edges.begin(), outline.edges.end());
  const auto left = [](const Edge& edge) { return std::min(edge.from.x, edge.to.x); };
  std::ranges::sort(edges, {}, left);
  for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
    for (auto other = edge + 1; other != edges.end() && left(*other) <= std::max(edge->from.x, edge->to.x);
         ++other) {
      if (!cross(edge->from, edge->to, other->from, other->to)) continue;
      const double before = turn(other->from, other->to, edge->from);
      return edge->from +
             (edge->to - edge->from) * (before / (before - turn(other->from, other->to, edge->to)));
    }
  }
  return std::nullopt;
}

std::vector<glm::dvec2> corners_of(const Outline& outline) {
  std::vector<glm::dvec2> corners;
  for (const Edge& edge : outline.edges) corners.push_back(edge.from);
  return corners;
}

/// Whether a slit from the point can reach the chain's corner from the inside.
bool can_reach(const std::vector<glm::dvec2>& chain, std::size_t corner, glm::dvec2 point) {
  const std::size_t count = chain.size();
  const glm::dvec2 before = chain[(corner + count - 1) % count];
  const glm::dvec2 after = chain[(corner + 1) % count];
  const int sides =
      (turn(before, chain[corner], point) > 0 ? 1 : 0) + (turn(chain[corner], after, point) > 0 ? 1 : 0);
  if (sides < (turn(before, chain[corner], after) > 0 ? 2 : 1)) return false;
  for (std::size_t i = 0; i < count; ++i) {
    if (cross(point, chain[corner], chain[i], chain[(i + 1) % count])) return false;
  }
  return true;
}

/// The hole starts at its rightmost corner, and all that lies further right is in the chain already.
void join_hole(const std::vector<glm::dvec2>& hole, std::vector<glm::dvec2>& chain) {
  std::vector<std::pair<double, std::size_t>> nearest;
  for (std::size_t i = 0; i < chain.size(); ++i) {
    if (chain[i].x > hole[0].x) nearest.emplace_back(glm::distance(chain[i], hole[0]), i);
  }
  std::ranges::sort(nearest);
  const auto found = std::ranges::find_if(
      nearest, [&](const auto& entry) { return can_reach(chain, entry.second, hole[0]); });
  if (found == nearest.end()) return;
  std::vector<glm::dvec2> detour{chain[found->second]};
  detour.insert(detour.end(), hole.begin(), hole.end());
  detour.push_back(hole[0]);
  chain.insert(chain.begin() + static_cast<std::ptrdiff_t>(found->second), detour.begin(), detour.end());
}

}  // namespace

Outline Outline::through(std::span<const glm::dvec4> points, bool is_smooth, double tolerance) {
  Outline outline;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::dvec4& next = points[(i + 1) % points.size()];
    if (is_smooth && points[i] != next) {
      outline.add_curve(spline_piece(points, i, true), tolerance);
    } else {
      outline.add_line(points[i], next);
    }
  }
  return outline;
}

void Outline::add_line(glm::dvec2 from, glm::dvec2 to) {
  if (from != to) edges.push_back({from, to, right_of(to - from), right_of(to - from)});
}

void Outline::add_curve(const Curve& curve, double tolerance) {
  constexpr double step = 1e-5;
  const auto normal = [&](double t) {
    return right_of(curve(std::min(t + step, 1.0)) - curve(std::max(t - step, 0.0)));
  };
  const std::vector<double> places = cut_curve(curve, 0, 1, 1, tolerance);
  for (std::size_t i = 1; i < places.size(); ++i)
    edges.push_back({curve(places[i - 1]), curve(places[i]), normal(places[i - 1]), normal(places[i])});
}

void Outline::add_arc(glm::dvec2 center, double radius, int first, int last, double tolerance) {
  const int steps =
      std::max(4, static_cast<int>(std::ceil(std::numbers::pi / 2 / std::sqrt(8 * tolerance / radius))));
  const auto toward = [&](int step) {
    const glm::dvec2 out(std::cos(std::numbers::pi / 2 * step / steps),
                         std::sin(std::numbers::pi / 2 * step / steps));
    return step % steps == 0 ? glm::round(out) : out;
  };
  for (int step = first * steps; step < last * steps; ++step)
    edges.push_back(
        {center + toward(step) * radius, center + toward(step + 1) * radius, toward(step), toward(step + 1)});
}

double Outline::area() const {
  double sum = 0;
  for (const Edge& edge : edges) sum += turn(edges[0].from, edge.from, edge.to) / 2;
  return sum;
}

bool Outline::holds(glm::dvec2 point) const {
  const auto passes_right = [&](const Edge& edge) {
    return (edge.from.y > point.y) != (edge.to.y > point.y) &&
           (turn(edge.from, edge.to, point) > 0) == (edge.to.y > point.y);
  };
  return std::ranges::count_if(edges, passes_right) % 2 == 1;
}

void Outline::reverse() {
  std::ranges::reverse(edges);
  for (Edge& edge : edges) edge = {edge.to, edge.from, -edge.to_normal, -edge.from_normal};
}

void check_figure(Figure& figure) {
  if (const auto crossing = crossing_in(figure))
    throw Error(fmt::format("the outline crosses itself{} at {:.4g} {:.4g}",
                            figure.size() > 1 ? " or a hole" : "", crossing->x, crossing->y));
  for (std::size_t i = 0; i < figure.size(); ++i) {
    if (figure[i].area() == 0)
      throw Error(i == 0 ? "the outline has no area" : fmt::format("hole {} has no area", i));
    if ((figure[i].area() > 0) != (i == 0)) figure[i].reverse();
    for (std::size_t other = 0; i > 0 && other < figure.size(); ++other) {
      if (other != i && figure[other].holds(figure[i].edges[0].from) != (other == 0))
        throw Error(
            fmt::format("hole {} lies {}", i, other == 0 ? "outside the outline" : "in another hole"));
    }
  }
}

std::vector<glm::dvec2> triangles_of(const Figure& figure) {
  std::vector<std::vector<glm::dvec2>> holes;
  for (const Outline& hole : std::span(figure).subspan(1)) {
    auto& corners = holes.emplace_back(corners_of(hole));
    const auto rightmost = std::ranges::max_element(corners, {}, [](glm::dvec2 corner) { return corner.x; });
    std::rotate(corners.begin(), rightmost, corners.end());
  }
  std::ranges::stable_sort(holes, std::greater(), [](const auto& corners) { return corners[0].x; });
  std::vector<glm::dvec2> chain = corners_of(figure[0]);
  for (const auto& hole : holes) join_hole(hole, chain);
  std::vector<glm::dvec3> flat;
  flat.reserve(chain.size());
  for (const glm::dvec2& corner : chain) flat.emplace_back(corner, 0);
  std::vector<glm::dvec2> corners;
  EarClipper clipper;
  for (const glm::uvec3 piece : clipper.cut(flat))
    corners.insert(corners.end(), {chain[piece.x], chain[piece.y], chain[piece.z]});
  return corners;
}

}  // namespace raytrace
