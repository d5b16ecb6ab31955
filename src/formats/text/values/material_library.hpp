#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "names.hpp"
#include "raytrace/scene/scene.hpp"
#include "statement.hpp"

namespace raytrace::language {

/// The materials and textures that have names. A material enters the scene only when a shape uses it.
/// Other threads may call the const functions while one calls `use`.
class MaterialLibrary {
 public:
  using Id = std::uint32_t;
  static constexpr Id default_id = 0;

  explicit MaterialLibrary(Scene& scene);

  /// These read a name, which must be known.
  Id read_material_name(Statement& s) const;
  std::int32_t read_texture_name(Statement& s) const;

  bool has_material(std::string_view name) const;
  const Material& material(Id id) const { return named_[id]; }
  const Texture& texture(std::int32_t index) const { return scene_.textures[index]; }

  /// A name that is taken gets a new meaning from here on.
  void define(std::string_view name, const Material& material);
  void define(std::string_view name, Texture texture);

  /// The index in `Scene::materials`.
  std::uint32_t use(Id id) {
    if (indices_[id] == unused) indices_[id] = use(named_[id]);
    return indices_[id];
  }
  /// Shares the index of an equal material among the last few thousand.
  std::uint32_t use(const Material& material);

 private:
  static constexpr std::uint32_t unused = 0xFFFFFFFF;

  Scene& scene_;
  WordMap<Id> material_ids_;
  WordMap<std::int32_t> texture_indices_;
  BigVector<Material> named_;           ///< the built-in ones first
  std::vector<std::uint32_t> indices_;  ///< of each named material in the scene, or `unused`
  std::vector<std::uint32_t> recent_;   ///< a hash table of indices, which is emptied when half full
  std::size_t recent_count_ = 0;
};

}  // namespace raytrace::language
