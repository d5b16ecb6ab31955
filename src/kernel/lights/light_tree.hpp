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
  const Float nearness = 1 / sqrt(max(dot(offset, offset), array(nearest_squared)));
  const Float weight = array(power) * clamp(mul_add(height, nearness, lift), 0, 1) * square(nearness);
  if (!has_spots) return weight;
  return keep(-dot(offset, {array(beam_x), array(beam_y), array(beam_z)}) * nearness > array(beam_cos_edge),
              weight);
}

struct Pick {
  Int row;
  Float chance;            ///< zero if no emitter can light the point
  Float total_importance;  ///< see `picked_inverse_pdf`
  RootBranch<Float> branch;
};

/// The root's branches are weighed by each lane's row of `visibilities`, unless that is null.
RAYTRACE_OUTLINE Pick pick_emitter(const Lights& lights, const Vec& point, const Vec& normal, Float random,
                                   Mask mask, const float* visibilities = nullptr, Int row = 0) {
  StoredVecs<lane_count> points;
  StoredVecs<lane_count> normals;
  points.assign(0, point);
  normals.assign(0, normal);
  Link at[lane_count];
  float randoms[lane_count];
  float chances[lane_count];
  float totals[lane_count] = {};
  std::int32_t rows[lane_count];
  std::int32_t children[lane_count] = {};
  store(row, rows);
  store(Int(lights.tree_root), at);
  store(random, randoms);
  store(Float(1), chances);

  const float lift = any(mask & (dot(normal, normal) > 0.5F)) ? 0 : 1;
  // Returns whether there is further to go.
  const auto descend = [&](int lane) {
    const float* node = lights.tree + static_cast<std::size_t>(at[lane]) * light_array_count * tree_width;
    float weights[tree_width];
    float sums[tree_width];
    Float total = 0;
    for (int child = 0; child < tree_width; child += lane_count) {
      Float weight = importance(node + child, points[lane], normals[lane], lift, lights.has_spots);
      if (visibilities != nullptr) weight *= load(visibilities + rows[lane] * tree_width + child);
      const Float running = child == 0 ? running_sum(weight) : running_sum(weight) + total;
      store(weight, weights + child);
      store(running, sums + child);
      total = permute(running, lane_count - 1);
    }
    const Float target = total * randoms[lane];
    LaneBits beyond = 0;
    for (int child = 0; child < tree_width; child += lane_count) {
      beyond |= bits((load(sums + child) > target) & (load(weights + child) > 0)) << child;
    }
    totals[lane] = first(total);
    const bool lit = beyond != 0;
    const int child = children[lane] = first_bit(beyond | 1 << tree_width) % tree_width;
    const float rest = 1 - (sums[child] - first(target)) / weights[child];
    randoms[lane] = rest > 0 ? (rest < 0.99999F ? rest : 0.99999F) : 0;
    chances[lane] = lit ? chances[lane] * weights[child] / first(total) : 0;
    __builtin_memcpy(at + lane, node + light_links * tree_width + child, sizeof(Link));
    return lit && at[lane] >= 0;
  };
  Float total_importance = 0;
  RootBranch<Float> branch{0, 0};
  for (LaneBits going = bits(mask), level = 0; going != 0; ++level) {
    LaneBits next = 0;
    for_each_bit(going, [&](int lane) { next |= static_cast<LaneBits>(descend(lane)) << lane; });
    going = next;
    if (level > 0) continue;
    total_importance = load(totals) * lights.power_unit;
    branch = {load(children), load(chances) * total_importance};
    if (visibilities != nullptr)
      branch.importance = branch.importance / gather(visibilities, row * tree_width + branch.index);
    visibilities = nullptr;
  }
  return {leaf_rows(load(at)), keep(mask, load(chances)), total_importance, branch};
}

}  // namespace raytrace::RAYTRACE_ISA
