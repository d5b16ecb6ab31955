// Faces that lie in one place, to within rounding. One rule puts them in layers, whatever the view:
//   1. flat shapes, then opaque solids and meshes, then opaque planes, then the faces of glass solids;
//   2. within each, the smaller shape; and of equal ones, the later statement.
// A ray meets the top layer, and the next only if it passes through. The faces of glass solids are one layer,
// which the latest stands for, so that touching glass leaves no gap.
#pragma once

#include "faces_near.hpp"
#include "solids.hpp"

namespace raytrace::RAYTRACE_ISA {

/// How far apart two faces at this point may be, and still coincide.
RAYTRACE_INLINE Float coincidence_reach(const Contact& contact) {
  return mul_add(largest(abs(contact.point)), 2 * surface_margin, contact.margin);
}

RAYTRACE_INLINE Mask has_flag(const Materials& materials, Int material, MaterialFlag flag, Mask mask) {
  if (materials.flags.size == 0 || none(mask)) return no_lanes();
  return mask & has_bits(fetch(materials.flags, material, mask).value, static_cast<int>(flag));
}

/// A face's place among the layers.
struct Priority {
  enum Tier : std::int32_t { nothing, glass_solid, plane, solid, flat, highest };

  Int tier;
  Float area;
  Int object, copy, order;

  RAYTRACE_INLINE static Priority of(Tier tier) { return {static_cast<int>(tier), 0, 0, 0, 0}; }
  RAYTRACE_INLINE Mask is(Tier wanted) const { return equal(tier, static_cast<int>(wanted)); }

  RAYTRACE_INLINE Mask is_above(const Priority& other) const {
    constexpr float plainly = 1.00002F;  // areas are rounded too
    const auto decide = [](auto own, auto others, Mask otherwise) {
      return (own > others) | (otherwise & ~(others > own));
    };
    const Mask is_later = decide(object, other.object, decide(copy, other.copy, order > other.order));
    const Mask is_smaller = (other.area > area * plainly) | (is_later & ~(area > other.area * plainly));
    return decide(tier, other.tier, is_smaller);
  }

  RAYTRACE_INLINE void take(const Priority& other, Mask mask) {
    *this = {select(mask, other.tier, tier), select(mask, other.area, area),
             select(mask, other.object, object), select(mask, other.copy, copy),
             select(mask, other.order, order)};
  }
};

/// Looks at the faces of one place, for the highest layer that is under a given one.
struct Layers {
  const Materials& materials;
  Priority ceiling = Priority::of(Priority::highest);
  Mask opaque_only = no_lanes();  ///< passes over panes and hidden lamps

  Priority top = Priority::of(Priority::nothing);
  Int shape = -1, copy = -1;   ///< of `top`
  Mask covers = no_lanes();    ///< there are layers under `top`
  Mask reflects = no_lanes();  ///< one of the layers is opaque, and no lamp
  Media entered{}, left{};     ///< the glass solids whose faces are here

  RAYTRACE_INLINE void operator()(const NearFace& face, Mask mask) {
    const int material = first(face.look.material);
    const BaseRow<Float> base = one_row(materials.bases, material);
    const bool is_glass = first(base.transparent) > 0;
    const bool is_flat =
        is_glass ? (first(face.look.object) & pane_flag) != 0 : first(face.rank.order) >= flat_rank;
    const Int object = face.look.object & object_mask;
    const bool bounds_glass = is_glass && !is_flat;
    if (bounds_glass) {
      entered.include(object, mask & face.entering);
      left.include(object, mask & ~face.entering);
    }
    if (!is_glass && first(base.light) == 0) reflects |= mask;
    if ((is_glass && is_flat) || any(has_flag(materials, material, hidden_lamp, mask))) mask &= ~opaque_only;

    const auto tier = bounds_glass    ? Priority::glass_solid
                      : is_flat       ? Priority::flat
                      : face.is_plane ? Priority::plane
                                      : Priority::solid;
    const Priority priority{static_cast<int>(tier), bounds_glass ? 0 : face.rank.area, object, face.copy,
                            face.rank.order};
    mask &= ceiling.is_above(priority);
    const Mask above = mask & priority.is_above(top);
    covers |= (above & ~top.is(Priority::nothing)) | (mask & top.is_above(priority));
    top.take(priority, above);
    shape = select(above, face.shape, shape);
    copy = select(above, face.copy, copy);
    covers &= ~top.is(Priority::glass_solid);
  }
};

/// A path remembers how many layers it has passed, up to this many. Then it skips the other clear ones.
constexpr int max_layers = 63;

/// The layers at a point, but for those that each ray has passed. `normal` faces the ray.
RAYTRACE_OUTLINE Layers layers_at(const SceneData& scene, const Vec& point, const Vec& normal, Float reach,
                                  Int passed, Mask mask) {
  Priority ceiling = Priority::of(Priority::highest);
  for (int layer = 0;; ++layer) {
    Layers layers{scene.materials, ceiling, passed > max_layers - 1};
    FacesNear<Layers>::list(scene.geometry, point, normal, reach, mask, layers);
    const Mask deeper = mask & (passed > layer) & ~layers.opaque_only & layers.covers;
    if (none(deeper)) return layers;
    ceiling.take(layers.top, deeper);
  }
}

}  // namespace raytrace::RAYTRACE_ISA
