#include "meshes.hpp"

#include <algorithm>

namespace raytrace {

MeshModels::MeshModels(const Scene& scene, const TableStore& store, std::deque<Model>& models)
    : scene_(scene), store_(store), models_(models) {
  survey(scene.world);
  for (const Group& group : scene.groups) survey(group);
}

void MeshModels::survey(const Group& group) {
  for (const PlacedMesh& placed : group.meshes) {
    Known& known = known_[placed.mesh.get()];
    ++known.uses;
    for (const Look& look : placed.looks) known.textured |= scene_.materials[look.material].is_textured();
  }
  for (const Instance& instance : group.instances) {
    if (!instance.material) continue;
    instances_add_textures_ |= scene_.materials[*instance.material].is_textured();
    instances_add_glass_ |= scene_.materials[*instance.material].is_glass();
  }
}

bool MeshModels::deserves_model(const PlacedMesh& placed) const {
  return placed.mesh->triangles.size() >= (known_.at(placed.mesh.get()).uses > 1 ? 64 : 4096);
}

MeshContents MeshModels::contents_of(const PlacedMesh& placed) {
  MeshContents contents{placed.mesh, placement_of(placed), placed.looks, {}};
  if (std::ranges::all_of(placed.looks,
                          [&](const Look& look) { return scene_.materials[look.material].thin; })) {
    contents.enclosure.is_sheet = true;
    return contents;
  }
  std::vector<bool> counts;
  for (const Look& look : placed.looks) counts.push_back(scene_.materials[look.material].is_glass());
  if (std::ranges::count(counts, true) == 0) {
    if (!instances_add_glass_) return contents;
    counts.flip();
  }
  const auto [known, is_new] = known_.at(placed.mesh.get()).enclosures.try_emplace(counts);
  const auto describe = [&](CacheKey& key) {
    key.add_source(placed.mesh);
    for (const bool counted : counts) key.add(counted);
  };
  if (is_new)
    known->second =
        store_.reuse(describe, [&](const TableStore& /*own*/) { return enclosure_of(*placed.mesh, counts); });
  contents.enclosure = known->second;
  return contents;
}

/// Its tables hold the numbers of its parts in place of looks, so they serve for any materials.
void MeshModels::build(const PlacedMesh& placed, const Space* view, Known& known) {
  const Mesh& mesh = *placed.mesh;
  const Landmarks landmarks(mesh.triangles.size(), [&](std::size_t i) {
    const glm::dvec3 corner = mesh.positions[mesh.triangles[i].x];
    return Landmarks::Ball{corner, glm::distance(corner, glm::dvec3(mesh.positions[mesh.triangles[i].y]))};
  });
  known.space = view != nullptr && known.uses == 1 ? landmarks.space_for_view((*view)(placement_of(placed)))
                                                   : landmarks.own_space();
  Contents contents{.space = *known.space,
                    .meshes = {{placed.mesh, Placement(1), {}, {}}},
                    .textured = known.textured || instances_add_textures_};
  for (std::uint32_t part = 0; part < placed.looks.size(); ++part)
    contents.meshes[0].looks.push_back({part, 0});
  known.shapes = reuse_shapes(contents, store_);
}

Copy MeshModels::copy_of(const PlacedMesh& placed, const Space* view) {
  Known& known = known_.at(placed.mesh.get());
  if (!known.space) build(placed, view, known);
  MeshContents contents = contents_of(placed);
  Copy copy{.model = nullptr,
            .placement = compose(contents.placement, known.space->undoing()),
            .object = std::ranges::min(placed.looks, {}, &Look::object).object,
            .pattern_scale = axis_lengths(placed.placement)};
  // Rays search the copies of one model together, so as many as can share one.
  if (placed.looks.size() == 1) copy.material = std::exchange(contents.looks[0].material, 0);
  for (Look& look : contents.looks) look.object -= copy.object;
  contents.placement = Placement(1);
  copy.model = &model_for(contents, known);
  return copy;
}

const Model& MeshModels::model_for(const MeshContents& contents, Known& known) {
  const auto [is_sheet, inside_out, is_closed] = contents.enclosure;
  std::vector<std::uint32_t> key{is_sheet, inside_out};
  for (const Look& look : contents.looks) key.insert(key.end(), {look.material, look.object});
  Model*& model = known.models[key];
  if (model != nullptr) return *model;
  model = &models_.emplace_back(Model{.contents = {.space = *known.space, .meshes = {contents}},
                                      .shapes = known.shapes.tables,
                                      .bounds = known.shapes.bounds});
  for (const Look& look : contents.looks) model->parts.push_back(look_row(look, is_sheet, inside_out));
  return *model;
}

}  // namespace raytrace
