// Three things to learn from trial paths. Each takes their lessons, and writes its part of `kernel::Learned`.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/vec3.hpp>
#include <optional>

#include "places.hpp"

namespace raytrace {

/// Which directions bring light to each region, as through a window (path guiding).
class DirectionLearner {
 public:
  void take(const kernel::Lessons& lessons);
  void teach(kernel::Learned& learned, Storage& storage) const;

  using Bins = std::array<float, kernel::bin_count>;
  /// Sums over a region's rays, which estimate:
  struct Region {
    Bins light{};            ///< each bin's light
    Bins cosine_squares{};   ///< its part of the mean square, for rays that follow the cosine
    Bins uniform_squares{};  ///< and for rays of which it alone got all
    float squares = 0;       ///< the mean square, for the rays as they were drawn
  };

 private:
  Places<Region> regions_{8192};
};

/// Which branches of the light tree are hidden from each region, as lamps on another floor are.
class LampLearner {
 public:
  explicit LampLearner(int tree_width) : tree_width_(tree_width) {}

  void take(const kernel::Lessons& lessons);
  void teach(kernel::Learned& learned, Storage& storage) const;

 private:
  struct Branch {
    float rays = 0, clear = 0, importance = 0;  ///< sums

    /// The root of the share that gets through, which gives the least variance.
    float visibility() const { return std::sqrt(clear / std::max(rays, 1.0F)); }
    float mean_importance() const { return importance / std::max(rays, 1.0F); }
    /// What its importance counts for, where `seen` is that of all that is visible.
    float worth(float seen) const;
  };
  using Region = std::array<Branch, kernel::max_lanes>;

  int tree_width_;
  Places<Region> regions_{16384};
};

/// How much bounced light reaches each cell.
class LightCache {
 public:
  void take(const kernel::Lessons& lessons);
  /// Only of cells that have had this many rays. To go by their values instead would favour the dark ones.
  void teach(kernel::Learned& learned, Storage& storage, float least_rays) const;
  /// That it could have spared.
  std::size_t rays() const { return rays_; }

 private:
  struct Cell {
    std::optional<Vec3<float>> anchor;  ///< where the first ray started
    glm::vec3 light{0}, weight{0};
    float rays = 0;
  };

  Places<Cell> cells_{1 << 17};
  std::size_t rays_ = 0;
};

}  // namespace raytrace
