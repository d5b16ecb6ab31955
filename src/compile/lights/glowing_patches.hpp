// Light is sampled in the world's space, so each copy of a lamp is listed there, patch by patch.
#pragma once

#include "compile/models/model.hpp"

namespace raytrace {

constexpr double max_copied_lamp_pieces = 5e6;

/// `visit(patch, reach)` also gets the size of the coordinates that instances add on the way to the patch's
/// shape, and so to its rounding. Throws Error past the limit.
void for_each_glowing_patch(const World& world, const std::vector<Material>& materials,
                            const std::function<void(const Patch&, double)>& visit);

}  // namespace raytrace
