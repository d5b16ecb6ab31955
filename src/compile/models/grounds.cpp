#include "grounds.hpp"

#include <algorithm>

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

/// A textured sphere is ground if the scene's small shapes stand on it, and it dwarfs them all together. The
/// camera has no say, so the texture stays put as it moves.
class GroundTextures {
 public:
  static constexpr double least_ratio = 200;

  explicit GroundTextures(const Scene& scene) : scene_(scene) {}

  std::optional<Plane> tangent_plane(const Sphere& sphere) {
    if (!scene_.materials[sphere.look.material].is_textured() || tried_ == most_spheres) return std::nullopt;
    if (!extents_) {
      extents_.emplace(scene_);
      extents_->for_each(
          [&](const Extent& extent) { smallest_ = std::min(smallest_, extent.outer_radius()); });
    }
    if (sphere.radius < least_ratio * smallest_) return std::nullopt;
    ++tried_;
    Bounds rest;
    extents_->for_each([&](const Extent& extent) {
      if (!extent.is_lamp && extent.outer_radius() < sphere.radius / 2) rest.add(extent.bounds());
    });
    const double size = glm::length(rest.half());
    const glm::dvec3 out = rest.center() - sphere.center;
    if (rest.empty() || sphere.radius < least_ratio * size ||
        std::abs(glm::length(out) - sphere.radius) > sphere.radius / least_ratio * 2)
      return std::nullopt;
    const glm::dvec3 up = glm::round(glm::normalize(out) * 4.0);  // shapes may move without turning it
    const ViewAxes axes(-up, std::abs(up.y) > 2 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0));
    return Plane{glm::dvec3(0), -axes.forward, axes.right, axes.up, sphere.look};
  }

 private:
  const Scene& scene_;
  std::optional<Extents> extents_;
  double smallest_ = std::numeric_limits<double>::infinity();
  std::size_t tried_ = 0;
};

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
  GroundTextures textures(scene);
  std::vector<std::size_t> taken;
  BigVector<Sphere>& spheres = scene.world.spheres;
  for (std::size_t i = 0; i < spheres.size() && taken.size() < most_spheres; ++i) {
    const std::optional<Plane> tangent =
        scene.textures.empty() ? std::nullopt : textures.tangent_plane(spheres[i]);
    if (!tangent && !is_underfoot(spheres[i], space)) continue;
    grounds.push_back({spheres[i], tangent.value_or(Plane{.u = glm::dvec3(0), .look = spheres[i].look}),
                       texture_scale(scene, spheres[i].look)});
    taken.push_back(i);
  }
  for (auto i = taken.rbegin(); i != taken.rend(); ++i)
    spheres.erase(spheres.begin() + static_cast<std::ptrdiff_t>(*i));
  return grounds;
}

}  // namespace raytrace
