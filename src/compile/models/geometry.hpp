#pragma once

#include "kernel/data/geometry.hpp"
#include "model.hpp"

namespace raytrace {

/// Links the models with tables of instances. Throws Error past the limit on copies.
kernel::Geometry compile_geometry(const World& world, bool has_textures, const TableStore& store);

}  // namespace raytrace
