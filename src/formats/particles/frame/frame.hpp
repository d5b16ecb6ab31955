// One frame between reading and painting.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "layout.hpp"
#include "raytrace/scene/shapes.hpp"
#include "residues.hpp"
#include "value.hpp"
#include "volume.hpp"

namespace raytrace::particles {

/// Numbers the different values of a column from 0, in the order of their first appearance.
class Dictionary {
 public:
  std::uint32_t index_of(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    // Most columns have a handful of values, and this finds those without a division or a pointer chase.
    std::uint32_t& recent = recent_[bits * 0x9E3779B97F4A7C15 >> 56];
    if (recent < values_.size() && std::bit_cast<std::uint64_t>(values_[recent]) == bits) return recent;
    const auto [entry, is_new] = indices_.try_emplace(bits, values_.size());
    if (is_new) values_.push_back(value);
    return recent = entry->second;
  }
  const std::vector<double>& values() const { return values_; }

 private:
  std::uint32_t recent_[256] = {};
  std::unordered_map<std::uint64_t, std::uint32_t> indices_;
  std::vector<double> values_;
};

/// A frame's particles, or some of them. They go straight into the spheres that the scene will own, since a
/// copy would double the memory. Until they are painted, `look.material` is an index into `kinds`,
/// `look.object` is 0 for those that the filter hides, and `radius` is NaN unless the file gives one.
struct Particles {
  BigVector<Sphere> spheres;
  Dictionary kinds;              ///< elements or types; the one value `missing` in a file with neither
  BigVector<double> shades;      ///< the values to colour by, or empty
  BigVector<glm::vec3> colors;   ///< sRGB on the file's scale, or empty
  BigVector<Site> sites;         ///< or empty
  BigVector<glm::dvec3> arrows;  ///< or empty
};

/// Bits of `look.object`, until the frame is drawn.
constexpr std::uint32_t passes_filter = 1, is_seed = 2;

struct Bond {
  std::uint32_t from;
  std::uint32_t to;  ///< the higher index

  bool operator==(const Bond&) const = default;
};

struct Frame : Particles {
  Layout layout;
  std::string kind_column;                 ///< the name of the column that gave `kinds`, or empty
  std::string shade_column;                ///< the same for `shades`; empty for an expression too
  std::optional<std::vector<Bond>> bonds;  ///< if the file lists them
  std::optional<Volume> volume;
  /// By index, for the few atoms that have alternative locations: which of them this is.
  std::unordered_map<std::uint32_t, double> conformers;
};

}  // namespace raytrace::particles
