// Finding small, bright lamps by way of glass and mirrors. A matte bounce seldom does, and then brings a
// speck of far too much light. So a matte surface may also send a scout toward a caster: a path that ends at
// the next matte surface. Scout and bounce share what glows on the way by the balance heuristic.
#pragma once

#include "kernel/core/sampler.hpp"
#include "kernel/data/lights.hpp"

namespace raytrace::RAYTRACE_ISA {

using namespace kernel;

/// How scouts leave a packet of points. Within a caster's cone they are `keenness` times as dense as
/// bounces, as far as one scout for each point allows, so few leave a point that is far from every caster.
class Scouting {
 public:
  RAYTRACE_INLINE Scouting(const List<Caster>& casters, const Vec& origin, const Vec& normal, Float keenness)
      : size_(casters.size), normal_(normal) {
    // In a narrower cone, rounding would blur which directions are inside.
    constexpr float least_sine2 = 4e-4F;
    Float total = 0;
    for (int i = 0; i < size_; ++i) {
      const Caster& caster = casters.items[i];
      const Vec offset = splat(caster.center) - origin;
      const Float distance2 = max(dot(offset, offset), tiny);
      const Float nearness2 = 1 / distance2;
      const Float sine2 = clamp(caster.radius * caster.radius * nearness2, least_sine2, 1);
      const Float drop = 0.5F * sine2 * (1 + sine2);  // at least 1 - cosine
      const Float height = dot(offset, normal);
      const Float cosine =
          keep(height > -caster.radius, mix(0.3F, 1, square(height) * nearness2));  // roughly
      cones_[i] = {offset, square(1 - drop) * distance2, drop, cosine * keenness * (1 / pi)};
      total += cones_[i].chance();
    }
    scale_ = max(total, 1);
    total_ = total;
  }

  RAYTRACE_INLINE Mask sends(Point2 random) const { return random.x < total_; }

  RAYTRACE_INLINE Vec direction(Point2 random) const {
    Float left = random.x * scale_;
    Cone picked = cones_[0];
    Float within = left;
    for (int i = 1; i < size_; ++i) {
      left = left - cones_[i - 1].chance();
      const Mask reached = (left >= 0) & (cones_[i].pdf > 0);
      picked = {select(reached, cones_[i].axis, picked.axis), 0, select(reached, cones_[i].drop, picked.drop),
                select(reached, cones_[i].pdf, picked.pdf)};
      within = select(reached, left, within);
    }
    const Point2 place{min(within / max(picked.chance(), tiny), 1), random.y};
    return basis_around(normalize(picked.axis)).combine(cone_direction(place, picked.drop));
  }

  /// Of the light from this direction, the share that a bounce or a scout brings.
  RAYTRACE_INLINE Float share(const Vec& direction) const {
    Float scouts = 0;
    for (int i = 0; i < size_; ++i) {
      const Float along = dot(direction, cones_[i].axis);
      scouts += keep(along * abs(along) > cones_[i].least_along2, cones_[i].pdf);
    }
    const Float bounces = max(dot(direction, normal_) * (1 / pi), tiny) * scale_;
    return bounces / (bounces + scouts);
  }

 private:
  struct Cone {
    Vec axis;            ///< to the centre of the caster
    Float least_along2;  ///< of a direction inside, (direction · axis)²
    Float drop;          ///< 1 - the cosine at its edge
    Float pdf;           ///< by solid angle; divide by `scale_`

    RAYTRACE_INLINE Float chance() const { return pdf * drop * (2 * pi); }
  };

  int size_;
  Vec normal_;
  Cone cones_[max_casters];
  Float total_, scale_;
};

}  // namespace raytrace::RAYTRACE_ISA
