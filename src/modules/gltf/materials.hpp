#pragma once

#include "document.hpp"

namespace raytrace::model {

struct GltfMaterial {
  Material material;
  std::vector<Texture> textures;
  std::vector<int> uv_sets;  ///< those that become a mesh's first and second UVs
};

/// The file's materials, and then the one for primitives without any.
std::vector<GltfMaterial> read_materials(Document& document);

}  // namespace raytrace::model
