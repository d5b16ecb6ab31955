// Normals for a mesh that is to look smooth. STL files and the seams of textures repeat vertices, so corners
// meet where their positions are equal, whatever their indices.
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <tuple>

#include "base/parallel.hpp"
#include "draft.hpp"

namespace raytrace {
namespace {

/// Where more faces meet, an even sample stands for them, so that the time stays in proportion to the mesh.
constexpr std::size_t most_neighbours = 256;

/// Three times a triangle's index, plus 0, 1 or 2.
using Corner = std::uint32_t;

const glm::vec3& position_of(const Mesh& mesh, Corner corner, int steps_on = 0) {
  return mesh.positions[mesh.triangles[corner / 3][static_cast<int>((corner + steps_on) % 3)]];
}

/// A triangle as seen from one of its corners.
struct Face {
  glm::dvec3 normal{0};  ///< zero if it has no area
  double angle = 0;      ///< as a weight, it makes no difference how polygons were cut into triangles
};

Face face_at(const Mesh& mesh, Corner corner) {
  const glm::dvec3 tip = position_of(mesh, corner);
  const glm::dvec3 a = glm::dvec3(position_of(mesh, corner, 1)) - tip;
  const glm::dvec3 b = glm::dvec3(position_of(mesh, corner, 2)) - tip;
  const glm::dvec3 across = glm::cross(a, b);
  const double length = glm::length(across);
  return length > 0 ? Face{across / length, std::atan2(length, glm::dot(a, b))} : Face{};
}

struct PlacedCorner {
  glm::vec3 at;
  Corner corner;
};

/// Those that meet come together, in an order that no thread can change.
BigVector<PlacedCorner> sorted_corners(const Mesh& mesh) {
  auto corners = room_for<PlacedCorner>(3 * mesh.triangles.size());
  for (Corner corner = 0; corner < corners.size(); ++corner)
    corners[corner] = {position_of(mesh, corner), corner};
  tbb::parallel_sort(corners, [](const PlacedCorner& a, const PlacedCorner& b) {
    return std::tie(a.at.x, a.at.y, a.at.z, a.corner) < std::tie(b.at.x, b.at.y, b.at.z, b.corner);
  });
  return corners;
}

/// Sets the normals of corners that meet, but not their lengths. `faces` is room to work in.
void blend(std::span<const PlacedCorner> corners, double least_cosine, std::vector<Face>& faces, Mesh& mesh) {
  faces.clear();
  for (const PlacedCorner& placed : corners) faces.push_back(face_at(mesh, placed.corner));
  const std::size_t step = faces.size() / most_neighbours + 1;
  for (std::size_t own = 0; own < faces.size(); ++own) {
    glm::dvec3 sum{0};
    for (std::size_t other = own % step; other < faces.size(); other += step) {
      const auto& [normal, angle] = faces[other];
      if (glm::dot(normal, faces[own].normal) > least_cosine) sum += angle * normal;
    }
    mesh.normals[corners[own].corner] = sum;
  }
}

}  // namespace

void smooth_normals(Mesh& mesh, double crease_degrees) {
  constexpr double rounding = 1e-4;  // an edge of just that angle stays sharp all along
  const double least_cosine = std::cos(glm::radians(crease_degrees)) + rounding;
  const auto corners = sorted_corners(mesh);
  const auto joins_previous = [&](std::size_t i) {
    return i > 0 && i < corners.size() && corners[i].at == corners[i - 1].at;
  };
  mesh.normals = room_for<glm::vec3>(corners.size());
  in_parallel(corners.size(), [&](std::size_t first, std::size_t last) {
    std::vector<Face> faces;
    while (first < last && joins_previous(first)) ++first;  // the range before takes these
    for (std::size_t end = first; first < last; first = end) {
      while (joins_previous(++end)) {
      }
      blend(std::span(corners).subspan(first, end - first), least_cosine, faces, mesh);
    }
  });
  mesh.triangle_normals = separate_triangles(mesh.triangles.size());
}

}  // namespace raytrace
