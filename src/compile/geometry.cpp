#include <glm/matrix.hpp>

#include "shape_tables.hpp"
#include "steps.hpp"

namespace raytrace {
namespace {

/// A plane, or a giant sphere, with all its rows.
struct Unbounded {
  kernel::PlaneRow<float> row;
  kernel::PlaneChartRow<float> chart;
  Look look;
};

/// Texture coordinates count steps of u and v from `start`. Whole thousands of repeats are dropped, since far
/// from `start` a float could not hold both them and the detail.
kernel::PlaneChartRow<float> chart_of(const glm::dvec3& start, const glm::dvec3& u, const glm::dvec3& v,
                                      const Look& look, const Scene& scene) {
  const glm::dvec3 normal = glm::cross(u, v);
  const glm::dvec3 du = glm::cross(v, normal) / glm::dot(normal, normal);
  const glm::dvec3 dv = glm::cross(normal, u) / glm::dot(normal, normal);
  const Material& material = scene.materials[look.material];
  const std::int32_t texture =
      material.color_texture != no_texture
          ? material.color_texture
          : std::max({material.normal_texture, material.roughness_texture, material.specular_texture});
  const glm::dvec2 period =
      4096.0 / glm::dvec2(texture == no_texture ? glm::vec2(1) : scene.textures[texture].scale);
  return {stored(du), stored(dv), static_cast<float>(std::remainder(-glm::dot(du, start), period.x)),
          static_cast<float>(std::remainder(-glm::dot(dv, start), period.y))};
}

Unbounded unbounded(const Plane& plane, const Space& space, const Scene& scene) {
  const glm::dvec3 point = space(plane.point);
  return {{stored(plane.normal), static_cast<float>(-glm::dot(plane.normal, point)), 0},
          chart_of(point, plane.u * space.scale, plane.v * space.scale, plane.look, scene),
          plane.look};
}

/// Its texture lies on it as on the plane that touches it under the camera.
Unbounded unbounded(const Sphere& sphere, const Space& space, const Scene& scene) {
  const glm::dvec3 center = space(sphere.center);
  const double radius = sphere.radius * space.scale;
  const double distance = glm::length(center);
  const ViewAxes axes(center, std::abs(center.y) > distance / 2 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0));
  return {
      {stored(-center / radius), static_cast<float>((distance - radius) * (distance + radius) / (2 * radius)),
       static_cast<float>(1 / (2 * radius))},
      chart_of(space(glm::dvec3(0)), axes.right * space.scale, axes.up * space.scale, sphere.look, scene),
      sphere.look};
}

void compile_planes(const std::vector<Sphere>& giants, const Space& space, const TableContext& context) {
  std::vector<Unbounded> all;
  for (const Plane& plane : context.scene.planes) all.push_back(unbounded(plane, space, context.scene));
  for (const Sphere& giant : giants) all.push_back(unbounded(giant, space, context.scene));
  kernel::Geometry& geometry = context.geometry;
  context.storage.fill(geometry.planes.rows, all.size(), [&](std::size_t i) { return all[i].row; });
  context.storage.fill(geometry.planes.looks, all.size(),
                       [&](std::size_t i) { return look_row(all[i].look); });
  context.storage.fill(geometry.plane_charts, all.size(), [&](std::size_t i) { return all[i].chart; });
}

/// A point among the group's shapes, to centre its own space on.
glm::dvec3 anchor_of(const Group& group) {
  if (!group.meshes.empty()) return placement_of(group.meshes[0])[3];
  return group.spheres.empty() ? group.shapes[0].placement[3] : group.spheres[0].center;
}

void compile_instances(std::span<const CompiledModel> models, const std::vector<std::int32_t>& model_of_group,
                       const Copies& copies, const TableContext& context) {
  const std::vector<Instance>& instances = context.scene.world.instances;
  const Space& world = models[0].parts.space;
  const auto placement_of = [&](const Instance& instance) {
    const Space& own = models[model_of_group[instance.group]].parts.space;
    Placement back(1 / own.scale);
    back[3] = own.origin;
    return world(compose(instance.placement, back));
  };
  BigVector<Box> boxes(instances.size());
  for (std::size_t i = 0; i < instances.size(); ++i) {
    const auto& [low, high] = models[model_of_group[instances[i].group]].bounds;
    const Bounds bounds =
        Extent::of({{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}, placement_of(instances[i]))
            .bounds();
    boxes[i] = Box::of(bounds.low, bounds.high, i);
  }
  const Tree tree = build_tree(std::move(boxes), context.tree_width, 1);
  BigVector<float> nodes;
  kernel::Geometry& geometry = context.geometry;
  geometry.instance_root = pack_tree(tree, context.tree_width, 0, nodes);
  geometry.instances.nodes = context.storage.keep(std::move(nodes));
  context.storage.fill(geometry.instances.rows, instances.size(), [&](std::size_t row) {
    const Instance& instance = instances[tree.order[row]];
    const Placement placement = placement_of(instance);
    return kernel::InstanceRow<float>{frame_of(placement), stored(placement[0]), stored(placement[1]),
                                      stored(placement[2]), model_of_group[instance.group]};
  });
  context.storage.fill(geometry.instances.looks, instances.size(), [&](std::size_t row) {
    const Instance& instance = instances[tree.order[row]];
    return look_row({instance.material.value_or(~0U), instance.object});
  });
  const auto fill_integers = [&](kernel::Table<kernel::IntegerRow>& table, std::size_t size,
                                 const auto& value) {
    context.storage.fill(table, size, [&](std::size_t row) { return kernel::IntegerRow<float>{value(row)}; });
  };
  fill_integers(geometry.object_shifts, instances.size(),
                [&](std::size_t row) { return copies.shifts[tree.order[row]]; });
  fill_integers(geometry.statements, copies.statements.size(),
                [&](std::size_t row) { return copies.statements[row]; });
}

}  // namespace

std::vector<Sphere> take_giants(Scene& scene, const Space& space) {
  constexpr std::size_t most = 16;  // every ray is tested against each
  constexpr double least_radius = 16;
  constexpr double least_textured_radius = 256;  // since its texture then lies differently
  std::vector<Sphere> giants;
  std::erase_if(scene.world.spheres, [&](const Sphere& sphere) {
    const double radius = sphere.radius * space.scale;
    const bool is_giant =
        radius > least_radius &&
        (radius > least_textured_radius || !scene.materials[sphere.look.material].is_textured()) &&
        giants.size() < most &&
        std::abs(glm::distance(sphere.center, space.origin) - sphere.radius) < sphere.radius / 8;
    if (is_giant) giants.push_back(sphere);
    return is_giant;
  });
  return giants;
}

void compile_geometry(const Scene& scene, const Copies& copies, Parts world,
                      const std::vector<Sphere>& giants, int tree_width, CompiledScene& compiled) {
  const TableContext context{scene, tree_width, compiled.storage, compiled.data.geometry};
  const Space space = world.space;
  std::vector<CompiledModel> models;
  models.push_back({std::move(world)});
  std::vector<std::int32_t> model_of_group(scene.groups.size(), 0);
  for (const Instance& instance : scene.world.instances) {
    if (model_of_group[instance.group] != 0) continue;
    model_of_group[instance.group] = static_cast<std::int32_t>(models.size());
    const Group& group = scene.groups[instance.group];
    const Space own{anchor_of(group), space.scale};
    // All copies are prepared for the view of the first.
    const glm::dvec3 eye =
        glm::inverse(glm::dmat3(instance.placement)) * (space.origin - instance.placement[3]);
    models.push_back({parts_of(group, own, own(eye), scene.materials, compiled.has_glass())});
  }
  compile_planes(giants, space, context);
  compile_spheres(models, context);
  compile_triangles(models, context);
  compile_quadrics(models, context);
  compile_instances(models, model_of_group, copies, context);

  std::vector<kernel::Model> roots;
  roots.reserve(models.size());
  for (const CompiledModel& model : models) roots.push_back(model.roots);
  context.geometry.world = roots[0];
  context.geometry.models = compiled.storage.keep(std::move(roots));
}

}  // namespace raytrace
