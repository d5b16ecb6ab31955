// Numbers on a grid, such as an orbital or a density.
#pragma once

#include <array>
#include <glm/common.hpp>
#include <glm/mat4x3.hpp>
#include <vector>

namespace raytrace::particles {

struct Volume {
  static constexpr double max_points = 1 << 28;

  glm::dmat4x3 placement{1};  ///< from the grid's indices
  glm::ivec3 size{0};
  std::vector<float> values = {};  ///< z runs fastest

  std::size_t index_of(glm::ivec3 at) const {
    return (static_cast<std::size_t>(at.x) * size.y + at.y) * size.z + at.z;
  }
  std::size_t nearest(const glm::dvec3& place) const {
    return index_of(glm::clamp(glm::ivec3(place + 0.5), glm::ivec3(0), size - 1));
  }

  /// Catmull-Rom along each axis, so that a surface shows no trace of the grid.
  double at(const glm::dvec3& place) const {
    const glm::ivec3 corner = glm::floor(place);
    const glm::dvec3 t = place - glm::dvec3(corner);
    const std::array<glm::dvec3, 4> weights{t * ((2.0 - t) * t - 1.0), t * t * (3.0 * t - 5.0) + 2.0,
                                            t * ((4.0 - 3.0 * t) * t + 1.0), t * t * (t - 1.0)};
    std::array<glm::ivec3, 4> taps;
    for (int i = 0; i < 4; ++i) taps[i] = glm::clamp(corner + (i - 1), glm::ivec3(0), size - 1);
    double sum = 0;
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) {
        const float* row = &values[index_of({taps[i].x, taps[j].y, 0})];
        double along = 0;
        for (int k = 0; k < 4; ++k) along += weights[k].z * row[taps[k].z];
        sum += weights[i].x * weights[j].y * along;
      }
    }
    return sum / 8;
  }
};

}  // namespace raytrace::particles
