#pragma once

#include <set>

#include "formats/text/values/material_values.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::language {

/// An outermost `union`, `intersection` or `difference`, with the blocks inside it. Faults have no place.
class SolidBuilder {
 public:
  static constexpr std::size_t max_shapes = 5'000'000;
  static constexpr int max_levels = 256;

  SolidBuilder(const Scene& scene, MaterialLibrary& library) : scene_(scene), library_(library) {}

  /// Where a statement puts what it draws, for `take_operand`.
  Group drawn;
  /// For a plane, which is given as a quad.
  void add_plane(const Shape& quad);
  /// Makes one operand of all that has been drawn.
  void take_operand();

  void open(SolidStep::Kind kind) { blocks_.push_back({kind, group_.solid.size()}); }
  /// Of the block that was opened last.
  void set_material(const MaterialValues& material) { blocks_.back().material.emplace(material); }
  /// Ends a block, and returns the solid if that was the outermost.
  std::optional<Group> close(std::uint32_t first_object);
  std::size_t depth() const { return blocks_.size(); }
  /// After a fault, what is left of the solid says nothing.
  void spoil() { is_spoilt_ = true; }

 private:
  struct Block {
    SolidStep::Kind kind;
    std::size_t first_step;
    std::uint32_t operands = 0;
    std::optional<MaterialValues> material = {};
  };

  bool add(const Group& source, const Placement& placement, std::optional<std::uint32_t> material);
  void add_leaf(const Group& source, SolidStep step, const Placement& placement,
                std::optional<std::uint32_t> material);
  std::span<Look> looks_of(const SolidStep& leaf);
  void finish(std::uint32_t first_object);

  const Scene& scene_;
  MaterialLibrary& library_;
  Group group_;
  std::vector<Block> blocks_;
  std::set<const Mesh*> closed_meshes_;
  bool is_spoilt_ = false;
};

}  // namespace raytrace::language
