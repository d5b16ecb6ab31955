#include <algorithm>

#include "base/parallel.hpp"
#include "formats/mesh/read_mesh.hpp"
#include "raytrace/base/error.hpp"
#include "sheet.hpp"
#include "surfaces.hpp"

namespace raytrace {
namespace {

constexpr std::size_t most_vertices = 1'500'000;

/// The places of a grid's lines, along u and along v.
using Lines = std::array<std::vector<double>, 2>;
using PointAt = std::function<glm::dvec3(glm::dvec2)>;

std::vector<glm::dvec3> points_on(const Lines& lines, const PointAt& point_at) {
  const std::size_t columns = lines[0].size();
  std::vector<glm::dvec3> points(columns * lines[1].size());
  in_parallel(points.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i)
      points[i] = point_at({lines[0][i % columns], lines[1][i / columns]});
  });
  return points;
}

/// With a further line in each gap that is marked.
Lines halved(const Lines& lines, const std::function<bool(int axis, std::size_t gap)>& is_marked) {
  Lines finer;
  for (int axis = 0; axis < 2; ++axis) {
    for (std::size_t i = 0; i < lines[axis].size(); ++i) {
      if (i > 0 && is_marked(axis, i - 1)) finer[axis].push_back((lines[axis][i - 1] + lines[axis][i]) / 2);
      finer[axis].push_back(lines[axis][i]);
    }
  }
  return finer;
}

/// Halves the gaps in which the middle of an edge or of a cell lies too far from the mesh.
Lines refined(const Lines& lines, const PointAt& point_at, double tolerance) {
  const Lines doubled = halved(lines, [](int /*axis*/, std::size_t /*gap*/) { return true; });
  const std::vector<glm::dvec3> points = points_on(doubled, point_at);
  const std::size_t columns = doubled[0].size();
  std::array marks{std::vector<bool>(lines[0].size()), std::vector<bool>(lines[1].size())};
  const auto strays = [&](std::size_t middle, std::size_t step) {
    const glm::dvec3 chord = points[middle + step] - points[middle - step];
    const glm::dvec3 off = points[middle] - points[middle - step] - chord / 2.0;
    return glm::length(off - chord * (glm::dot(off, chord) / std::max(glm::dot(chord, chord), 1e-300))) >
           tolerance;
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::size_t column = i % columns;
    const std::size_t row = i / columns;
    if (column % 2 == 1 && strays(i, 1)) marks[0][column / 2] = true;
    if (row % 2 == 1 && strays(i, columns)) marks[1][row / 2] = true;
    if (column % 2 == 0 || row % 2 == 0) continue;
    const glm::dvec3 diagonal = points[i + columns + 1] - points[i - columns - 1];
    const glm::dvec3 across = glm::cross(diagonal, points[i + columns - 1] - points[i - columns + 1]);
    // A twisted cell, though its edges are straight.
    if (std::abs(glm::dot(points[i] - points[i - columns - 1], across)) > 2 * tolerance * glm::length(across))
      marks[0][column / 2] = marks[1][row / 2] = true;
  }
  return halved(lines, [&](int axis, std::size_t gap) -> bool { return marks[axis][gap]; });
}

}  // namespace

Mesh parametric_mesh(const PointAt& point_at, glm::ivec2 cells, double fineness) {
  Lines lines;
  for (int axis = 0; axis < 2; ++axis) {
    for (int i = 0; i <= cells[axis]; ++i) lines[axis].push_back(static_cast<double>(i) / cells[axis]);
  }
  Bounds bounds;
  for (const glm::dvec3& point : points_on(lines, point_at)) bounds.add(point);
  const double size = 2 * glm::length(bounds.half());
  if (size == 0) throw Error("the surface is a single point");
  const auto count = [](const Lines& some) { return some[0].size() * some[1].size(); };
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && count(lines) < most_vertices / 2; ++round) {
    Lines finer = refined(lines, point_at, fineness * size);
    if (count(finer) == count(lines) || count(finer) > most_vertices) break;
    lines = std::move(finer);
  }
  const std::vector<glm::dvec3> points = points_on(lines, point_at);
  // Rounding closes the seams and poles at which a formula gives nearly the same point twice.
  const double grain = std::exp2(std::floor(std::log2(size)) - 23);
  Mesh mesh;
  mesh.origin = glm::round(bounds.center() / grain) * grain;
  const auto columns = static_cast<int>(lines[0].size());
  add_sheet(mesh, columns, static_cast<int>(lines[1].size()), [&](int column, int row) -> Vertex {
    return {
        glm::round(points[row * columns + column] / grain) * grain, {}, {lines[0][column], lines[1][row]}};
  });
  constexpr double crease = 30;
  finish_normals(mesh, {.crease_angle = crease});
  return mesh;
}

}  // namespace raytrace
