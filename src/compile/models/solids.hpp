#pragma once

#include "model.hpp"

namespace raytrace {

/// Of a group with a solid. `contents` has all of its shapes, and its space.
Model solid_model(const Group& group, Contents contents, const TableStore& store);

}  // namespace raytrace
