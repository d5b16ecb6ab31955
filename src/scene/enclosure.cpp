#include "enclosure.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>

namespace raytrace {
namespace {

/// By position, since some files repeat a shared corner for each triangle.
std::uint64_t hash_of(const glm::vec3& corner) {
  std::uint64_t hash = 0x243F6A8885A308D3;  // or else the origin would hash to 0, and so would its edges
  for (int axis = 0; axis < 3; ++axis) {
    hash = (hash ^ std::bit_cast<std::uint32_t>(corner[axis] + 0.0F)) *
           0x9E3779B97F4A7C15;  // the sum turns -0 into 0
    hash ^= hash >> 29;
  }
  return hash;
}

std::uint64_t edge_hash(std::uint64_t from, std::uint64_t to) { return (from | 1) * (std::rotl(to, 31) | 1); }

}  // namespace

Enclosure enclosure_of(const Mesh& mesh, const std::vector<bool>& counts) {
  constexpr std::size_t most_window_edges = 300'000;
  std::uint64_t unmatched = 0;  // an edge and its reverse cancel
  std::vector<std::uint64_t> edges;
  glm::dvec3 area_vector(0);
  double area = 0;
  double volume = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    if (!mesh.triangle_parts.empty() && !counts[mesh.triangle_parts[i]]) continue;
    const auto corner = [&](int which) { return mesh.positions[mesh.triangles[i][which % 3]]; };
    const glm::dvec3 normal =
        glm::cross(glm::dvec3(corner(1) - corner(0)), glm::dvec3(corner(2) - corner(0)));
    area_vector += normal;
    area += glm::length(normal);
    volume += glm::dot(glm::dvec3(corner(0)) - glm::dvec3(mesh.positions[mesh.triangles[0][0]]), normal);
    for (int side = 0; side < 3; ++side) {
      const std::uint64_t from = hash_of(corner(side));
      const std::uint64_t to = hash_of(corner(side + 1));
      unmatched += edge_hash(from, to) - edge_hash(to, from);
      if (edges.size() <= most_window_edges)
        edges.push_back(edge_hash(std::min(from, to), std::max(from, to)));
    }
  }
  if (unmatched == 0) return {false, volume < 0, true};
  if (glm::length(area_vector) > area * (1 - 1e-6)) return {true, false};
  // A lone polygon of n triangles has 2 n + 1 edges, and a surface that curves on and on only 1.5 n.
  const std::size_t triangles = edges.size() / 3;
  std::ranges::sort(edges);
  const std::size_t distinct = std::unique(edges.begin(), edges.end()) - edges.begin();
  const bool is_nearly_closed = glm::length(area_vector) < area / 10;
  return {edges.size() <= most_window_edges && distinct > 2 * triangles, is_nearly_closed && volume < 0};
}

}  // namespace raytrace
