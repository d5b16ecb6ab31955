// A group's shapes, sorted into the kinds that the kernel traces and moved into its space.
#pragma once

#include <span>
#include <vector>

#include "scene/extent.hpp"
#include "view.hpp"

namespace raytrace {

/// A mesh, or a box, quad or triangle as a mesh.
struct TrianglePart {
  const Mesh* mesh;
  Placement placement;  ///< from the mesh's stored positions
  std::span<const Look> looks;
  Bounds bounds;  ///< of the stored positions
  bool is_flat;
  bool inside_out;         ///< its triangles run clockwise seen from outside; only known for glass
  bool is_paired = false;  ///< each triangle at an even place and the next make a parallelogram

  glm::vec3 corner(std::size_t triangle, int which) const {
    return place(placement, mesh->positions[mesh->triangles[triangle][which]]);
  }
  std::uint32_t part_of(std::size_t triangle) const {
    return mesh->triangle_parts.empty() ? 0 : mesh->triangle_parts[triangle];
  }
};

struct Parts {
  Space space;
  bool scene_has_glass;
  std::span<const Sphere> spheres;  ///< still in scene space: a copy of millions would cost too much
  std::vector<TrianglePart> triangles;
  std::vector<Shape> quadrics;  ///< disks, cones and balls
};

/// `eye` is where the camera is in the group's kernel space. The result refers to the group.
Parts parts_of(const Group& group, const Space& space, const glm::dvec3& eye,
               const std::vector<Material>& materials, bool scene_has_glass);

/// What the triangles of a mesh enclose, which matters for glass.
struct Enclosure {
  bool is_sheet;    ///< flat, or made of small separate pieces such as windows
  bool inside_out;  ///< closed, with its triangles clockwise seen from outside
};

/// Judges by the parts that are glass, or by all if none is.
Enclosure enclosure_of(const PlacedMesh& placed, const std::vector<Material>& materials);

}  // namespace raytrace
