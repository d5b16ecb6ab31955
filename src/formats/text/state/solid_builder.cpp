#include "solid_builder.hpp"

#include <fmt/core.h>

#include "formats/round_shapes.hpp"
#include "scene/enclosure.hpp"
#include "scene/solid.hpp"

namespace raytrace::language {

using Kind = SolidStep::Kind;

void SolidBuilder::add_plane(const Shape& quad) {
  group_.solid.push_back({Kind::shape, static_cast<std::uint32_t>(group_.shapes.size())});
  group_.shapes.push_back(quad);
  ++blocks_.back().operands;
}

void SolidBuilder::take_operand() {
  const Group source = std::exchange(drawn, {});
  if (!is_spoilt_ && add(source, Placement(1), std::nullopt)) ++blocks_.back().operands;
}

/// Returns whether there was anything to add.
bool SolidBuilder::add(const Group& source, const Placement& placement,
                       std::optional<std::uint32_t> material) {
  for (const SolidStep& step : source.solid) {
    if (step.is_leaf()) add_leaf(source, step, placement, material);
    if (!step.is_leaf()) group_.solid.push_back(step);
  }
  if (!source.solid.empty()) return true;
  std::uint32_t members = 0;
  for (const auto& [kind, count] :
       {std::pair(Kind::sphere, source.spheres.size()), std::pair(Kind::shape, source.shapes.size()),
        std::pair(Kind::mesh, source.meshes.size())}) {
    for (std::uint32_t i = 0; i < count; ++i, ++members) add_leaf(source, {kind, i}, placement, material);
  }
  for (const Instance& instance : source.instances)
    members += add(scene_.groups[instance.group], compose(placement, instance.placement),
                   material ? material : instance.material)
                   ? 1
                   : 0;
  if (members > 1) group_.solid.push_back({Kind::unite, members});
  return members > 0;
}

void SolidBuilder::add_leaf(const Group& source, SolidStep step, const Placement& placement,
                            std::optional<std::uint32_t> material) {
  if (group_.solid.size() >= max_shapes)
    throw LimitFault{{0, fmt::format("a solid has more than the limit of {} shapes", max_shapes)}};
  const auto push = [&](Kind kind, auto& list, auto item) {
    group_.solid.push_back({kind, static_cast<std::uint32_t>(list.size())});
    list.push_back(std::move(item));
  };
  if (step.kind == Kind::mesh) {
    const auto& [mesh, own, looks, faces_camera] = source.meshes[step.number];
    if (closed_meshes_.insert(mesh.get()).second &&
        (faces_camera || !enclosure_of(*mesh, std::vector<bool>(looks.size(), true)).is_closed))
      throw Fault{0,
                  "this has an open surface, or faces that are wound both ways, and so no inside; a solid "
                  "needs closed ones"};
    push(Kind::mesh, group_.meshes, PlacedMesh{mesh, compose(placement, own), looks});
  } else if (step.kind == Kind::shape) {
    Shape shape = source.shapes[step.number];
    if (shape.is_flat() && source.solid.empty())
      throw Fault{0, fmt::format("a {} is flat, and so cannot be part of a solid; a 'plane' can",
                                 Shape::traits_of(shape.form).name)};
    shape.placement = compose(placement, shape.placement);
    if (shape.is_flat() && glm::determinant(glm::dmat3(shape.placement)) < 0)
      std::swap(shape.placement[0], shape.placement[1]);
    push(Kind::shape, group_.shapes, shape);
  } else {
    // A sphere that glows is sampled only from outside, so a cutter is kept as a ball, unless they are many.
    constexpr std::size_t many = 1000;
    const auto& [center, radius, look] = source.spheres[step.number];
    if (const double scale = even_scale(placement);
        scale > 0 && group_.solid.size() > many && !scene_.materials[look.material].is_lamp()) {
      push(Kind::sphere, group_.spheres, Sphere{place(placement, center), radius * scale, look});
    } else {
      push(Kind::shape, group_.shapes,
           Shape{Shape::Form::ball, compose(placement, ball_placement(center, radius)), 1, look});
    }
  }
  for (Look& look : looks_of(group_.solid.back())) look.material = material.value_or(look.material);
}

std::span<Look> SolidBuilder::looks_of(const SolidStep& leaf) {
  if (leaf.kind == Kind::mesh) return group_.meshes[leaf.number].looks;
  return {leaf.kind == Kind::sphere ? &group_.spheres[leaf.number].look : &group_.shapes[leaf.number].look,
          1};
}

std::optional<Group> SolidBuilder::close(std::uint32_t first_object) {
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  if (is_spoilt_) return std::nullopt;
  for (std::size_t i = block.first_step; block.material && i < group_.solid.size(); ++i) {
    for (Look& look : group_.solid[i].is_leaf() ? looks_of(group_.solid[i]) : std::span<Look>())
      look.material = library_.use(block.material->resolve(scene_.materials[look.material]));
  }
  if (block.operands > 1) group_.solid.push_back({block.kind, block.operands});
  if (depth() > 0) {
    blocks_.back().operands += block.operands > 0 ? 1 : 0;
    return std::nullopt;
  }
  if (group_.solid.empty()) throw Fault{0, "this block holds no shapes"};
  finish(first_object);
  return std::move(group_);
}

void SolidBuilder::finish(std::uint32_t first_object) {
  const int levels = fold_solid<int>(
      group_.solid, [](std::size_t /*step*/) { return 0; },
      [](std::size_t /*step*/, std::span<int> operands) { return std::ranges::max(operands) + 1; });
  if (levels > max_levels) throw Fault{0, fmt::format("solids nest deeper than the limit of {}", max_levels)};
  if (seems_empty(group_))
    throw Fault{0, "this solid is empty: its shapes do not overlap, or all of the first is cut away"};
  widen_planes(group_);
  for_each_look(group_, [&](Look& look) {
    look.object = first_object + (scene_.materials[look.material].is_glass() ? 1 : 0);
  });
}

}  // namespace raytrace::language
