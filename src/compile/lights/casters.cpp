// The glass and mirrors that `path` sends scouts to; see kernel/lights/caustics.hpp.
#include <algorithm>

#include "lights.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

struct Candidate {
  double importance;  ///< in proportion to the light that it catches and sends on
  kernel::Caster ball;
};

/// Of what a bounce can find: the lamps and the sky's map.
float peak_radiance(const Scene& scene) {
  float peak = 0;
  for (const Material& material : scene.materials) peak = std::max(peak, material.peak_radiance());
  if (!scene.sky || !scene.sky->map || scene.sky->map->floats.empty()) return peak;
  return std::max(peak, std::ranges::max(scene.sky->map->floats) * scene.sky->zenith.g);
}

}  // namespace

void compile_casters(const Scene& scene, const Space& space, Storage& storage, kernel::Lights& lights) {
  if (scene.image.shading != Shading::path) return;
  lights.peak_radiance = peak_radiance(scene);
  if (lights.peak_radiance <= kernel::harmless_radiance) return;

  std::vector<Candidate> best;  // in falling order of importance
  double total = 0;
  Extents(scene).for_each([&](const Extent& extent) {
    if (extent.gloss == 0) return;
    const double radius = extent.outer_radius() * space.scale;
    // A shape that reaches halfway to the camera is scenery, which bounces find often enough.
    if (2 * radius > glm::distance(extent.center, *scene.camera.from) * space.scale) return;
    const Candidate candidate{extent.gloss * radius * radius,
                              {stored(space(extent.center)), static_cast<float>(radius)}};
    total += candidate.importance;
    best.insert(std::ranges::upper_bound(best, candidate.importance, std::greater(), &Candidate::importance),
                candidate);
    if (best.size() > kernel::max_casters) best.pop_back();
  });

  std::vector<kernel::Caster> casters;
  double covered = 0;
  for (const auto& [importance, ball] : best) {
    if (importance < total / 100) break;  // each caster costs time at every matte surface
    casters.push_back(ball);
    covered += importance;
  }
  // Otherwise the many that are left would keep most of the noise.
  if (covered > total / 2) lights.casters = storage.keep_list(std::move(casters));
}

}  // namespace raytrace
