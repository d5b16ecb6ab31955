#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "batch.hpp"
#include "formats/text/values/material_library.hpp"
#include "formats/text/values/transform.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::language {

/// A Fault after which reading on would only take time.
struct LimitFault : Fault {};

/// The scene so far, and where its next shapes go.
class Builder {
 public:
  static constexpr std::uint32_t max_objects = 200'000'000;
  static constexpr std::uint64_t max_instances = 20'000'000;  ///< counting those within each copy of a group
  static constexpr int max_instance_depth = 32;

  Scene scene;
  MaterialLibrary library{scene};

  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  /// Of all the open `group` blocks together.
  const Transform& transform() const { return transforms_.back(); }
  /// The world, or the group of the open `define`.
  Group& group() { return definitions_.empty() ? scene.world : definitions_.back().group; }
  /// Throws a Fault inside a `define`.
  void require_world(const Statement& s) const;

  void open_group(const Transform& transform) { transforms_.push_back(transform); }
  void close_group() { transforms_.pop_back(); }
  void open_definition(std::string name);
  void close_definition();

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
  };

  std::vector<Transform> transforms_{Transform{}};
  std::vector<OpenDefinition> definitions_;
  WordMap<std::uint32_t> group_indices_;
  std::vector<Nesting> group_nestings_;
  Nesting world_nesting_;
};

}  // namespace raytrace::language
