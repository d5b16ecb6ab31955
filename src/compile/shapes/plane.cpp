// Planes, and the giant spheres that are traced as curved planes.
#include "contents.hpp"

namespace raytrace {
namespace {

kernel::PlaneRow<float> row_of(const Ground& ground, const Space& space) {
  if (!ground.sphere) {
    const Plane& plane = ground.plane;
    return {stored(plane.normal), static_cast<float>(-glm::dot(plane.normal, space(plane.point))), 0};
  }
  const glm::dvec3 center = space(ground.sphere->center);
  const double radius = ground.sphere->radius * space.scale;
  const double distance = glm::length(center);
  return {stored(-center / radius),
          static_cast<float>((distance - radius) * (distance + radius) / (2 * radius)),
          static_cast<float>(1 / (2 * radius))};
}

/// Texture coordinates count steps of u and v from the plane's point. Whole thousands of repeats are dropped,
/// since far from there a float could not hold both them and the detail.
kernel::PlaneUvRow<float> uvs_of(const Ground& ground, const Space& space) {
  if (ground.plane.u == glm::dvec3(0)) return {};
  const glm::dvec3 start = space(ground.plane.point);
  const glm::dvec3 u = ground.plane.u * space.scale;
  const glm::dvec3 v = ground.plane.v * space.scale;
  const glm::dvec3 normal = glm::cross(u, v);
  const glm::dvec3 du = glm::cross(v, normal) / glm::dot(normal, normal);
  const glm::dvec3 dv = glm::cross(normal, u) / glm::dot(normal, normal);
  const glm::dvec2 period = 4096.0 / ground.texture_scale;
  return {stored(du), stored(dv), static_cast<float>(std::remainder(-glm::dot(du, start), period.x)),
          static_cast<float>(std::remainder(-glm::dot(dv, start), period.y)),
          static_cast<float>(space.scale)};
}

}  // namespace

template <>
kernel::Shapes<kernel::PlaneRow> ShapeKind<kernel::PlaneRow>::compile(const Contents& contents,
                                                                      const TableStore& store,
                                                                      Bounds& /*bounds*/) {
  const std::span<const Ground> all = contents.grounds;
  kernel::Shapes<kernel::PlaneRow> planes;
  store.storage.fill(planes.rows, all.size(), [&](std::size_t i) { return row_of(all[i], contents.space); });
  store.storage.fill(planes.looks, all.size(), [&](std::size_t i) { return look_row(all[i].plane.look); });
  store.storage.fill(planes.ranks, all.size(), [](std::size_t i) {
    return kernel::RankRow<float>{0, static_cast<std::int32_t>(i)};
  });
  store.storage.fill(planes.extras.uvs, all.size(),
                     [&](std::size_t i) { return uvs_of(all[i], contents.space); });
  return planes;
}

template <>
void ShapeKind<kernel::PlaneRow>::add_patches(const Contents& contents, const LookTest& wanted,
                                              std::vector<Patch>& patches) {
  for (const auto& [sphere, plane, texture_scale] : contents.grounds) {
    if (wanted(plane.look))
      patches.push_back({kernel::unbounded_emitter, Placement(1), plane.look,
                         contents.space(sphere ? sphere->center : plane.point)});
  }
}

}  // namespace raytrace
