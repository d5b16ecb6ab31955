#include "raytrace/scene/defaults.hpp"

#include <algorithm>

#include "extent.hpp"

namespace raytrace {
namespace {

/// A soft, warm key light over the camera's left shoulder, and a cool one that rims the other side, in a room
/// that is brighter above.
void add_studio_light(Scene& scene) {
  const glm::dvec3 up = glm::normalize(scene.camera.up);
  const ViewAxes view(*scene.camera.at - *scene.camera.from, up);
  // `classic` takes no light from the sky, so there the second sun comes round to fill the shadows.
  const bool classic = scene.image.shading == Shading::classic;
  const glm::dvec3 key = 0.55 * view.up + 0.3 * up - 0.7 * view.right - 0.6 * view.forward;
  const glm::dvec3 rim = view.right + (classic ? -2.0 : 0.55) * view.forward - 0.1 * view.up + 0.2 * up;
  scene.suns.push_back({glm::normalize(key), {1, 0.95F, 0.87F}, classic ? 0.8F : 0.7F, 26});
  scene.suns.push_back({glm::normalize(rim), {0.72F, 0.85F, 1}, 0.3F, 30});
  Sky& sky = scene.sky.emplace();
  sky.zenith = {0.5F, 0.54F, 0.62F};
  sky.horizon = {0.2F, 0.22F, 0.27F};
  sky.nadir = {0.01F, 0.01F, 0.015F};
  sky.up = up;
  sky.studio_heading = glm::cross(up, view.right);
}

}  // namespace

bool has_light(const Scene& scene) {
  if (scene.sky || !scene.suns.empty() || !scene.point_lamps.empty()) return true;
  if (scene.wants_studio) return false;
  const auto is_lamp = [&](std::uint32_t material) { return scene.materials[material].is_lamp(); };
  const auto glows = [&](const auto& shape) { return is_lamp(shape.look.material); };
  const auto any = [](const auto& items, const auto& test) {
    return std::any_of(items.begin(), items.end(), test);
  };
  if (!any(scene.materials, [](const Material& material) { return material.is_lamp(); })) return false;

  std::vector<bool> group_glows;
  const auto has_lamp = [&](const Group& group) {
    bool found = false;
    for_each_look(group, [&](const Look& look) { found = found || is_lamp(look.material); });
    return found || any(group.instances, [&](const Instance& instance) -> bool {
             return instance.material ? is_lamp(*instance.material) : group_glows[instance.group];
           });
  };
  for (const Group& group : scene.groups) group_glows.push_back(has_lamp(group));
  return any(scene.planes, glows) || has_lamp(scene.world);
}

void apply_defaults(Scene& scene) {
  scene.camera = frame_subject(scene);
  if (!has_light(scene)) add_studio_light(scene);
  const ViewAxes view(*scene.camera.at - *scene.camera.from, scene.camera.up);
  for (PlacedMesh& placed : scene.world.meshes) {
    if (!placed.faces_camera) continue;
    const glm::dvec3 size = axis_lengths(placed.placement);
    placed.placement = {view.right * size.x, view.up * size.y, -view.forward * size.z, placed.placement[3]};
  }
}

}  // namespace raytrace
