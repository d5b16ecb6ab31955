// Reading caustics from the photon map.
#pragma once

#include "bricks.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A texel of the map, in the lanes that have one.
struct Caustic {
  Int texel;
  Mask lanes;

  RAYTRACE_INLINE Vec light(const PhotonMap& map) const {
    return keep(lanes, fetch(map.light, texel, lanes).value);
  }
  RAYTRACE_INLINE Vec heading(const PhotonMap& map) const { return fetch(map.headings, texel, lanes).value; }
};

struct BrickEntry {
  Int index, bits;
  Mask found;

  RAYTRACE_INLINE Int level() const { return bits & ((1 << brick_level_bits) - 1); }
  RAYTRACE_INLINE Int mean() const { return bits >> brick_level_bits; }
  RAYTRACE_INLINE Float side() const { return bits_as_float((level() + 127) << 23); }

  RAYTRACE_INLINE Int texel(const Vec& within, bool is_volume) const {
    return mean() + 1 + cell_at(within, side(), is_volume);
  }

  RAYTRACE_INLINE Mask covers(const PhotonMap& map, const Vec& within, bool is_volume) const {
    const Int cell =
        cell_at(within, static_cast<float>(is_volume ? volume_cover_side : cover_side), is_volume);
    return found & has_bits(gather(map.covers, index), to_int(bits_as_float((cell + 127) << 23)));
  }

 private:
  RAYTRACE_INLINE static Int cell_at(const Vec& within, Float side, bool is_volume) {
    // By way of the steps that a deposit's place has, so that both agree.
    constexpr float steps = 1 << max_brick_level;
    const auto along = [&](Float a) {
      return floor((floor(min(a, 0.999F) * steps) + 0.5F) * (side * (1 / steps)));
    };
    return to_int(
        mul_add(mul_add(is_volume ? along(within.z) : 0, side, along(within.y)), side, along(within.x)));
  }
};

RAYTRACE_INLINE BrickEntry find_brick(const PhotonMap& map, const BrickPlace& brick, Mask mask) {
  const auto [index, found] = look_up(map.checks, map.index_mask, brick, mask);
  return {index, any(found) ? gather(map.entries, index) : 0, found};
}

/// The `fine` lanes read texels, and the others whole bricks. `moved_by(reach)` gives the brick at a random
/// point within that many bricks: reading anywhere within a texel's width hides the texels' edges.
template <class MovedBy>
RAYTRACE_INLINE Caustic caustic_in(const PhotonMap& map, const BrickPlace& brick, bool is_volume, Mask mask,
                                   Mask fine, MovedBy moved_by) {
  const BrickEntry entry = find_brick(map, brick, mask);
  if (none(entry.found)) return {0, entry.found};
  fine &= entry.found;
  const Mask covered = any(entry.found & ~fine) ? entry.covers(map, brick.within, is_volume) : no_lanes();
  if (none(fine)) return {entry.mean(), covered};
  const BrickPlace moved = moved_by(1 / entry.side());
  const BrickEntry beside = find_brick(map, moved, fine);
  const Int own = select(fine, entry.texel(brick.within, is_volume), entry.mean());
  const Int other = beside.texel(moved.within, is_volume);
  const auto is_lit = [&](Int texel, Mask lanes) {
    return lanes & (largest(Caustic{texel, lanes}.light(map)) > 0);
  };
  // Nothing spreads from a brick with much finer texels, which holds something sharp, nor across the light's
  // end, which may be the surface's.
  Mask blends = beside.found & (beside.level() < entry.level() + 2);
  if (any(blends)) blends = is_lit(own, blends) & is_lit(other, blends);
  return {select(blends, other, own), fine | covered};
}

/// `normal` is the geometry's, on the lit side.
RAYTRACE_INLINE Caustic surface_caustic(const SceneData& scene, const Vec& point, const Vec& normal,
                                        const Draws& draws, Mask mask, Mask fine) {
  const Float size = power_of_two_below(most_brick_size(scene, point));
  const BrickAxis axis = BrickAxis::nearest(normal);
  const Vec at = in_bricks(axis.turned(point), size);
  return caustic_in(scene.photon_map, axis.brick(at, size, normal), false, mask, fine, [&](Float reach) {
    const Point2 random = draws.pair(Purpose::texel);
    const Vec facing = axis.turned(normal);
    const Vec step{random.x - 0.5F, random.y - 0.5F, 0};
    return axis.brick(mul_add({step.x, step.y, -dot(step, facing) / facing.z}, reach, at), size, normal);
  });
}

RAYTRACE_INLINE Float volume_brick_size(const SceneData& scene, const Vec& point) {
  return power_of_two_below(most_volume_brick_size(scene, point));
}

RAYTRACE_INLINE Caustic volume_caustic(const SceneData& scene, const Vec& point, const Draws& draws,
                                       Mask mask, Mask fine) {
  const Float size = volume_brick_size(scene, point);
  return caustic_in(scene.photon_map, volume_brick_at(point, size), true, mask, fine, [&](Float reach) {
    return volume_brick_at(mul_add(in_cube(draws.pair(Purpose::texel)), reach * size, point), size);
  });
}

}  // namespace raytrace::RAYTRACE_ISA
