// The lamps that caustics see as larger and dimmer than they are; see kernel/lights/halos.hpp.
#include <algorithm>

#include "glowing_patches.hpp"
#include "lights.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

double gap_between(const glm::dvec3& point, const Extent& extent) {
  if (extent.radius > 0) return std::abs(glm::distance(point, extent.center) - extent.radius);
  const Bounds bounds = extent.bounds();
  return glm::distance(point, glm::clamp(point, bounds.low, bounds.high));
}

/// Whatever cut into a halo would take some of its light. One that is near glass would blur too much.
double room_around(const Sphere& lamp, const Scene& scene) {
  constexpr double widest_blur = 0.15;  // radians
  double room = std::numeric_limits<double>::infinity();
  const auto keep_clear = [&](double gap, float gloss) {
    room = std::min(room, gloss > 0 ? gap * widest_blur : gap);
  };
  for (const Plane& plane : scene.planes) {
    keep_clear(std::abs(glm::dot(lamp.center - plane.point, plane.normal)),
               scene.materials[plane.look.material].gloss());
  }
  Extents(scene).for_each([&](const Extent& extent) {
    const bool is_itself =
        extent.is_lamp && glm::distance(extent.center, lamp.center) < extent.outer_radius();
    if (!is_itself) keep_clear(gap_between(lamp.center, extent), extent.gloss);
  });
  return room;
}

}  // namespace

void compile_halos(const Scene& scene, const World& world, float most_radiance, Storage& storage,
                   kernel::Lights& lights) {
  constexpr std::size_t most_lamps = 16;  // every ray of a caustic is tested against each
  if (scene.image.shading != Shading::path) return;
  const Space& space = world.top.contents.space;
  std::vector<Sphere> bright;
  for_each_glowing_patch(world, scene.materials, [&](const Patch& patch, double /*reach*/) {
    const Material& material = scene.materials[patch.look.material];
    if (patch.form == kernel::sphere_emitter && material.peak_radiance() > most_radiance &&
        !material.is_textured())
      bright.push_back({place(space.undoing(), patch.placement[3]),
                        glm::length(patch.placement[0]) / space.scale, patch.look});
  });
  if (bright.size() > most_lamps) return;

  std::vector<kernel::Halo> halos;
  for (const Sphere& lamp : bright) {
    const Material& material = scene.materials[lamp.look.material];
    const double growth = std::min<double>(std::sqrt(material.peak_radiance() / most_radiance),
                                           room_around(lamp, scene) / lamp.radius);
    if (growth <= 1) continue;
    halos.push_back(
        {.center = stored(space(lamp.center)),
         .lamp_radius = static_cast<float>(lamp.radius * space.scale),
         .radius = static_cast<float>(lamp.radius * space.scale * growth),
         .radiance = stored(material.color * static_cast<float>(material.light / (growth * growth))),
         .object = static_cast<std::int32_t>(lamp.look.object)});
  }
  lights.halos = storage.keep_list(std::move(halos));
}

}  // namespace raytrace
