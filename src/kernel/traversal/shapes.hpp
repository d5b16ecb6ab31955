// Searching a model's own shapes.
#pragma once

#include "all_shapes.hpp"
#include "kernel/data/geometry.hpp"
#include "wave.hpp"

namespace raytrace::RAYTRACE_ISA {

template <template <class> class Row>
constexpr bool is_bounded = !std::is_same_v<Row<float>, PlaneRow<float>>;

/// The row that stands for this one in hits.
template <template <class> class Row>
RAYTRACE_INLINE int original_of(const Shapes<Row>& shapes, int row) {
  return shapes.originals.size > 0 ? first(one_row(shapes.originals, row).value) : row;
}

/// Leaves that hold up to `tree_width` shapes of one kind, or up to `max_lanes` in a tree without nodes.
template <Find find, template <class> class Row>
struct ShapeLeaves {
  const Shapes<Row>& shapes;
  std::int32_t kind_bits;
  static constexpr bool like_batches = false;

  RAYTRACE_INLINE LaneBits near_beam(Leaf leaf, const Beam& beam, Float limit) const {
    LaneBits near = 0;
    for (int done = 0; done < max_lanes && (done < tree_width || done < leaf.size); done += lane_count) {
      near |= bits(may_hit(rows_from(shapes.rows, leaf.first + done), beam, limit)) << done;
    }
    return near & ((1U << leaf.size) - 1);
  }

  RAYTRACE_INLINE void test_row(int row, Probes probes, const ActiveRays& active) const {
    const Row<Float> shape = one_row(shapes.rows, row);
    const std::int32_t name = kind_bits | (find == Find::any ? row : original_of(shapes, row));
    for (int i = 0; i < active.size; ++i) {
      Probe& probe = probes[active.packets[i]];
      if (any(may_hit(shape, probe.ray, find))) probe.offer<find>(distance(shape, probe.ray), name);
    }
  }

  RAYTRACE_INLINE LoneBits test_each(LoneBits rays, LoneState& state) const {
    LoneBits found = 0;
    for_each_bit(rays, [&](std::size_t ray) {
      found |= LoneBits{test_one(Leaf(state.link[ray]), {state.origin[ray], state.direction[ray]},
                                 state.limit[ray], state.tested[ray])}
               << ray;
    });
    return found;
  }

  /// `Probe::offer` for one ray, and the shapes that it has just been tested against.
  RAYTRACE_INLINE Float accept(std::size_t ray, LoneState& state) const {
    const float* tested = state.tested[ray];
    const int first_row = Leaf(state.link[ray]).first;
    const float limit = state.limit[ray];
    if constexpr (find == Find::any) {
      state.shape[ray] = kind_bits | (first_row + first_bit(within(tested, limit)));
      return state.limit[ray] = -1;
    }
    Float nearest = load(tested);
    for (int done = lane_count; done < tree_width; done += lane_count)
      nearest = min(nearest, load(tested + done));
    const Float reach = mul_add(min_of_lanes(nearest), overshoot, state.slack[ray]);
    const LaneBits rows = within(tested, reach);
    if (count(std::uint64_t{rows}) != 1 || first(reach) >= limit) [[unlikely]]
      return accept_rivals(ray, rows, state);
    state.runner_up[ray] = limit;
    state.shape[ray] = kind_bits | original_of(shapes, first_row + first_bit(rows));
    state.limit[ray] = first(reach);
    return reach;
  }

 private:
  /// For shapes that are about as far as each other, or as the nearest so far.
  [[gnu::noinline]] float accept_rivals(std::size_t ray, LaneBits rows, LoneState& state) const {
    Probe probe;
    probe.hit = {state.limit[ray], state.runner_up[ray], state.shape[ray], -1};
    probe.slack = state.slack[ray];
    const int first_row = Leaf(state.link[ray]).first;
    for_each_bit(rows, [&](int row) {
      probe.offer<find>(state.tested[ray][row], kind_bits | original_of(shapes, first_row + row));
    });
    state.runner_up[ray] = first(probe.hit.runner_up);
    state.shape[ray] = first(probe.hit.shape);
    return state.limit[ray] = first(probe.hit.distance);
  }

  RAYTRACE_INLINE bool test_one(Leaf leaf, const Ray& ray, float limit, float* tested) const {
    Mask nearer = no_lanes();
    for (int done = 0; done < tree_width; done += lane_count) {
      const Float each = distance(rows_from(shapes.rows, leaf.first + done), ray);
      const Mask in_leaf = lane_index() < leaf.size - done;
      store(select(in_leaf, each, infinity), tested + done);
      nearer |= in_leaf & (each < limit);
    }
    return any(nearer);
  }

  RAYTRACE_INLINE static LaneBits within(const float* distances, Float limit) {
    LaneBits rows = 0;
    for (int done = 0; done < tree_width; done += lane_count)
      rows |= bits(load(distances + done) <= limit) << done;
    return rows;
  }
};

template <Find find, template <class> class Row>
RAYTRACE_INLINE void search_shapes(const Shapes<Row>& shapes, int kind, Probes probes) {
  static_assert(Traceable<Row>);
  if (shapes.rows.size == 0) return;
  if constexpr (is_bounded<Row>) {
    static_assert(Cullable<Row>);
    const ShapeLeaves<find, Row> leaves{shapes, kind << kind_shift};
    for (int i = 0; i < shapes.oriented.size; ++i)
      search_oriented<find>(shapes.oriented.items[i], leaves, probes);
    if (shapes.bvh.root >= 0) return search_nodes<find>(shapes.bvh, leaves, probes);
    if (shapes.bvh.root != no_link) search_list(Leaf(shapes.bvh.root), leaves, probes);
  } else {
    for (int row = 0; row < shapes.rows.size; ++row) {
      const Row<Float> shape = one_row(shapes.rows, row);
      for (Probe& probe : probes) probe.offer<find>(distance(shape, probe.ray), kind << kind_shift | row);
    }
  }
}

template <Find find>
RAYTRACE_OUTLINE void search_own_shapes(const Model& model, Probes probes) {
  model.shapes.for_each([&](const auto& shapes, int kind) { search_shapes<find>(shapes, kind, probes); });
}

}  // namespace raytrace::RAYTRACE_ISA
