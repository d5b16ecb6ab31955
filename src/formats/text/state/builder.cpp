#include "builder.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace raytrace::language {
namespace {

std::uint64_t bytes_of(const Group& group) {
  return sizeof group + group.spheres.size() * sizeof(Sphere) + group.shapes.size() * sizeof(Shape) +
         group.meshes.size() * sizeof(PlacedMesh) + group.instances.size() * sizeof(Instance);
}

}  // namespace

std::uint64_t Builder::bytes() const {
  std::uint64_t sum = finished_bytes_ + bytes_of(scene.world) + scene.materials.size() * sizeof(Material) +
                      scene.textures.size() * sizeof(Texture) + scene.planes.size() * sizeof(Plane) +
                      (scene.suns.size() + scene.point_lamps.size()) * sizeof(PointLamp) +
                      scene.marks.size() * 1000;
  for (const OpenDefinition& definition : definitions_) sum += bytes_of(definition.group);
  return sum;
}

void Builder::require_world(const Statement& s) const {
  if (solid() != nullptr) s.fail("this cannot be part of a solid");
  if (!definitions_.empty()) s.fail("this cannot be part of a 'define', which holds only bounded shapes");
}

void Builder::open_definition(std::string name) {
  definitions_.push_back({std::move(name), {}, {}});
  transforms_.emplace_back();
}

std::uint32_t Builder::add_group(Group group, Nesting nesting) {
  finished_bytes_ += bytes_of(group);
  scene.groups.push_back(std::move(group));
  group_nestings_.push_back(nesting);
  return scene.groups.size() - 1;
}

void Builder::close_definition() {
  OpenDefinition& definition = definitions_.back();
  group_indices_.insert_or_assign(std::move(definition.name),
                                  add_group(std::move(definition.group), definition.nesting));
  definitions_.pop_back();
  transforms_.pop_back();
}

void Builder::open_solid(SolidStep::Kind kind) {
  if (solid() == nullptr)
    definitions_.push_back({{}, {}, {}, std::make_unique<SolidBuilder>(scene, library)});
  solid()->open(kind);
}

/// A solid becomes a group of its own, and one instance of that.
void Builder::close_solid() {
  std::unique_ptr<SolidBuilder> closing = std::move(definitions_.back().solid);
  definitions_.pop_back();
  SolidBuilder& builder = *closing;
  if (builder.depth() > 1) definitions_.push_back({{}, {}, {}, std::move(closing)});
  if (auto group = builder.close(new_objects(2)))
    add_instance({.group = add_group(std::move(*group), {}), .material = {}});
}

std::uint32_t Builder::new_objects(std::size_t count) {
  if (scene.object_count + count > max_objects) {
    throw LimitFault{{0, fmt::format("the scene has more than the limit of {} objects", max_objects)}};
  }
  scene.object_count += count;
  return scene.object_count - count + 1;
}

void Builder::add(Batch& batch) {
  const std::uint32_t first = new_objects(batch.paints.size());
  for (std::uint32_t& paint : batch.paints) {
    paint = paint >= Batch::own_material ? library.use(batch.materials[paint - Batch::own_material])
                                         : library.use(paint);
  }
  const auto move_all = [&](auto& from, auto& to) {
    for (auto& shape : from) {
      shape.look = {batch.paints[shape.look.object], first + shape.look.object};
      to.push_back(shape);
    }
    from.clear();
  };
  move_all(batch.spheres, group().spheres);
  move_all(batch.shapes, group().shapes);
  for (auto& [recipe, placement, look] : batch.recipes)
    group().meshes.push_back({tailor.rough_mesh(std::move(recipe)),
                              placement,
                              {{batch.paints[look.object], first + look.object}}});
  batch.recipes.clear();
  batch.paints.clear();
  batch.materials.clear();
}

std::uint32_t Builder::read_group_name(Statement& s) const {
  const std::string_view name = s.word("the name of a 'define'");
  const auto found = group_indices_.find(name);
  if (found == group_indices_.end()) {
    s.fail_value("no finished 'define' is called " + quote(name) + did_you_mean_key(name, group_indices_));
  }
  return found->second;
}

void Builder::add_instance(Instance instance) {
  const Group& drawn = scene.groups[instance.group];
  if (drawn.spheres.empty() && drawn.shapes.empty() && drawn.meshes.empty() && drawn.instances.empty())
    return;
  Nesting& outer = definitions_.empty() ? world_nesting_ : definitions_.back().nesting;
  outer.instances += 1 + group_nestings_[instance.group].instances;
  outer.depth = std::max(outer.depth, 1 + group_nestings_[instance.group].depth);
  if (outer.instances > max_instances) {
    throw LimitFault{{0, fmt::format("this draws more than the limit of {} instances", max_instances)}};
  }
  if (outer.depth > max_instance_depth) {
    throw LimitFault{{0, fmt::format("instances nest deeper than the limit of {}", max_instance_depth)}};
  }
  instance.object = new_objects(1);
  group().instances.push_back(instance);
}

}  // namespace raytrace::language
