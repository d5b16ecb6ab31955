#include "bonds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::particles {
namespace {

using Place = glm::vec<3, std::int64_t>;

/// Cubes as wide as the longest bond. They are hashed, so empty space costs nothing however much there is.
class Grid {
 public:
  Grid(std::span<const Sphere> spheres, double width)
      : spheres_(spheres), width_(width), mask_(std::bit_ceil(spheres.size()) - 1), starts_(mask_ + 2) {
    const auto each_shown = [&](const auto& visit) {
      for (std::size_t i = 0; i < spheres.size(); ++i) {
        if (spheres[i].look.object != 0) visit(i, bucket_of(place_of(spheres[i].center)));
      }
    };
    each_shown([&](std::size_t /*i*/, std::size_t bucket) { ++starts_[bucket]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    each_shown([&](std::size_t i, std::size_t bucket) { members_[--starts_[bucket]] = i; });
  }

  /// Visits every particle in the 27 cubes around a point, and maybe others; some maybe twice.
  /// It stops when a visit returns true, and says so.
  template <class Visit>
  bool around(const glm::dvec3& point, const Visit& visit) const {
    const Place home = place_of(point);
    for (int step = 0; step < 27; ++step) {
      const std::size_t bucket = bucket_of(home + Place(step % 3 - 1, step / 3 % 3 - 1, step / 9 - 1));
      for (std::size_t k = starts_[bucket]; k < starts_[bucket + 1]; ++k) {
        if (visit(members_[k])) return true;
      }
    }
    return false;
  }

 private:
  Place place_of(const glm::dvec3& point) const {
    return {glm::floor(glm::clamp((point - spheres_[0].center) / width_, -1e18, 1e18))};
  }

  /// Neighbours along x share cache lines.
  std::size_t bucket_of(const Place& place) const {
    const glm::vec<3, std::uint64_t> bits(place);
    const std::uint64_t row = bits.y * 0x9E3779B97F4A7C15 + bits.z * 0xC2B2AE3D27D4EB4F;
    return (bits.x + (row >> 32)) & mask_;
  }

  std::span<const Sphere> spheres_;
  double width_;
  std::size_t mask_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> members_;
};

/// Appends the bonds from one particle to later ones.
void add_bonds_of(std::uint32_t from, const Grid& grid, std::span<const Sphere> spheres,
                  std::span<const double> reach_of_kind, std::vector<Bond>& bonds) {
  const auto first = static_cast<std::ptrdiff_t>(bonds.size());
  grid.around(spheres[from].center, [&](std::uint32_t to) {
    if (to <= from) return false;
    const glm::dvec3 step = spheres[to].center - spheres[from].center;
    const double reach =
        reach_of_kind[spheres[from].look.material] + reach_of_kind[spheres[to].look.material];
    if (glm::dot(step, step) > reach * reach) return false;
    if (std::find(bonds.begin() + first, bonds.end(), Bond{from, to}) != bonds.end()) return false;
    if (bonds.size() - first == max_bonds) {
      throw Error(fmt::format("a particle would have over {} bonds; give a shorter bond_length", max_bonds));
    }
    bonds.push_back({from, to});
    return false;
  });
  std::ranges::sort(bonds.begin() + first, bonds.end(), {}, &Bond::to);
}

}  // namespace

std::vector<Bond> find_bonds(std::span<const Sphere> spheres, std::span<const double> reach_of_kind) {
  if (spheres.empty()) return {};
  const Grid grid(spheres, 2 * *std::ranges::max_element(reach_of_kind));
  constexpr std::size_t run = 4096;
  std::vector<std::vector<Bond>> found((spheres.size() + run - 1) / run);
  const auto search = [&](std::size_t first_run, std::size_t last_run) {
    for (std::size_t i = first_run * run; i < std::min(spheres.size(), last_run * run); ++i) {
      if (spheres[i].look.object != 0) add_bonds_of(i, grid, spheres, reach_of_kind, found[i / run]);
    }
  };
  in_parallel(found.size(), search, 1);
  std::vector<Bond> bonds;
  for (const auto& part : found) bonds.insert(bonds.end(), part.begin(), part.end());
  return bonds;
}

std::vector<bool> find_near(std::span<const Sphere> spheres, std::span<const Sphere> targets,
                            double distance) {
  std::vector<bool> is_near(spheres.size());
  if (targets.empty()) return is_near;
  const Grid grid(targets, distance);
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    is_near[i] = grid.around(spheres[i].center, [&](std::uint32_t target) {
      return glm::distance(spheres[i].center, targets[target].center) <= distance;
    });
  }
  return is_near;
}

}  // namespace raytrace::particles
