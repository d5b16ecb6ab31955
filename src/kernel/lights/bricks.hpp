// Which brick of the photon map a point belongs to.
#pragma once

#include "kernel/core/rows.hpp"
#include "kernel/core/sampler.hpp"
#include "kernel/data/scene.hpp"

namespace raytrace::RAYTRACE_ISA {

struct BrickPlace {
  Int hash, check;
  Vec within;  ///< from 0 to 1; on a surface, z is the depth into the brick's layer
  Float size;
};

struct Probed {
  Int index;
  Mask found;
};

/// Searches a hash table by linear probing.
RAYTRACE_INLINE Probed look_up(const std::int32_t* checks, int index_mask, const BrickPlace& place,
                               Mask mask) {
  Int index = place.hash & index_mask;
  Mask found = no_lanes();
  while (any(mask)) {
    const Int check = gather(checks, index);
    found |= mask & equal(check, place.check);
    mask &= ~(found | equal(check, 0));
    index = select(mask, (index + 1) & index_mask, index);
  }
  return {index, found};
}

RAYTRACE_INLINE Float power_of_two_below(Float a) { return bits_as_float(bits_as_int(a) & 0x7F800000); }

RAYTRACE_INLINE Float most_brick_size(const SceneData& scene, const Vec& point) {
  const PhotonMap& map = scene.photon_map;
  const Float distance2 = dot(point, point);
  const Float depth = max(dot(point, splat(scene.camera.forward)), 0);
  const Float outside =
      safe_sqrt(distance2 - square(depth)) - mul_add(depth, map.view_slope, map.view_radius);
  return mul_add(max(outside, 0), map.outside_growth, mul_add(sqrt(distance2), map.growth, map.size));
}

/// Bricks in fog are wider, since there are so many more of them. Nor do they shrink to nothing at the
/// camera, where no photon would find them.
RAYTRACE_INLINE Float most_volume_brick_size(const SceneData& scene, const Vec& point) {
  return mul_add(most_brick_size(scene, point), 1.5F, scene.photon_map.growth);
}

/// `at` is in bricks, and `kind` tells apart those that overlap.
RAYTRACE_INLINE BrickPlace brick_at(const Vec& at, Float size, Int kind, int flags) {
  const Vec cell{floor(at.x), floor(at.y), floor(at.z)};
  const Int x = to_int(cell.x);
  const Int y = to_int(cell.y);
  const Int z = to_int(cell.z);
  const Int rest = (bits_as_int(size) >> 20) + kind;
  const Int index = hash(x * 0x8DA6B343 + y * 0xD8163841 + z * 0xCB1AB31F + rest * 0x165667B1);
  const Int check = (x * 0x2C1B3C6D + y * 0x297A2D39 + z * 0x7FEB352D + rest * 0x846CA68B) << 2;
  return {index, check | (any_brick | flags), at - cell, size};
}

/// The shift keeps round numbers, where floors and walls tend to be, off the bricks' borders.
RAYTRACE_INLINE Vec in_bricks(const Vec& point, Float size) { return mul_add(point, 1 / size, grey(0.37F)); }

RAYTRACE_INLINE BrickPlace volume_brick_at(const Vec& point, Float size) {
  return brick_at(in_bricks(point, size), size, 7, volume_brick);
}

/// A surface's bricks are squares, as seen along the axis that it faces most.
struct BrickAxis {
  Mask is_x, is_y;

  RAYTRACE_INLINE static BrickAxis nearest(const Vec& normal) {
    const Vec size = abs(normal);
    const Mask is_x = size.x > max(size.y, size.z);
    return {is_x, ~is_x & (size.y > size.z)};
  }

  /// With the axis as z.
  RAYTRACE_INLINE Vec turned(const Vec& a) const {
    return select(is_x, {a.y, a.z, a.x}, select(is_y, {a.z, a.x, a.y}, a));
  }

  /// `at` is turned, and in bricks.
  RAYTRACE_INLINE BrickPlace brick(const Vec& at, Float size, const Vec& normal) const {
    return brick_at(at, size, keep(is_x, Int(2)) | keep(is_y, Int(4)) | keep(turned(normal).z < 0, Int(1)),
                    0);
  }
};

RAYTRACE_INLINE BrickPlace surface_brick_at(const Vec& point, const Vec& normal, Float size) {
  const BrickAxis axis = BrickAxis::nearest(normal);
  return axis.brick(in_bricks(axis.turned(point), size), size, normal);
}

/// Calls `visit(size, lanes)` for each size of brick that may be read around a point: where the size steps, a
/// brick that straddles the step must get all its photons.
template <class Visit>
RAYTRACE_INLINE void for_each_brick_size(Float most, float slack, Mask mask, Visit visit) {
  const Float small = power_of_two_below(most / slack);
  const Float large = power_of_two_below(most * slack);
  visit(small, mask);
  if (any(mask & (large > small))) visit(large, mask & (large > small));
}

/// Likewise for each axis and layer. `visit(brick, the area that it covers on the surface, lanes)`.
template <class Visit>
RAYTRACE_INLINE void for_each_surface_brick(const SceneData& scene, const Vec& point, const Vec& normal,
                                            Mask mask, Visit visit) {
  constexpr float curving = 0.25F;  // what a normal's part may change across a brick
  for (int turn = 0; turn < 3; ++turn) {
    const BrickAxis axis{turn == 0 ? all_lanes() : no_lanes(), turn == 1 ? all_lanes() : no_lanes()};
    const Vec facing = axis.turned(normal);
    const Mask faces = mask & (abs(facing.z) > largest(abs(normal)) - curving);
    if (none(faces)) continue;
    const Vec slope = facing / facing.z;
    for_each_brick_size(most_brick_size(scene, point), 1.1F, faces, [&](Float size, Mask sized) {
      Vec at = in_bricks(axis.turned(point), size);
      const Float middle = at.z + slope.x * (fraction(at.x) - 0.5F) + slope.y * (fraction(at.y) - 0.5F);
      const Float rise = mul_add(abs(slope.x) + abs(slope.y), 0.55F, 0.05F);
      at.z = floor(middle - rise);
      for (int layer = 0; layer < 4 && any(sized); ++layer) {
        visit(axis.brick(at, size, normal), square(size) / abs(facing.z), sized);
        at.z += 1;
        sized &= at.z <= middle + rise;
      }
    });
  }
}

/// Adds the masked lanes' rows.
RAYTRACE_OUTLINE void deposit(Deposits& deposits, const BrickPlace& brick, Int slot, const Vec& light,
                              const Vec& heading, Mask mask) {
  deposits.overflowed |= static_cast<std::size_t>(deposits.size) + lane_count > deposits.stride;
  if (deposits.overflowed) return;
  const auto step = [](Float within) {
    return min(to_int(within * (1 << max_brick_level)), (1 << max_brick_level) - 1);
  };
  const Int place = step(brick.within.x) | step(brick.within.y) << max_brick_level |
                    step(brick.within.z) << 2 * max_brick_level;
  const Float columns[] = {bits_as_float(brick.hash),
                           bits_as_float(brick.check),
                           bits_as_float(place),
                           bits_as_float(slot),
                           light.x,
                           light.y,
                           light.z,
                           heading.x,
                           heading.y,
                           heading.z};
  static_assert(sizeof columns == sizeof(DepositRow<Float>));
  const Int from = compress(lane_index(), mask);
  float* cell = deposits.cells + deposits.size;
  for (const Float column : columns) {
    store(permute(column, from), cell);
    cell += deposits.stride;
  }
  deposits.size += count(mask);
}

}  // namespace raytrace::RAYTRACE_ISA
