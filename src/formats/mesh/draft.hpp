// What the readers of all mesh formats fill in, and the steps that they share to make a Mesh of it.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/input/input.hpp"
#include "read_mesh.hpp"
#include "side_files.hpp"

namespace raytrace {

/// A face of more than three corners, kept as a fan of triangles until all positions are known.
struct Polygon {
  std::uint32_t first_triangle;
  std::uint32_t corners;
};

/// For a point or face without a colour in a file where others have one: the default material's, in sRGB.
constexpr glm::vec3 unpainted{0.906F};

struct Draft {
  FileMesh mesh;
  BigVector<glm::dvec3> points;  ///< become `mesh.origin` and `mesh.positions`
  BigVector<Polygon> polygons;
  BigVector<glm::vec3> point_colors;     ///< sRGB from 0 to 1 or to 255; empty, or one for each point
  BigVector<glm::vec3> triangle_colors;  ///< likewise; these win
};

/// Each leaves every index in range and every number finite.
Draft read_obj(Input& input, bool with_materials, SideFiles& side_files);
Draft read_ply(Input& input, bool with_materials, SideFiles& side_files);
Draft read_stl(Input& input);

/// Cuts again those polygons that a fan does not cover rightly.
void triangulate_polygons(Draft& draft);

/// Gives the mesh a matte part for each colour that its faces have, or else the colours of its vertices.
void apply_colors(Draft& draft);

/// Appends the triangles that share the first corner.
template <class Corner, class Triangles>
void add_fan(const std::vector<Corner>& corners, Triangles& triangles) {
  for (std::size_t i = 2; i < corners.size(); ++i)
    triangles.emplace_back(corners[0], corners[i - 1], corners[i]);
}

/// Triangles that share no corner: (0, 1, 2), (3, 4, 5) and so on.
inline BigVector<glm::uvec3> separate_triangles(std::size_t count) {
  auto triangles = room_for<glm::uvec3>(count);
  for (std::uint32_t i = 0; i < count; ++i) triangles[i] = {3 * i, 3 * i + 1, 3 * i + 2};
  return triangles;
}

inline std::string past_limit(std::string_view things, std::size_t limit = max_mesh_size) {
  return fmt::format("more {} than the limit of {}", things, limit);
}

}  // namespace raytrace
