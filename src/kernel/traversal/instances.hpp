// Searching instances: rays move into a model's own space, and back.
#pragma once

#include "model.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A ray in an instance's own space, where distances are `stretch` times as long.
struct LocalRay {
  Ray ray;
  Float stretch;
};

RAYTRACE_INLINE LocalRay into(const FrameRow<Float>& frame, const Ray& ray) {
  const Vec heading = axes_of(frame).project(ray.direction);
  const Float stretch = length(heading);
  return {{axes_of(frame).project(ray.origin - frame.origin), heading / stretch}, stretch};
}

/// Leaves that hold one instance.
template <Find find>
struct InstanceLeaves {
  const Geometry& geometry;
  Probes outer;
  static constexpr bool like_crowds = true;

  RAYTRACE_INLINE static LaneBits near_beam(Leaf /*leaf*/, const Beam& /*beam*/, Float /*limit*/) {
    return 1;
  }

  RAYTRACE_OUTLINE void test_row(int row, Probes probes, const Party& party) const {
    const InstanceRow<Float> placed = one_row(geometry.instances.rows, row);
    Probe inner[wave_packets];
    Float stretches[wave_packets];
    for (int i = 0; i < party.size; ++i) {
      const Probe& probe = probes[party.packets[i]];
      const LocalRay local = into(placed.frame, probe.ray);
      inner[i].start(local.ray, probe.hit.distance * local.stretch, party.masks[i]);
      stretches[i] = local.stretch;
    }
    search_model<find>(geometry, geometry.models[first(placed.model)], {inner, party.size});
    for (int i = 0; i < party.size; ++i) {
      Hit& hit = probes[party.packets[i]].hit;
      const Mask found = inner[i].hit.found();
      hit = {select(found, inner[i].hit.distance / stretches[i], hit.distance),
             select(found, inner[i].hit.shape, hit.shape), select(found, row, hit.instance)};
    }
  }

  /// Rays at instances of the same model search it together.
  RAYTRACE_OUTLINE LoneBits test_each(LoneBits rays, Visitors& all) const {
    const auto model_at = [&](int ray) {
      return first(one_row(geometry.instances.rows, Leaf(all.link[ray]).first).model);
    };
    LoneBits found = 0;
    while (rays != 0) {
      const int model = model_at(first_bit(rays));
      std::int32_t crowd[lone_rays_at_once] = {};
      int size = 0;
      for_each_bit(rays, [&](int ray) {
        if (model_at(ray) != model) return;
        crowd[size++] = ray;
        rays ^= LoneBits{1} << ray;
      });
      found |= test_crowd(geometry.models[model], {crowd, size}, all);
    }
    return found;
  }

  RAYTRACE_INLINE LoneBits test_crowd(const Model& model, Several<std::int32_t> crowd, Visitors& all) const {
    Probe inner[wave_packets];
    Float stretches[wave_packets];
    int packets = 0;
    for (int done = 0; done < crowd.size; done += lane_count, ++packets) {
      const Int rays = load(crowd.items + done);
      const Mask mask = lane_index() < crowd.size - done;
      const auto placed = fetch(geometry.instances.rows, leaf_rows(gather(all.link, rays)), mask);
      const LocalRay local = into(placed.frame, {all.origin.gathered(rays), all.direction.gathered(rays)});
      inner[packets].start(local.ray, gather(all.limit, rays) * local.stretch, mask);
      stretches[packets] = local.stretch;
    }
    search_model<find>(geometry, model, {inner, packets});
    LoneBits found = 0;
    for (int packet = 0; packet < packets; ++packet) {
      const Hit& hit = inner[packet].hit;
      for_each_bit(bits(hit.found()), [&](int lane) {
        const int ray = crowd[packet * lane_count + lane];
        const float distance = first(permute(hit.distance / stretches[packet], lane));
        if (distance >= all.limit[ray]) return;
        const int place = all.start + ray;
        Int& instance = outer[place / lane_count].hit.instance;
        instance = select(only_lane(place % lane_count), Leaf(all.link[ray]).first, instance);
        for (float& each : all.tested[ray].distances) each = distance;
        all.tested[ray].first_shape = first(permute(hit.shape, lane));
        found |= LoneBits{1} << ray;
      });
    }
    return found;
  }
};

}  // namespace raytrace::RAYTRACE_ISA
