#include "base/parallel.hpp"
#include "draft.hpp"
#include "ear_clipper.hpp"

namespace raytrace {
namespace {

/// Undoes `add_fan`.
void find_corners(const BigVector<glm::uvec3>& triangles, Polygon polygon,
                  std::vector<std::uint32_t>& corners) {
  const glm::uvec3* fan = &triangles[polygon.first_triangle];
  corners.assign({fan->x, fan->y});
  for (std::uint32_t i = 0; i + 2 < polygon.corners; ++i) corners.push_back(fan[i].z);
}

void triangulate(Draft& draft, std::span<const Polygon> polygons) {
  Mesh& mesh = draft.mesh;
  EarClipper clipper;
  std::vector<std::uint32_t> corners;
  std::vector<glm::dvec3> outline;
  for (const Polygon polygon : polygons) {
    find_corners(mesh.triangles, polygon, corners);
    outline.clear();
    for (const std::uint32_t corner : corners) outline.push_back(draft.points[corner]);
    const auto pieces = clipper.cut(outline);
    for (auto* triangles : {&mesh.triangles, &mesh.triangle_normals, &mesh.triangle_uvs}) {
      if (triangles->empty()) continue;
      find_corners(*triangles, polygon, corners);
      glm::uvec3* triangle = &(*triangles)[polygon.first_triangle];
      for (const glm::uvec3 piece : pieces)
        *triangle++ = {corners[piece.x], corners[piece.y], corners[piece.z]};
    }
  }
}

}  // namespace

void triangulate_polygons(Draft& draft) {
  in_parallel(
      draft.polygons.size(),
      [&](std::size_t first, std::size_t last) {
        triangulate(draft, std::span(draft.polygons).subspan(first, last - first));
      },
      1024);
}

}  // namespace raytrace
