#pragma once

#include <vector>

#include "raytrace/scene/mesh.hpp"

namespace raytrace {

/// What the triangles of a mesh enclose, which matters for glass.
struct Enclosure {
  bool is_sheet = false;  ///< flat, or made of small separate pieces such as windows
  bool inside_out = false;
  bool is_closed = false;  ///< each edge has a face on both sides, and they are wound alike
  ///< closed, with its triangles clockwise seen from outside
};

/// Judges by the parts that count.
Enclosure enclosure_of(const Mesh& mesh, const std::vector<bool>& counts);

}  // namespace raytrace
