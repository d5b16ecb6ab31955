// What the readers of all mesh formats fill in, and the steps that they share to make a Mesh of it.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "raytrace/formats/mesh/read_mesh.hpp"

namespace raytrace {

/// A face of more than three corners, kept as a fan of triangles until all positions are known.
struct Polygon {
  std::uint32_t first_triangle;
  std::uint32_t corners;
};

struct Draft : MeshFile {
  BigVector<glm::dvec3> points;  ///< become `mesh.origin` and `mesh.positions`
  BigVector<Polygon> polygons;
  BigVector<glm::vec3> point_colors;     ///< sRGB from 0 to 1; empty, or one for each point
  BigVector<glm::vec3> triangle_colors;  ///< likewise; these win
};

/// Each leaves every index in range and every number finite.
Draft read_obj(const std::filesystem::path& path, MeshMaterials materials);
Draft read_ply(const std::filesystem::path& path, MeshMaterials materials);
Draft read_stl(const std::filesystem::path& path);

/// Cuts again those polygons that a fan does not cover rightly.
void triangulate_polygons(Draft& draft);

/// Gives the mesh a matte part for each colour that its triangles have.
void make_parts_of_colors(Draft& draft);

/// Appends the triangles that share the first corner.
template <class Corner, class Triangles>
void add_fan(const std::vector<Corner>& corners, Triangles& triangles) {
  for (std::size_t i = 2; i < corners.size(); ++i)
    triangles.emplace_back(corners[0], corners[i - 1], corners[i]);
}

template <class Vector, class More>
void append(Vector& vector, const More& more) {
  vector.insert(vector.end(), more.begin(), more.end());
}

inline std::string past_limit(std::string_view things, std::size_t limit = max_mesh_size) {
  return fmt::format("more {} than the limit of {}", things, limit);
}

}  // namespace raytrace
