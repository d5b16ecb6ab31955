#pragma once

#include <functional>

#include "raytrace/scene/mesh.hpp"

namespace raytrace {

struct Vertex {
  glm::dvec3 position;
  glm::dvec3 normal{0};
  glm::dvec2 uv{0};
};

/// Appends a vertex to a mesh whose normals and UVs share the indices of its positions.
std::uint32_t add_vertex(Mesh& mesh, const Vertex& vertex);
/// Unless two of its corners are in one place.
void add_triangle(Mesh& mesh, glm::uvec3 corners);
/// Appends a grid of vertices and the triangles between them. They face the side from which columns run to
/// the right and rows upward.
void add_sheet(Mesh& mesh, int columns, int rows,
               const std::function<Vertex(int column, int row)>& vertex_at);

/// How many sides a circle needs, so as to stray from them by less than the tolerance. A multiple of four.
int sides_for(double radius, double tolerance);
/// On the unit circle. It is exact at quarter turns, and the last step is the first again.
glm::dvec2 around(int step, int steps);

}  // namespace raytrace
