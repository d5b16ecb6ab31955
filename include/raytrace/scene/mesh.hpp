#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "raytrace/base/big_vector.hpp"
#include "raytrace/scene/material.hpp"

namespace raytrace {

/// Triangles as a mesh file describes them. Every index is in range and every number finite. A position
/// that no triangle uses counts for nothing.
struct Mesh {
  /// Stands in all three corners of a triangle that has no normals or UVs in a mesh that has some.
  static constexpr std::uint32_t missing = 0xFFFFFFFF;

  glm::dvec3 origin{0};  ///< positions are relative to it, so that far-off coordinates keep their digits
  BigVector<glm::vec3> positions;
  BigVector<glm::uvec3> triangles;

  BigVector<glm::vec3> normals;
  BigVector<glm::uvec3> triangle_normals;  ///< empty, or one for each triangle
  BigVector<glm::vec2> uvs;                ///< v runs upward
  BigVector<glm::uvec3> triangle_uvs;      ///< empty, or one for each triangle

  // Each is empty, or has one for each position.
  BigVector<glm::vec4> colors;  ///< linear RGB and alpha, from 0 to 1
  BigVector<glm::vec2> second_uvs;

  std::vector<Material> materials{Material{}};  ///< one for each part; textures index the list below
  std::vector<Texture> textures;
  BigVector<std::uint32_t> triangle_parts;  ///< empty if there is one part
};

}  // namespace raytrace
