// Searching instances: rays move into a model's own space, and their hits come back.
#pragma once

#include "solids.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A ray in an instance's own space, where distances are `stretch` times as long.
struct LocalRay {
  Ray ray;
  Float stretch, shrink;  ///< the second is one over the first
};

RAYTRACE_INLINE LocalRay into(const InstanceRow<Float>& instance, const Ray& ray) {
  const Basis axes{instance.x, instance.y, instance.z};
  const Vec heading = axes.project(ray.direction);
  const Mask distorted = equal(instance.scale, 0);
  const Float shrink =
      any(distorted) ? select(distorted, 1 / length(heading), instance.scale) : instance.scale;
  return {{axes.project(ray.origin - instance.origin), heading * shrink}, 1 / shrink, shrink};
}

/// Searches one model with rays that each have their own instance of it.
template <Find find>
class InstanceSearch {
 public:
  RAYTRACE_INLINE void add(const InstanceRow<Float>& instance, const Probe& outer, Mask mask) {
    const LocalRay local = into(instance, outer.ray);
    inner_[size_].start(local.ray, outer.hit.distance * local.stretch, mask);
    if constexpr (find == Find::nearest) inner_[size_].slack = outer.slack * local.stretch;
    shrinks_[size_] = local.shrink;
    first_copies_[size_++] = instance.first_copy;
  }

  RAYTRACE_INLINE void run(const Geometry& geometry, int model) {
    search_model<find>(geometry, geometry.models[model], Probes{inner_, size_});  // defined below
  }

  /// The hit of the packet that was added in this place, given the one that it had before.
  RAYTRACE_INLINE Hit result(int place, const Hit& before) const {
    const Hit& inner = inner_[place].hit;
    const Int copy = first_copies_[place] + max(inner.copy, 0);
    if (find == Find::any) return select(inner.found(), {-1, before.runner_up, inner.shape, copy}, before);
    const Float runner_up = min(before.runner_up, inner.runner_up * shrinks_[place]);
    return select(inner.found(),
                  {min(inner.distance * shrinks_[place], before.distance), runner_up, inner.shape, copy},
                  {before.distance, select(inner_[place].searching(), runner_up, before.runner_up),
                   before.shape, before.copy});
  }

 private:
  Probe inner_[wave_packets];
  Float shrinks_[wave_packets];
  Int first_copies_[wave_packets];
  int size_ = 0;
};

/// Leaves that hold one instance.
template <Find find>
struct InstanceLeaves {
  const Geometry& geometry;
  const Table<InstanceRow>& rows;
  static constexpr bool like_batches = true;

  RAYTRACE_INLINE static LaneBits near_beam(Leaf /*leaf*/, const Beam& /*beam*/, Float /*limit*/) {
    return 1;
  }

  RAYTRACE_OUTLINE void test_row(int row, Probes probes, const ActiveRays& active) const {
    const InstanceRow<Float> instance = one_row(rows, row);
    InstanceSearch<find> search;
    for (int i = 0; i < active.size; ++i) search.add(instance, probes[active.packets[i]], active.masks[i]);
    search.run(geometry, first(instance.model));
    for (int i = 0; i < active.size; ++i) {
      Hit& hit = probes[active.packets[i]].hit;
      hit = search.result(i, hit);
    }
  }

  /// Rays at instances of the same model search it together.
  RAYTRACE_OUTLINE LoneBits test_each(LoneBits rays, LoneState& state) const {
    const auto model_at = [&](int ray) { return first(one_row(rows, Leaf(state.link[ray]).first).model); };
    LoneBits found = 0;
    while (rays != 0) {
      const int model = model_at(first_bit(rays));
      std::int32_t batch[lone_rays_at_once] = {};
      int size = 0;
      for_each_bit(rays, [&](int ray) {
        if (model_at(ray) != model) return;
        batch[size++] = ray;
        rays ^= LoneBits{1} << ray;
      });
      found |= test_batch(model, {batch, size}, state);
    }
    return found;
  }

  /// `test_each` has done it.
  RAYTRACE_INLINE static Float accept(std::size_t ray, const LoneState& state) { return state.limit[ray]; }

 private:
  RAYTRACE_INLINE LoneBits test_batch(int model, Span<std::int32_t> batch, LoneState& state) const {
    InstanceSearch<find> search;
    Hit before[wave_packets];
    int packets = 0;
    for (int done = 0; done < batch.size; done += lane_count, ++packets) {
      const Int rays = load(batch.items + done);
      const Mask mask = lane_index() < batch.size - done;
      before[packets] = {gather(state.limit, rays), infinity, -1, -1};
      search.add(fetch(rows, leaf_rows(gather(state.link, rays)), mask),
                 {{state.origin.gathered(rays), state.direction.gathered(rays)},
                  before[packets],
                  find == Find::nearest ? gather(state.slack, rays) : 0},
                 mask);
    }
    search.run(geometry, model);
    LoneBits found = 0;
    for (int packet = 0; packet < packets; ++packet) {
      const Hit hit = search.result(packet, before[packet]);
      for_each_bit(bits(hit.found() | (hit.runner_up < infinity)), [&](int lane) {
        const int ray = batch[packet * lane_count + lane];
        state.runner_up[ray] = first(min(permute(hit.runner_up, lane), state.runner_up[ray]));
        if (first(permute(hit.shape, lane)) < 0) return;
        state.limit[ray] = first(permute(hit.distance, lane));
        state.shape[ray] = first(permute(hit.shape, lane));
        state.copy[ray] = first(permute(hit.copy, lane));
        found |= LoneBits{1} << ray;
      });
    }
    return found;
  }
};

template <Find find>
RAYTRACE_INLINE void search_instances(const Geometry& geometry, const Instances& instances, Probes probes) {
  constexpr int cheaper_than_a_tree = 2;
  const InstanceLeaves<find> leaves{geometry, instances.rows};
  if (instances.rows.size > cheaper_than_a_tree) return search_nodes<find>(instances.bvh, leaves, probes);
  for (int row = 0; row < instances.rows.size; ++row)
    leaves.test_row(row, probes, ActiveRays::of_all(probes));
}

/// Its shapes, and through its instances those of other models.
template <Find find>
RAYTRACE_OUTLINE void search_model(const Geometry& geometry, const Model& model, Probes probes) {
  if (model.solid.nodes != nullptr) return search_solid<find>(model, probes);
  search_own_shapes<find>(model, probes);
  search_instances<find>(geometry, model.instances, probes);
}

}  // namespace raytrace::RAYTRACE_ISA
