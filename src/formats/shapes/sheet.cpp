#include "sheet.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <numbers>

namespace raytrace {

std::uint32_t add_vertex(Mesh& mesh, const Vertex& vertex) {
  mesh.positions.emplace_back(vertex.position - mesh.origin);
  mesh.normals.emplace_back(vertex.normal);
  mesh.uvs.emplace_back(vertex.uv);
  return mesh.positions.size() - 1;
}

void add_triangle(Mesh& mesh, glm::uvec3 corners) {
  const auto& at = mesh.positions;
  if (at[corners.x] == at[corners.y] || at[corners.y] == at[corners.z] || at[corners.z] == at[corners.x])
    return;
  for (auto* list : {&mesh.triangles, &mesh.triangle_normals, &mesh.triangle_uvs}) list->push_back(corners);
}

void add_sheet(Mesh& mesh, int columns, int rows, const std::function<Vertex(int, int)>& vertex_at) {
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const std::uint32_t here = add_vertex(mesh, vertex_at(column, row));
      if (row == 0 || column == 0) continue;
      const std::uint32_t below = here - columns;
      add_triangle(mesh, {below - 1, below, here});
      add_triangle(mesh, {below - 1, here, here - 1});
    }
  }
}

int sides_for(double radius, double tolerance) {
  const double sides = std::numbers::pi * std::sqrt(radius / (2 * tolerance));
  return 4 * static_cast<int>(std::clamp(std::ceil(sides / 4), 4.0, 256.0));
}

glm::dvec2 around(int step, int steps) {
  const double angle = 2 * std::numbers::pi * (step % steps) / steps;
  const glm::dvec2 point(std::cos(angle), std::sin(angle));
  return 4 * step % steps == 0 ? glm::round(point) : point;
}

}  // namespace raytrace
