#include "assembly.hpp"

#include <algorithm>

#include "kernel/data/geometry.hpp"
#include "meshes.hpp"
#include "scene/solid.hpp"
#include "solids.hpp"

namespace raytrace {
namespace {

Landmarks::Ball ball_around(const Extent& extent) { return {extent.center, extent.outer_radius()}; }

std::size_t thing_count(const Contents& contents) {
  return contents.spheres.size() + contents.shapes.size() + contents.meshes.size();
}

Landmarks landmarks_of(const Contents& contents) {
  return {
      thing_count(contents), [&](std::size_t i) -> Landmarks::Ball {
        if (i < contents.spheres.size()) return {contents.spheres[i].center, contents.spheres[i].radius};
        i -= contents.spheres.size();
        if (i < contents.shapes.size())
          return ball_around(Extent::of(bounds_of(contents.shapes[i].form), contents.shapes[i].placement));
        const MeshContents& placed = contents.meshes[i - contents.shapes.size()];
        return ball_around(Extent::of(bounds_of(*placed.mesh), placed.placement));
      }};
}

/// Whether building them for each frame costs next to nothing. They are then spared an instance.
bool are_few(const Contents& contents) {
  std::size_t cost = contents.spheres.size() + 4 * contents.shapes.size();
  for (const MeshContents& placed : contents.meshes) cost += placed.mesh->triangles.size();
  return cost <= 8192;
}

int levels_of(const std::vector<Copy>& copies) {
  int levels = 0;
  for (const Copy& copy : copies) levels = std::max(levels, copy.model->levels + 1);
  return levels;
}

class Assembler {
 public:
  Assembler(const Scene& scene, const Space& space, const TableStore& store, World& world)
      : scene_(scene),
        space_(space),
        store_(store),
        world_(world),
        meshes_(scene, store, world.models),
        definitions_(scene.groups.size()) {}

  void make_top(std::span<const Ground> grounds) {
    Model& top = world_.top;
    top.contents = loose_shapes(scene_.world);
    std::vector<Copy> copies;
    if (!are_few(top.contents)) {
      top.contents.space = landmarks_of(top.contents).space_for_view(space_(Placement(1)));
      copies.push_back(copy_of(std::exchange(top.contents, {})));
    }
    top.contents.space = space_;
    top.contents.grounds = grounds;
    top.shapes = compile_shapes(top.contents, store_).tables;
    add_copies(scene_.world, &space_, copies);
    top.copies.reserve(copies.size());
    for (Copy& copy : copies) {
      copy.placement = space_(copy.placement);
      add_to_top(copy);
    }
  }

 private:
  struct Definition {
    std::vector<Copy> copies;  ///< of all that it holds
    int levels;
    const Model* whole = nullptr;
  };

  /// Those that are no models of their own.
  Contents loose_shapes(const Group& group) {
    Contents contents{.space = {}, .spheres = group.spheres, .shapes = group.shapes};
    for (const Shape& shape : group.shapes) contents.textured |= meshes_.may_be_textured(shape.look);
    for (const PlacedMesh& placed : group.meshes) {
      if ((group.solid.empty() && meshes_.deserves_model(placed)) || placed.mesh->triangles.empty()) continue;
      contents.meshes.push_back(meshes_.contents_of(placed));
      for (const Look& look : placed.looks) contents.textured |= meshes_.may_be_textured(look);
    }
    return contents;
  }

  Copy copy_of(Contents contents) {
    const auto [tables, bounds] = reuse_shapes(contents, store_);
    const Model& model = world_.models.emplace_back(
        Model{.contents = std::move(contents), .shapes = tables, .bounds = bounds});
    return {&model, model.contents.space.undoing()};
  }

  Copy copy_of_solid(const Group& group) {
    Contents contents = loose_shapes(group);
    const Bounds bounds = SolidBounds(group).finite();
    contents.space = Space::around(bounds.center(), glm::length(bounds.half()));
    const Model& model = world_.models.emplace_back(solid_model(group, std::move(contents), store_));
    return {&model, model.contents.space.undoing()};
  }

  Definition& definition(std::uint32_t index) {
    if (definitions_[index]) return *definitions_[index];
    if (const Group& group = scene_.groups[index]; !group.solid.empty())
      return definitions_[index].emplace(Definition{{copy_of_solid(group)}, 1});
    std::vector<Copy> copies;
    if (Contents contents = loose_shapes(scene_.groups[index]); thing_count(contents) > 0) {
      contents.space = landmarks_of(contents).own_space();
      copies.push_back(copy_of(std::move(contents)));
    }
    add_copies(scene_.groups[index], nullptr, copies);
    const int levels = levels_of(copies);
    return definitions_[index].emplace(Definition{std::move(copies), levels});
  }

  /// Each level of nesting slows rays, so where it would save little memory, a definition's own copies stand
  /// in place of one copy of it all.
  void add_copies(const Group& group, const Space* view, std::vector<Copy>& copies) {
    constexpr std::size_t few_in_all = 1024;
    constexpr std::size_t few_in_one = 2;
    for (const PlacedMesh& placed : group.meshes) {
      if (meshes_.deserves_model(placed)) copies.push_back(meshes_.copy_of(placed, view));
    }
    std::size_t unnested = 0;
    for (const Instance& instance : group.instances) unnested += definition(instance.group).copies.size();
    const bool dissolves = unnested <= std::min(few_in_all, spare_copies_);
    if (dissolves) spare_copies_ -= unnested;
    for (const Instance& instance : group.instances) {
      Definition& inner = definition(instance.group);
      const Copy outer{nullptr, instance.placement, instance.material, instance.object};
      if (dissolves || inner.copies.size() <= few_in_one || inner.levels >= kernel::max_instance_levels) {
        for (const Copy& copy : inner.copies) copies.push_back(copy.within(outer));
      } else {
        const Model& whole = whole_of(inner);
        copies.push_back(Copy{&whole, whole.contents.space.undoing()}.within(outer));
      }
    }
  }

  const Model& whole_of(Definition& definition) {
    if (definition.whole != nullptr) return *definition.whole;
    const auto extent_of = [](const Copy& copy) { return Extent::of(copy.model->bounds, copy.placement); };
    Model& model = world_.models.emplace_back(
        Model{.contents = {}, .copies = definition.copies, .levels = definition.levels});
    model.landmarks.emplace(model.copies.size(),
                            [&](std::size_t i) { return ball_around(extent_of(model.copies[i])); });
    model.contents.space = model.landmarks->own_space();
    for (Copy& copy : model.copies) {
      copy.placement = model.contents.space(copy.placement);
      model.bounds.add(extent_of(copy).bounds());
    }
    return *(definition.whole = &model);
  }

  /// Where the camera is in among nested copies, they move up to the top, which places them more precisely.
  void add_to_top(const Copy& copy) {
    const Model& model = *copy.model;
    if (model.landmarks &&
        model.landmarks->are_too_coarse(compose(copy.placement, model.contents.space(Placement(1))))) {
      for (const Copy& inner : model.copies) add_to_top(inner.within(copy));
    } else {
      world_.top.copies.push_back(copy);
    }
  }

  const Scene& scene_;
  const Space& space_;
  const TableStore& store_;
  World& world_;
  MeshModels meshes_;
  std::vector<std::optional<Definition>> definitions_;
  std::size_t spare_copies_ = 1 << 15;  ///< what dissolving may still add, over the whole scene
};

}  // namespace

World assemble(const Scene& scene, std::span<const Ground> grounds, const Space& space,
               const TableStore& store) {
  World world;
  Assembler(scene, space, store, world).make_top(grounds);
  return world;
}

}  // namespace raytrace
