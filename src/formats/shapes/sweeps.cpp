#include "sweeps.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "formats/mesh/read_mesh.hpp"
#include "formats/round_shapes.hpp"
#include "raytrace/base/error.hpp"
#include "scene/extent.hpp"
#include "sheet.hpp"

namespace raytrace {
namespace {

/// Calls `visit(edge, from, to)`, with how far along the outline its ends are, from 0 to 1.
template <class Visit>
void for_each_edge(const Outline& outline, const Visit& visit) {
  double total = 0;
  for (const Outline::Edge& edge : outline.edges) total += glm::distance(edge.from, edge.to);
  double along = 0;
  for (const Outline::Edge& edge : outline.edges) {
    const double next = along + glm::distance(edge.from, edge.to) / total;
    visit(edge, along, next);
    along = next;
  }
}

/// The least rotation that takes one unit vector to another.
glm::dquat turn_between(const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dquat turn(1 + glm::dot(from, to), glm::cross(from, to));
  return glm::length(turn) > 1e-9 ? glm::normalize(turn) : glm::dquat(0, axes_around(from).first);
}

/// A tube's cross-section at one of its points.
struct Ring {
  glm::dvec3 before, after;  ///< the headings of the stretches that meet there
  glm::dvec3 side;           ///< at right angles to `before`

