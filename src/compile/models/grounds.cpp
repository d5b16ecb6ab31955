#include "grounds.hpp"

#include <algorithm>
#include <array>

#include "anchor.hpp"

namespace raytrace {
namespace {

constexpr std::size_t most_spheres = 16;  // every ray is tested against each

glm::dvec2 texture_scale(const Scene& scene, const Look& look) {
  const Material& material = scene.materials[look.material];
  const std::int32_t texture =
      material.color_texture != no_texture
          ? material.color_texture
          : std::max({material.normal_texture, material.roughness_texture, material.specular_texture});
  return texture == no_texture ? glm::vec2(1) : scene.textures[texture].scale;
}

/// The middle and the size of the scene's typical shape, which a few that stray or move do not change.
Landmarks::Ball typical_shape(const Scene& scene) {
  std::array<std::vector<double>, 4> values;
  Extents(scene).for_each([&](const Extent& extent) {
    if (extent.is_lamp) return;
    for (int axis = 0; axis < 3; ++axis) values[axis].push_back(extent.center[axis]);
    values[3].push_back(extent.outer_radius());
  });
  // The largest is the ground itself. With nothing on it, the origin stands in.
  if (values[3].size() < 2) return {glm::dvec3(0), 1};
  const auto largest = std::ranges::max_element(values[3]) - values[3].begin();
  const auto median = [&](std::vector<double>& some) {
    some.erase(some.begin() + largest);
    const auto middle = some.begin() + (std::ssize(some) - 1) / 2;
    std::ranges::nth_element(some, middle);
    return *middle;
  };
  return {{median(values[0]), median(values[1]), median(values[2])}, median(values[3])};
}

/// A sphere's texture lies flat if small shapes stand on top of it. Where the camera is has no say, so the
/// texture stays put as it moves.
std::optional<Plane> tangent_plane(const Sphere& sphere, const Landmarks::Ball& shape, const glm::dvec3& up) {
  const glm::dvec3 top = sphere.center + up * sphere.radius;
  if (sphere.radius < 100 * shape.radius || glm::distance(shape.center, top) > sphere.radius / 8)
    return std::nullopt;
  const ViewAxes axes(-up, std::abs(up.y) > 0.5 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0));
  return Plane{glm::dvec3(0), up, axes.right, axes.up, sphere.look};
}

bool is_underfoot(const Sphere& sphere, const Space& space) {
  constexpr double least_radius = 16;
  return sphere.radius * space.scale > least_radius &&
         std::abs(glm::distance(sphere.center, space.origin) - sphere.radius) < sphere.radius / 8;
}

}  // namespace

std::vector<Ground> take_grounds(Scene& scene, const Space& space) {
  std::vector<Ground> grounds;
  for (const Plane& plane : scene.planes)
    grounds.push_back({std::nullopt, plane, texture_scale(scene, plane.look)});
  std::optional<Landmarks::Ball> typical;
  std::vector<std::size_t> taken;
  BigVector<Sphere>& spheres = scene.world.spheres;
  for (std::size_t i = 0; i < spheres.size() && taken.size() < most_spheres; ++i) {
    std::optional<Plane> tangent;
    if (!scene.textures.empty() && scene.materials[spheres[i].look.material].is_textured()) {
      if (!typical) typical = typical_shape(scene);
      tangent = tangent_plane(spheres[i], *typical, glm::normalize(scene.camera.up));
    }
    if (!tangent && !is_underfoot(spheres[i], space)) continue;
    grounds.push_back({spheres[i], tangent.value_or(Plane{.u = glm::dvec3(0), .look = spheres[i].look}),
                       texture_scale(scene, spheres[i].look)});
    taken.push_back(i);
  }
  for (; !taken.empty(); taken.pop_back())
    spheres.erase(spheres.begin() + static_cast<std::ptrdiff_t>(taken.back()));
  return grounds;
}

}  // namespace raytrace
