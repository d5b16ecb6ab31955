// Meshes, and the boxes, quads and triangles that are traced as small ones.
#pragma once

#include "contents.hpp"

namespace raytrace {

struct TrianglePart {
  const Mesh* mesh;
  Placement placement;  ///< from the mesh's stored positions to the model's space
  std::span<const Look> looks;
  Enclosure enclosure;  ///< as it is placed
  bool is_paired;       ///< each triangle at an even place and the next make a parallelogram
  bool is_flat_shape;
  std::size_t first_look;  ///< counting through all parts

  glm::dvec3 corner(std::size_t triangle, int which) const {
    return place(placement, mesh->positions[mesh->triangles[triangle][which]]);
  }
  std::uint32_t look_of(std::size_t triangle) const {
    return mesh->triangle_parts.empty() ? 0 : mesh->triangle_parts[triangle];
  }
};

/// The result refers to the contents.
std::vector<TrianglePart> triangle_parts_of(const Contents& contents);

}  // namespace raytrace
