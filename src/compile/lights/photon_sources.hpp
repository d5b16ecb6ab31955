// Which lights send photons, and where those might be worth sending.
#pragma once

#include "kernel/data/photons.hpp"
#include "lights.hpp"

namespace raytrace {

/// Whether it has a sharp lobe that turns light.
bool is_caster(const Material& material);

/// Places that a first, even spread of one source's photons could miss.
struct PhotonTargets {
  struct Ball {
    glm::dvec3 center;  ///< from the source's lamps, or for a distant light from the pivot
    double radius;
  };
  std::vector<Ball> balls;
  double reach = 0;  ///< for a distant light, how far from the pivot it matters
};

struct PhotonPlan {
  kernel::PhotonSources sources;  ///< but for the lamps' media
  std::vector<PhotonTargets> targets;
  std::vector<Vec3<float>> lamp_places;  ///< for each of `sources.lamps`
  std::vector<bool> lamp_materials;      ///< whose lamps send photons
};

/// Suns, points, spots, small lamps and the glare of a sky map send photons. Paths find larger lights well
/// enough. The plan is empty unless the shading is `path` and something casts caustics.
PhotonPlan plan_photons(const Scene& scene, const World& world, const Lamps& lamps, const CompiledSky& sky,
                        double view_size, Storage& storage);

}  // namespace raytrace
