// Searching the shapes of one model: the world, or what an instance places.
#pragma once

#include "kernel/shapes/quadric.hpp"
#include "kernel/shapes/sphere.hpp"
#include "kernel/shapes/triangle.hpp"
#include "wave.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Leaves that hold up to `tree_width` shapes of one kind, or up to `max_lanes` in a tree without nodes.
template <Find find, template <class> class Row>
struct ShapeLeaves {
  const Table<Row>& rows;
  std::int32_t kind_bits;
  static constexpr bool like_crowds = false;

  RAYTRACE_INLINE LaneBits near_beam(Leaf leaf, const Beam& beam, Float limit) const {
    LaneBits near = 0;
    for (int done = 0; done < max_lanes && (done < tree_width || done < leaf.size); done += lane_count) {
      near |= bits(may_hit(rows_from(rows, leaf.first + done), beam, limit)) << done;
    }
    return near & ((1U << leaf.size) - 1);
  }

  RAYTRACE_INLINE void test_row(int row, Probes probes, const Party& party) const {
    const Row<Float> shape = one_row(rows, row);
    for (int i = 0; i < party.size; ++i) {
      Probe& probe = probes[party.packets[i]];
      if (any(may_hit<find>(shape, probe.ray)))
        probe.hit.offer<find>(distance(shape, probe.ray), kind_bits | row);
    }
  }

  RAYTRACE_INLINE LoneBits test_each(LoneBits rays, Visitors& all) const {
    LoneBits found = 0;
    for_each_bit(rays, [&](std::size_t ray) {
      found |= LoneBits{test_one(Leaf(all.link[ray]), {all.origin[ray], all.direction[ray]}, all.limit[ray],
                                 all.tested[ray])}
               << ray;
    });
    return found;
  }

  RAYTRACE_INLINE bool test_one(Leaf leaf, const Ray& ray, float limit, LeafDistances& tested) const {
    Mask nearer = no_lanes();
    for (int done = 0; done < tree_width; done += lane_count) {
      const Float each = distance(rows_from(rows, leaf.first + done), ray);
      const Mask in_leaf = lane_index() < leaf.size - done;
      store(select(in_leaf, each, infinity), tested.distances + done);
      nearer |= in_leaf & (each < limit);
    }
    tested.first_shape = kind_bits | leaf.first;
    return any(nearer);
  }
};

template <Find find, template <class> class Row>
RAYTRACE_INLINE void search_shapes(const Shapes<Row>& shapes, ShapeKind kind, const Root& root,
                                   Probes probes) {
  if (root.link == no_link) return;
  const ShapeLeaves<find, Row> leaves{shapes.rows, kind << kind_shift};
  if (root.link >= 0) return search_nodes<find>(shapes.nodes, root, leaves, probes);
  search_list(Leaf(root.link), leaves, probes);
}

template <Find find>
RAYTRACE_OUTLINE void search_model(const Geometry& geometry, const Model& model, Probes probes) {
  search_shapes<find>(geometry.spheres, sphere_kind, model.spheres, probes);
  search_shapes<find>(geometry.triangles, triangle_kind, model.triangles, probes);
  search_shapes<find>(geometry.quadrics, quadric_kind, model.quadrics, probes);
}

}  // namespace raytrace::RAYTRACE_ISA