  /// Where two stretches meet at an angle, they are mitred.
  glm::dvec3 offset(glm::dvec2 toward) const {
    const glm::dvec3 out = side * toward.x + glm::cross(before, side) * toward.y;
    return out - before * (glm::dot(out, after) / std::max(1 + glm::dot(before, after), 0.2));
  }
};

/// Their sides turn as little as they can (Bishop 1975), and in a loop just enough more to meet again.
std::vector<Ring> rings_along(std::span<const glm::dvec4> points, bool is_loop) {
  const std::size_t last = points.size() - 1;
  const auto heading = [&](std::size_t i) {
    return glm::normalize(glm::dvec3(points[i + 1]) - glm::dvec3(points[i]));
  };
  std::vector<Ring> rings;
  for (std::size_t i = 0; i <= last; ++i) {
    const glm::dvec3 before = heading(i > 0 ? i - 1 : is_loop ? last - 1 : 0);
    const glm::dvec3 side =
        i == 0 ? axes_around(before).first : turn_between(rings.back().before, before) * rings.back().side;
    rings.push_back({before, heading(i < last ? i : is_loop ? 0 : last - 1), side});
  }
  if (!is_loop) return rings;
  const Ring& end = rings.back();
  const double twist = std::atan2(glm::dot(glm::cross(end.side, rings[0].side), end.before),
                                  glm::dot(end.side, rings[0].side));
  for (std::size_t i = 1; i < last; ++i)
    rings[i].side =
        glm::angleAxis(twist * static_cast<double>(i) / static_cast<double>(last), rings[i].before) *
        rings[i].side;
  rings.back() = rings[0];
  return rings;
}

}  // namespace

Mesh revolved(const Figure& figure, double tolerance) {
  double widest = 0;
  for (const Outline::Edge& edge : figure[0].edges) widest = std::max(widest, edge.from.x);
  const int most_sides = 4 * std::max(8, 500'000 / static_cast<int>(figure[0].edges.size()));
  const int sides = std::min(sides_for(widest, tolerance), most_sides);
  Mesh mesh;
  for (const Outline& outline : figure) {
    for_each_edge(outline, [&](const Outline::Edge& edge, double from, double to) {
      if (edge.from.x <= 0 && edge.to.x <= 0) return;
      add_sheet(mesh, sides + 1, 2, [&](int column, int row) -> Vertex {
        const glm::dvec2 out = -around(column, sides);
        const auto turned = [&](glm::dvec2 flat) {
          return glm::dvec3(flat.x * out.y, flat.y, flat.x * out.x);
        };
        const glm::dvec2 point = row == 0 ? edge.from : edge.to;
        return {turned({std::max(point.x, 0.0), point.y}),
                turned(row == 0 ? edge.from_normal : edge.to_normal),
                {static_cast<double>(column) / sides, row == 0 ? from : to}};
      });
    });
  }
  return mesh;
}

Mesh extruded(std::span<const Figure> figures, double depth) {
  Bounds bounds;
  for (const Figure& figure : figures) {
    for (const Outline::Edge& edge : figure[0].edges) bounds.add(glm::dvec3(edge.from, 0));
  }
  Mesh mesh;
  for (const Figure& figure : figures) {
    const std::vector<glm::dvec2> corners = triangles_of(figure);
    for (int back = 0; back < (depth > 0 ? 2 : 1); ++back) {
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::dvec2 uv = (corners[i] - glm::dvec2(bounds.low)) / glm::dvec2(bounds.high - bounds.low);
        const std::uint32_t last =
            add_vertex(mesh, {{corners[i], back == 0 ? depth : 0}, {0, 0, 1 - 2 * back}, uv});
        if (i % 3 == 2) add_triangle(mesh, {last - 2, last - 1 + back, last - back});
      }
    }
    for (const Outline& outline : depth > 0 ? figure : Figure()) {
      for_each_edge(outline, [&](const Outline::Edge& edge, double from, double to) {
        add_sheet(mesh, 2, 2, [&](int column, int row) -> Vertex {
          return {{column == 0 ? edge.from : edge.to, row * depth},
                  {column == 0 ? edge.from_normal : edge.to_normal, 0},
                  {column == 0 ? from : to, row}};
        });
      });
    }
  }
  return mesh;
}

/// A globe whose eight octants are pulled apart.
Mesh rounded_box(glm::dvec3 size, double radius, double tolerance) {
  const int sides = std::max(sides_for(radius, tolerance / 2), 24);
  const int quarter = sides / 4;
  const glm::dvec3 inner = size / 2.0 - radius;
  const int rows = 2 * (quarter + 1) + 2;
  Mesh mesh;
  add_sheet(mesh, 4 * (quarter + 1) + 1, rows, [&](int column, int row) -> Vertex {
    const int corner = column / (quarter + 1) % 4;
    const int ring = std::clamp(row - 1, 0, rows - 3);
    const int upper = ring / (quarter + 1);
    const glm::dvec2 level = around(corner * quarter + column % (quarter + 1), sides);
    const glm::dvec2 rise = around(3 * quarter + ring - upper, sides);
    const glm::dvec3 normal(level.y * rise.x, rise.y, level.x * rise.x);
    const double spread = row == 0 || row == rows - 1 ? 0 : 1;  // the first and last rows close the flat ends
    const glm::dvec3 side(corner < 2 ? spread : -spread, 2 * upper - 1, corner % 3 == 0 ? spread : -spread);
    return {side * inner + normal * radius, normal};
  });
  mesh.uvs = {};
  mesh.triangle_uvs = {};
  return mesh;
}

Mesh tube_along(std::span<const glm::dvec4> points, double tolerance) {
  if (points.size() < 2) throw Error("the tube has no length");
  const bool is_loop = points.size() > 3 && points.front() == points.back();
  const std::vector<Ring> rings = rings_along(points, is_loop);
  const auto count = static_cast<int>(points.size());
  constexpr int most_vertices = 4'000'000;
  const double widest = std::ranges::max(points, {}, [](const glm::dvec4& point) { return point.w; }).w;
  const int sides = std::min(sides_for(widest, tolerance), std::max(16, most_vertices / count));
  const int caps = is_loop ? 0 : 1;
  Mesh mesh;
  mesh.origin = points[0];
  add_sheet(mesh, sides + 1, count + 2 * caps, [&](int column, int row) -> Vertex {
    const int at = std::clamp(row - caps, 0, count - 1);
    const double radius = at == row - caps ? points[at].w : 0;
    return {glm::dvec3(points[at]) + rings[at].offset(around(column, sides)) * radius,
            {},
            {static_cast<double>(column) / sides, at / (count - 1.0)}};
  });
  constexpr double crease = 40;
  finish_normals(mesh, {.crease_angle = crease});
  return mesh;
}

}  // namespace raytrace
