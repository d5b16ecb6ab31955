#pragma once

#include <vector>

#include "kernel/data/scene.hpp"

namespace raytrace {

/// `kernel::Lights::small_lamps`, from the balls around all pieces of lamps.
std::vector<kernel::LampBall> small_lamp_tree(std::vector<kernel::LampBall> balls,
                                              const kernel::CameraData& camera, bool has_mirrors);

}  // namespace raytrace
