#pragma once

#include <cstdint>
#include <optional>

#include "material_library.hpp"

namespace raytrace::language {

/// What one statement says about its material: a name, single values that override it, or both.
class MaterialValues {
 public:
  explicit MaterialValues(const MaterialLibrary& library) : library_(library) {}

  /// Offers its names to the statement, and reads the value of the one that matches.
  void read(Statement& s) {
    if (s.is("material")) named_ = library_.read_material_name(s);
    if (!s.matched()) read_single(s);
  }

  bool has_name() const { return named_.has_value(); }
  bool has_single_values() const { return given_ != 0; }
  bool has_color() const;
  MaterialLibrary::Id id() const { return named_.value_or(MaterialLibrary::default_id); }

  /// The named material, or else `unnamed`, with the single values on top. Throws a Fault if they clash.
  Material resolve(const Material& unnamed = {}) const;

 private:
  void read_single(Statement& s);

  const MaterialLibrary& library_;
  std::optional<MaterialLibrary::Id> named_;
  Material values_;
  std::uint64_t given_ = 0;  ///< a bit for each field, in the order of `for_each_field`
  std::size_t color_offset_ = 0;
};

}  // namespace raytrace::language
