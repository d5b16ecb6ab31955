#include <algorithm>
#include <map>

#include "instancing.hpp"

namespace raytrace {
namespace {

using MeshKey = std::pair<const Mesh*, std::vector<std::uint32_t>>;

MeshKey key_of(const PlacedMesh& placed) {
  MeshKey key{placed.mesh.get(), {}};
  for (const Look& look : placed.looks) key.second.push_back(look.material);
  return key;
}

void join_glass_parts(PlacedMesh& placed, const std::vector<Material>& materials) {
  std::map<float, std::uint32_t> object_of_ior;
  for (Look& look : placed.looks) {
    const Material& material = materials[look.material];
    if (material.is_glass()) look.object = object_of_ior.try_emplace(material.ior, look.object).first->second;
  }
}

/// The parts of the mesh that are lamps, or those that are not.
PlacedMesh some_parts(const PlacedMesh& placed, const std::vector<Material>& materials, bool lamps) {
  constexpr std::uint32_t left_out = ~0U;
  PlacedMesh result{nullptr, placed.placement, {}};
  std::vector<std::uint32_t> new_parts;
  for (const Look& look : placed.looks) {
    const bool kept = materials[look.material].is_lamp() == lamps;
    new_parts.push_back(kept ? static_cast<std::uint32_t>(result.looks.size()) : left_out);
    if (kept) result.looks.push_back(look);
  }
  auto mesh = std::make_shared<Mesh>(*placed.mesh);
  const auto& old_parts = placed.mesh->triangle_parts;
  for (auto& part : mesh->triangle_parts) part = new_parts[part];
  const auto filter = [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (new_parts[old_parts[i]] != left_out) values[kept++] = values[i];
    }
    values.resize(kept);
  };
  filter(mesh->triangles);
  filter(mesh->triangle_normals);
  filter(mesh->triangle_uvs);
  filter(mesh->triangle_parts);
  result.mesh = std::move(mesh);
  return result;
}

void split_off_lamps(Group& group, const std::vector<Material>& materials) {
  for (std::size_t i = 0, count = group.meshes.size(); i < count; ++i) {
    const PlacedMesh whole = group.meshes[i];
    const auto glows = [&](const Look& look) { return materials[look.material].is_lamp(); };
    if (std::ranges::all_of(whole.looks, glows) || std::ranges::none_of(whole.looks, glows)) continue;
    group.meshes[i] = some_parts(whole, materials, false);
    group.meshes.push_back(some_parts(whole, materials, true));
  }
}

}  // namespace

void share_meshes(Scene& scene) {
  constexpr std::size_t worth_sharing = 64;
  std::vector<Group*> groups{&scene.world};
  for (Group& group : scene.groups) groups.push_back(&group);
  std::map<const Mesh*, int> uses;
  for (Group* group : groups) {
    for (PlacedMesh& placed : group->meshes) {
      join_glass_parts(placed, scene.materials);
      ++uses[placed.mesh.get()];
    }
  }
  std::map<MeshKey, std::uint32_t> shared;
  std::vector<Group> added;
  for (Group* group : groups) {
    std::erase_if(group->meshes, [&](const PlacedMesh& placed) {
      if (uses[placed.mesh.get()] < 2 || placed.mesh->triangles.size() < worth_sharing) return false;
      // An instance can give all of a mesh another material, but not each of its parts.
      const bool is_whole = placed.looks.size() == 1;
      const auto [known, is_new] = shared.try_emplace(
          is_whole ? MeshKey{placed.mesh.get(), {}} : key_of(placed), scene.groups.size() + added.size());
      if (is_new) added.emplace_back().meshes.push_back({placed.mesh, Placement(1), placed.looks});
      group->instances.push_back({known->second, placed.placement, placed.looks[0].object,
                                  is_whole ? std::optional(placed.looks[0].material) : std::nullopt});
      return true;
    });
    std::ranges::sort(group->instances, {}, &Instance::object);
  }
  std::ranges::move(added, std::back_inserter(scene.groups));
  for (Group& group : scene.groups) split_off_lamps(group, scene.materials);
}

}  // namespace raytrace
