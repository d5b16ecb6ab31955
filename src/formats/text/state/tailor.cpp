#include "tailor.hpp"

#include <fmt/core.h>

#include "formats/text/values/statement.hpp"
#include "raytrace/scene/defaults.hpp"
#include "scene/extent.hpp"

namespace raytrace::language {
namespace {

constexpr double rough = 1.0 / 1024;
constexpr double finest = 1.0 / 65'536;
constexpr double stray_pixels = 0.2;

double largest_scale(const Placement& placement) {
  const glm::dvec3 lengths = axis_lengths(placement);
  return lengths[nearest_axis(lengths)];
}

}  // namespace

std::shared_ptr<const Mesh> Tailor::rough_mesh(Recipe recipe, Diagnostic place) {
  if (const auto known = by_key_.find(recipe.key); known != by_key_.end())
    return entries_[known->second].mesh;
  auto mesh = std::make_shared<const Mesh>(recipe.make(rough));
  if (mesh->triangles.empty()) throw Error("this shape is empty");
  triangles_ += mesh->triangles.size();
  if (triangles_ > max_triangles)
    throw LimitFault{
        {0,
         fmt::format("curved shapes and text need more than the limit of {} triangles; instances share them",
                     max_triangles)}};
  by_mesh_[mesh.get()] = entries_.size();
  if (!recipe.key.empty()) by_key_[recipe.key] = entries_.size();
  entries_.push_back({mesh, std::move(recipe), std::move(place), glm::length(bounds_of(*mesh).half())});
  return mesh;
}

void Tailor::measure(const Scene& scene) {
  const Camera camera = frame_subject(scene);
  // Pixels for each unit, at about the nearest point of a ball.
  const auto zoom_at = [&](const glm::dvec3& center, double radius) {
    return scene.image.height /
           view_height_at(camera,
                          std::max(glm::distance(center, camera.from.value()) - radius / 2, radius / 2));
  };
  std::vector<double> zooms(scene.groups.size());
  const auto visit = [&](const Group& group, std::optional<double> zoom) {
    for (const PlacedMesh& placed : group.meshes) {
      const auto index = by_mesh_.find(placed.mesh.get());
      if (index == by_mesh_.end()) continue;
      Entry& entry = entries_[index->second];
      const double radius = entry.radius * largest_scale(placed.placement);
      entry.pixels =
          std::max(entry.pixels, 2 * radius * zoom.value_or(zoom_at(placement_of(placed)[3], radius)));
    }
  };
  visit(scene.world, std::nullopt);
  const Extents extents(scene);
  const std::size_t first = extents.size() - 2 * scene.world.instances.size();
  for (std::size_t i = 0; i < scene.world.instances.size(); ++i) {
    const Instance& instance = scene.world.instances[i];
    extents.for_each(first + 2 * i, first + 2 * i + 2, [&](const Extent& extent) {
      zooms[instance.group] =
          std::max(zooms[instance.group],
                   largest_scale(instance.placement) * zoom_at(extent.center, extent.outer_radius()));
    });
  }
  for (std::size_t i = scene.groups.size(); i-- > 0;) {
    visit(scene.groups[i], zooms[i]);
    for (const Instance& inner : scene.groups[i].instances)
      zooms[inner.group] = std::max(zooms[inner.group], zooms[i] * largest_scale(inner.placement));
  }
}

void Tailor::refine(Scene& scene) {
  if (entries_.empty()) return;
  measure(scene);
  std::vector<std::shared_ptr<const Mesh>> fine;
  for (Entry& entry : entries_) {
    // In steps, so that a shape does not shimmer as the camera moves.
    const double fineness = std::max(std::exp2(std::round(std::log2(stray_pixels / entry.pixels))), finest);
    try {
      fine.push_back(fineness < rough && triangles_ < max_triangles
                         ? std::make_shared<const Mesh>(entry.recipe.make(fineness))
                         : entry.mesh);
    } catch (const Error& error) {
      entry.place.message = error.what();
      throw InputError(entry.place);
    }
    if (fine.back()->triangles.empty()) fine.back() = entry.mesh;
    triangles_ += fine.back()->triangles.size() - entry.mesh->triangles.size();
  }
  const auto replace = [&](Group& group) {
    for (PlacedMesh& placed : group.meshes) {
      if (const auto index = by_mesh_.find(placed.mesh.get()); index != by_mesh_.end())
        placed.mesh = fine[index->second];
    }
  };
  replace(scene.world);
  for (Group& group : scene.groups) replace(group);
}

}  // namespace raytrace::language
