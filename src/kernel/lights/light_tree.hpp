// Picks one of many emitters, about as often as it matters to the point (Conty Estevez and Kulla 2018).
// The tree is wide: the lanes weigh all the children of a node for one point, as in LoneRays.
#pragma once

#include "kernel/data/learned.hpp"
#include "kernel/data/lights.hpp"
#include "kernel/traversal/lone_rays.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Zero only for a child that lies wholly below the surface's horizon, or is a spot that points away.
/// In fog the normal is zero, and a `lift` of 1 removes the horizon.
RAYTRACE_INLINE Float importance(const float* node, const Vec& point, const Vec& normal, float lift,
                                 bool has_spots) {
  const auto array = [node](LightNodeArray which) { return load(node + which * tree_width); };
  const Vec offset = Vec{array(center_x), array(center_y), array(center_z)} - point;
  const Float height =
      dot(offset, normal) + dot({array(reach_x), array(reach_y), array(reach_z)}, abs(normal));
  const Float distance2 = max(dot(offset, offset), array(nearest_squared));
  const Float nearness = rough_inverse_sqrt(distance2);
  const Float weight = array(power) * clamp(mul_add(height, nearness, lift), 0, 1) * square(nearness);
  if (!has_spots) return weight;
  return keep(
      -dot(offset, {array(beam_x), array(beam_y), array(beam_z)}) > array(beam_cos_edge) * sqrt(distance2),
      weight);
}

struct Pick {
  Int row;
  Float chance;            ///< zero if no emitter can light the point
  Float total_importance;  ///< see `picked_inverse_pdf`
  RootBranch<Float> branch;
};

/// Each lane's way down the tree. A step takes the lanes one by one, and leaves all that can wait to the
/// packet.
class LightDescent {
 public:
  RAYTRACE_INLINE LightDescent(const Lights& lights, const Vec& point, const Vec& normal, Float random,
                               Mask mask)
      : lights_(lights),
        lift_(any(mask & (dot(normal, normal) > 0.5F)) ? 0 : 1),
        going_(mask),
        chance_(keep(mask, Float(1))) {
    points_.assign(0, point);
    normals_.assign(0, normal);
    store(Int(lights.tree_root), links_);
    store(random, randoms_);
  }

  /// The children are weighed by each lane's row of `visibilities`, unless that is null.
  RAYTRACE_INLINE void step(const float* visibilities = nullptr, Int row = 0) {
    std::int32_t rows[lane_count];
    store(row, rows);
    for_each_bit(bits(going_), [&](int lane) {
      choose(lane, visibilities != nullptr ? visibilities + rows[lane] * tree_width : nullptr);
    });
    const Float weight = load(weights_);
    const Mask lit = going_ & (weight > 0);
    store(keep(lit, clamp(1 - (load(sums_) - total() * load(randoms_)) / weight, 0, 0.99999F)), randoms_);
    chance_ = select(going_, keep(lit, chance_ * weight / total()), chance_);
    going_ = lit & (load(links_) > -1);
  }

  RAYTRACE_INLINE bool is_over() const { return none(going_); }
  RAYTRACE_INLINE Float chance() const { return chance_; }
  RAYTRACE_INLINE Int link() const { return load(links_); }
  // Of the last step:
  RAYTRACE_INLINE Float total() const { return load(totals_); }
  RAYTRACE_INLINE Int child() const { return load(children_); }

 private:
  RAYTRACE_INLINE void choose(int lane, const float* visibilities) {
    const float* node =
        lights_.tree + static_cast<std::size_t>(links_[lane]) * light_array_count * tree_width;
    float weights[tree_width];
    float sums[tree_width];
    Float total = 0;
    for (int child = 0; child < tree_width; child += lane_count) {
      Float weight = importance(node + child, points_[lane], normals_[lane], lift_, lights_.has_spots);
      if (visibilities != nullptr) weight *= load(visibilities + child);
      const Float running = child == 0 ? running_sum(weight) : running_sum(weight) + total;
      store(weight, weights + child);
      store(running, sums + child);
      total = permute(running, lane_count - 1);
    }
    const Float target = total * randoms_[lane];
    LaneBits beyond = 0;
    for (int child = 0; child < tree_width; child += lane_count)
      beyond |= bits((load(sums + child) > target) & (load(weights + child) > 0)) << child;
    const int child = children_[lane] = first_bit(beyond | 1 << tree_width) % tree_width;
    totals_[lane] = first(total);
    sums_[lane] = sums[child];
    weights_[lane] = beyond != 0 ? weights[child] : 0;
    __builtin_memcpy(links_ + lane, node + light_links * tree_width + child, sizeof(Link));
  }

  const Lights& lights_;
  float lift_;
  Mask going_;
  Float chance_;
  StoredVecs<lane_count> points_, normals_;
  Link links_[lane_count];
  float randoms_[lane_count];
  // Of the child that each lane chose last:
  std::int32_t children_[lane_count] = {};
  float weights_[lane_count] = {}, sums_[lane_count] = {}, totals_[lane_count] = {};
};

/// The root's branches are weighed by each lane's row of `visibilities`, unless that is null.
RAYTRACE_OUTLINE Pick pick_emitter(const Lights& lights, const Vec& point, const Vec& normal, Float random,
                                   Mask mask, const float* visibilities = nullptr, Int row = 0) {
  LightDescent descent(lights, point, normal, random, mask);
  descent.step(visibilities, row);
  const Float total_importance = descent.total() * lights.power_unit;
  RootBranch<Float> branch{descent.child(), descent.chance() * total_importance};
  if (visibilities != nullptr)
    branch.importance = branch.importance / gather(visibilities, row * tree_width + branch.index);
  while (!descent.is_over()) descent.step();
  return {leaf_rows(descent.link()), descent.chance(), total_importance, branch};
}

}  // namespace raytrace::RAYTRACE_ISA
