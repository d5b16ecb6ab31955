#include "raytrace/render/compile/nudges.hpp"

#include <algorithm>

namespace raytrace {
namespace {

double reach_of(const Bounds& bounds, const Placement& placement) {
  const Bounds placed = Extent::of(bounds, placement).bounds();
  return glm::length(placed.center()) + glm::length(placed.half());
}

glm::dvec3 area_vector(const Placement& flat) { return glm::cross(flat[0], flat[1]); }

/// Whether a point of the quad's plane is within it.
bool covers(const Placement& quad, const glm::dvec3& point) {
  const glm::dvec3 across = area_vector(quad) / glm::dot(area_vector(quad), area_vector(quad));
  const double u = glm::dot(glm::cross(point - quad[3], quad[1]), across);
  const double v = glm::dot(glm::cross(quad[0], point - quad[3]), across);
  return std::min(u, v) > 0 && std::max(u, v) < 1;
}

}  // namespace

double glass_swelling(double reach, std::uint32_t object) {
  // Neighbours swell by different amounts, in case they share an outer face too.
  return reach * 4 * kernel::surface_margin * (2 + object % 4);
}

Placement swollen(const Placement& placement, const Bounds& bounds, std::uint32_t object) {
  const Bounds placed = Extent::of(bounds, placement).bounds();
  const glm::dvec3 furthest = glm::abs(placed.center()) + placed.half();
  Placement stretch(1);
  for (int axis = 0; axis < 3; ++axis) {
    // Only coordinates across a face blur it, so a wide, level sea rises no more than a glass of water.
    const double across = glm::dot(glm::abs(glm::normalize(placement[axis])), furthest);
    const double swelling = glass_swelling(std::max(across, std::min(glm::length(furthest), 1.0)), object);
    const double half = bounds.half()[axis] * glm::length(placement[axis]);
    const double growth = swelling / std::max(half, 100 * swelling);
    stretch[axis][axis] += growth;
    stretch[3][axis] = -growth * bounds.center()[axis];
  }
  return compose(placement, stretch);
}

Nudger::Nudger(const Group& group, const Space& space) : space_(space) {
  for (const Shape& shape : group.shapes) {
    if (shape.form != Shape::Form::quad) continue;
    const Placement quad = space(shape.placement);
    const Shape*& largest =
        largest_quads_.try_emplace(foot_of(quad[3], quad[0], quad[1]), &shape).first->second;
    if (glm::length(area_vector(shape.placement)) > glm::length(area_vector(largest->placement)))
      largest = &shape;
  }
  if (largest_quads_.empty()) return;
  for (const Shape& shape : group.shapes) {
    if (shape.form != Shape::Form::box) continue;
    const Placement box = space(shape.placement);
    for (int axis = 0; axis < 3; ++axis) {
      for (const glm::dvec3& corner : {box[3], box[3] + box[axis]})
        box_faces_.insert(foot_of(corner, box[(axis + 1) % 3], box[(axis + 2) % 3]));
    }
  }
}

Nudger::Foot Nudger::foot_of(const glm::dvec3& point, const glm::dvec3& u, const glm::dvec3& v) {
  const glm::dvec3 normal = glm::normalize(glm::cross(u, v));
  const glm::dvec3 foot = glm::round(normal * glm::dot(point, normal) * 1e6);
  return {foot.x, foot.y, foot.z};
}

bool Nudger::lies_on_another(const Shape& shape, const Placement& placement) const {
  const Foot foot = foot_of(placement[3], placement[0], placement[1]);
  if (box_faces_.contains(foot)) return true;
  const auto largest = largest_quads_.find(foot);
  return largest != largest_quads_.end() && largest->second != &shape &&
         covers(largest->second->placement, place(shape.placement, {0.4, 0.4, 0}));
}

Placement Nudger::placement_of(const Shape& shape, const Material& material) const {
  Placement placement = space_(shape.placement);
  const Bounds bounds = bounds_of(shape.form);
  if (bounds.half().z > 0)
    return material.is_glass() ? swollen(placement, bounds, shape.look.object) : placement;

  const glm::dvec3 normal = glm::normalize(area_vector(placement));
  placement[2] = normal * glm::length(placement[0]);
  // Other quads and triangles may be walls, whose joints must stay shut.
  if (material.is_lamp() || material.is_glass() || shape.form == Shape::Form::disk ||
      lies_on_another(shape, placement)) {
    const double height = glm::dot(placement[3], normal);
    const double step =
        std::min(reach_of(bounds, placement), 8 * std::abs(height)) * 4 * kernel::surface_margin;
    placement[3] -= normal * std::copysign(step, height);
  }
  return placement;
}

}  // namespace raytrace
