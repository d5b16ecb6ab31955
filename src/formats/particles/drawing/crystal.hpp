// Copies of a cell's atoms.
#pragma once

#include <functional>

#include "formats/particles/frame/frame.hpp"

namespace raytrace::particles {

/// Side by side, as they are. Both throw Error if the atoms would be too many.
void replicate(Frame& frame, const Cell& cell, glm::ivec3 counts);

/// Fills that many cells up to their faces. Molecules are whole, and belong to the cell that holds their
/// middle. In a network, atoms keep their neighbours beyond the faces. Leaves the bonds in the frame.
void fill_cells(Frame& frame, const Cell& cell, glm::ivec3 counts,
                const std::function<std::vector<Bond>(const Frame&)>& bonds_in);

}  // namespace raytrace::particles
