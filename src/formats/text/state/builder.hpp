#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "batch.hpp"
#include "formats/text/values/material_library.hpp"
#include "formats/text/values/transform.hpp"
#include "solid_builder.hpp"

namespace raytrace::language {

/// The scene so far, and where its next shapes go.
class Builder {
 public:
  static constexpr std::uint32_t max_objects = 200'000'000;
  static constexpr std::uint64_t max_instances = 20'000'000;  ///< counting those within each copy of a group
  static constexpr int max_instance_depth = 32;

  Scene scene;
  MaterialLibrary library{scene};
  Tailor tailor;

  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  /// Of all the open `group` blocks together.
  const Transform& transform() const { return transforms_.back(); }
  /// The world, the group of the open `define`, or the place for the next operand of a solid.
  Group& group() {
    return definitions_.empty() ? scene.world
           : solid() != nullptr ? solid()->drawn
                                : definitions_.back().group;
  }
  /// Null unless shapes now go into one.
  SolidBuilder* solid() const { return definitions_.empty() ? nullptr : definitions_.back().solid.get(); }
  /// Throws a Fault inside a `define` or a solid.
  void require_world(const Statement& s) const;

  void open_group(const Transform& transform) { transforms_.push_back(transform); }
  void close_group() { transforms_.pop_back(); }
  void open_definition(std::string name);
  void close_definition();
  void open_solid(SolidStep::Kind kind);
  /// Throws a Fault.
  void close_solid();

  /// Roughly what the shapes so far take.
  std::uint64_t bytes() const;

  /// The number of the first of `count` new objects.
  std::uint32_t new_objects(std::size_t count);
  /// Moves the shapes into the current group, and leaves the batch empty.
  void add(Batch& batch);
  /// Reads the name of a finished `define`, and returns its index in `Scene::groups`.
  std::uint32_t read_group_name(Statement& s) const;
  void add_instance(Instance instance);

 private:
  /// How many instances one copy of a group draws, and how deeply they nest.
  struct Nesting {
    std::uint64_t instances = 0;
    int depth = 0;
  };
  struct OpenDefinition {
    std::string name;
    Group group;
    Nesting nesting;
    std::unique_ptr<SolidBuilder> solid = {};
  };

  std::uint32_t add_group(Group group, Nesting nesting);

  std::vector<Transform> transforms_{Transform{}};
  std::vector<OpenDefinition> definitions_;
  WordMap<std::uint32_t> group_indices_;
  std::vector<Nesting> group_nestings_;
  Nesting world_nesting_;
  std::uint64_t finished_bytes_ = 0;  ///< of `Scene::groups`
};

}  // namespace raytrace::language
