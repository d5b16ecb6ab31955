#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace raytrace {

/// Cuts polygons into triangles by clipping ears (Meisters 1975). It keeps its memory between polygons.
class EarClipper {
 public:
  /// Returns two triangles fewer than there are corners, as indices of corners that wind as the outline does.
  /// They cover an outline that is simple, or that touches itself to reach a hole.
  std::span<const glm::uvec3> cut(std::span<const glm::dvec3> outline);

 private:
  struct Corner {
    glm::dvec2 at;
    std::uint32_t before;
    std::uint32_t after;
    std::uint32_t ticket = 0;  ///< its latest place in the queue
    bool clipped = false;
  };

  void flatten(std::span<const glm::dvec3> outline);
  bool is_convex(std::uint32_t corner) const;
  bool is_spike(std::uint32_t corner) const;
  bool is_ear(std::uint32_t corner) const;
  void clip(std::uint32_t corner);
  void clip_spikes_and_ears(std::size_t wanted);

  std::vector<Corner> corners_;
  std::vector<std::uint32_t> by_x_;  ///< all corners, sorted, to find those that may lie in an ear
  std::vector<std::uint32_t> spikes_;
  std::vector<std::uint32_t> queue_;
  std::vector<glm::uvec3> triangles_;
  std::uint32_t survivor_ = 0;  ///< any corner that is not clipped
};

}  // namespace raytrace
