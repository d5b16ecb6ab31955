#pragma once

#include "compile/models/model.hpp"
#include "kernel/data/lights.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// Where a piece of a lamp is and how bright, for finding those that a pixel's first samples might miss.
struct LampSpot {
  glm::vec3 center;
  float radius, area, radiance;
};

kernel::SkyData compile_sky(const Scene& scene, const TableStore& store);

/// Suns and lamps. Lists the lamps' pieces if sampling is adaptive.
std::vector<LampSpot> compile_lamps(const Scene& scene, const World& world, const TableStore& store,
                                    kernel::Lights& lights);

void compile_casters(const Scene& scene, const Space& space, Storage& storage, kernel::Lights& lights);
void compile_halos(const Scene& scene, const World& world, float most_radiance, Storage& storage,
                   kernel::Lights& lights);

}  // namespace raytrace
