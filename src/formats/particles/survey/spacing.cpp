// Finds the nearest neighbours of 64 probes among millions of particles without building a tree. A sample
// bounds each probe's distance. Each axis is cut into slices that list, as the bits of a word, the probes
// within reach of them, so three look-ups show which few probes a particle might be nearest to.
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <array>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "survey.hpp"

namespace raytrace::particles {
namespace {

constexpr std::size_t probe_count = 64;
constexpr int slice_count = 512;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Squared, for each probe.
using Distances = std::array<double, probe_count>;

class Probes {
 public:
  explicit Probes(std::span<const glm::dvec3> sample) {
    const std::size_t count = std::min(probe_count, sample.size());
    for (std::size_t i = 0; i < count; ++i) centers_.push_back(sample[i * sample.size() / count]);
    bounds_.fill(infinity);
    glm::dvec3 high = low_ = centers_.front();
    for (std::size_t i = 0; i < count; ++i) {
      for (const auto& point : sample) compare(i, point, bounds_);
      low_ = glm::min(low_, centers_[i]);
      high = glm::max(high, centers_[i]);
    }
    slices_per_unit_ = double{slice_count} / glm::max(high - low_, 1e-30);
    for (std::size_t i = 0; i < count; ++i) {
      const double reach = std::sqrt(bounds_[i]);
      for (int axis = 0; axis < 3; ++axis) {
        const int last = slice_of(centers_[i][axis] + reach, axis);
        for (int slice = slice_of(centers_[i][axis] - reach, axis); slice <= last; ++slice) {
          slices_[axis][slice] |= std::uint64_t{1} << i;
        }
      }
    }
  }

  const Distances& bounds() const { return bounds_; }

  void visit(const glm::dvec3& point, Distances& nearest) const {
    std::uint64_t close = slices_[0][slice_of(point.x, 0)] & slices_[1][slice_of(point.y, 1)] &
                          slices_[2][slice_of(point.z, 2)];
    for (; close != 0; close &= close - 1) compare(std::countr_zero(close), point, nearest);
  }

 private:
  int slice_of(double coordinate, int axis) const {
    const double slice = (coordinate - low_[axis]) * slices_per_unit_[axis];
    return static_cast<int>(std::clamp(slice, 0.0, slice_count - 1.0));
  }

  void compare(std::size_t probe, const glm::dvec3& point, Distances& nearest) const {
    const glm::dvec3 step = point - centers_[probe];
    const double squared = glm::dot(step, step);
    if (squared < nearest[probe] && squared > 0) nearest[probe] = squared;
  }

  std::vector<glm::dvec3> centers_;
  Distances bounds_{};
  glm::dvec3 low_{0};
  glm::dvec3 slices_per_unit_{0};
  std::array<std::array<std::uint64_t, slice_count>, 3> slices_{};
};

}  // namespace

std::vector<glm::dvec3> sample_centers(std::span<const Sphere> spheres) {
  const std::size_t count = std::min<std::size_t>(spheres.size(), 4096);
  std::vector<glm::dvec3> centers(count);
  for (std::size_t i = 0; i < count; ++i) {
    // One from each stretch, at a scattered place: an even step could fall in with the rows of a lattice.
    const std::size_t first = i * spheres.size() / count;
    const std::size_t length = (i + 1) * spheres.size() / count - first;
    centers[i] = spheres[first + (i * i * 0x9E3779B97F4A7C15 >> 32) % length].center;
  }
  return centers;
}

std::optional<double> typical_spacing(std::span<const Sphere> spheres, std::span<const glm::dvec3> sample) {
  if (sample.empty()) return std::nullopt;
  const Probes probes(sample);
  Distances nearest = tbb::parallel_reduce(
      tbb::blocked_range<std::size_t>(0, spheres.size(), 1 << 14), probes.bounds(),
      [&](const auto& range, Distances found) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) probes.visit(spheres[i].center, found);
        return found;
      },
      [](Distances a, const Distances& b) {
        for (std::size_t i = 0; i < probe_count; ++i) a[i] = std::min(a[i], b[i]);
        return a;
      });
  std::ranges::sort(nearest);
  const auto found = std::ranges::find(nearest, infinity) - nearest.begin();
  if (found == 0) return std::nullopt;
  return std::sqrt(nearest[found / 2]);
}

}  // namespace raytrace::particles
