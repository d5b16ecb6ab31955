#include <numbers>

#include "tables.hpp"

namespace raytrace {
namespace {

struct PlacedSphere {
  glm::vec3 center;
  float radius;
  Look own_look;
  std::int32_t order;

  std::pair<glm::vec3, glm::vec3> bounds() const { return {center - radius, center + radius}; }
  float area() const { return 4 * std::numbers::pi_v<float> * radius * radius; }
  Capsule capsule() const { return {center, center, radius}; }
  kernel::SphereRow<float> row() const { return {stored(center), radius}; }
  kernel::LookRow<float> look() const { return look_row(own_look); }
  kernel::RankRow<float> rank() const { return {area(), order}; }
};

struct Spheres {
  const Contents& contents;

  std::size_t size() const { return contents.spheres.size(); }
  PlacedSphere operator[](std::size_t i) const {
    const Sphere& sphere = contents.spheres[i];
    return {contents.space(sphere.center), static_cast<float>(sphere.radius * contents.space.scale),
            sphere.look, static_cast<std::int32_t>(i)};
  }
};

}  // namespace

template <>
kernel::Shapes<kernel::SphereRow> ShapeKind<kernel::SphereRow>::compile(const Contents& contents,
                                                                        const TableStore& store,
                                                                        Bounds& bounds) {
  return compile_tables<kernel::SphereRow>(Spheres{contents}, store, bounds);
}

template <>
void ShapeKind<kernel::SphereRow>::add_patches(const Contents& contents, const LookTest& wanted,
                                               std::vector<Patch>& patches) {
  for (const Sphere& sphere : contents.spheres) {
    if (!wanted(sphere.look)) continue;
    Placement placement(sphere.radius * contents.space.scale);
    placement[3] = contents.space(sphere.center);
    patches.push_back({kernel::sphere_emitter, placement, sphere.look, placement[3]});
  }
}

}  // namespace raytrace
