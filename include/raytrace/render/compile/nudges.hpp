// Surfaces that coincide would win by chance of rounding, so some move by a few rounding errors: glass swells
// into what it touches, and flat shapes that may be laid on something come forward.
#pragma once

#include <array>
#include <map>
#include <set>

#include "raytrace/render/compile/view.hpp"
#include "raytrace/scene/extent.hpp"

namespace raytrace {

/// How far a glass solid swells, if its coordinates in the kernel's space reach this far.
double glass_swelling(double reach, std::uint32_t object);

/// The placement, in the kernel's space, of a glass solid within `bounds`.
Placement swollen(const Placement& placement, const Bounds& bounds, std::uint32_t object);

/// Moves the shapes of one group into the kernel's space.
class Nudger {
 public:
  Nudger(const Group& group, const Space& space);

  Placement placement_of(const Shape& shape, const Material& material) const;

 private:
  /// A plane's point nearest the origin, rounded so that equal planes compare equal.
  using Foot = std::array<double, 3>;

  static Foot foot_of(const glm::dvec3& point, const glm::dvec3& u, const glm::dvec3& v);
  bool lies_on_another(const Shape& shape, const Placement& placement) const;

  Space space_;
  std::set<Foot> box_faces_;
  std::map<Foot, const Shape*> largest_quads_;
};

}  // namespace raytrace
