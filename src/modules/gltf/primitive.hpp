#pragma once

#include "materials.hpp"

namespace raytrace::model {

/// Unset if it draws nothing.
std::optional<Primitive> read_primitive(Document& document, const tinygltf::Primitive& source,
                                        const GltfMaterial& look);

}  // namespace raytrace::model
