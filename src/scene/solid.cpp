#include "solid.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "measure.hpp"

namespace raytrace {
namespace {

using Kind = SolidStep::Kind;

glm::dvec3 normal_of(const Shape& quad) {
  return glm::normalize(glm::cross(quad.placement[0], quad.placement[1]));
}
glm::dvec3 middle_of(const Shape& quad) { return place(quad.placement, {0.5, 0.5, 0}); }

Bounds bounds_behind(const Shape& quad) {
  Bounds bounds = Bounds::endless();
  const glm::dvec3 normal = normal_of(quad);
  const int axis = nearest_axis(normal);
  if (std::abs(normal[axis]) == 1)
    (normal[axis] > 0 ? bounds.high : bounds.low)[axis] = quad.placement[3][axis];
  return bounds;
}

/// Of a sphere or another shape.
Shape shape_of(const Group& group, const SolidStep& step) {
  if (step.kind == Kind::shape) return group.shapes[step.number];
  Placement placement(group.spheres[step.number].radius);
  placement[3] = group.spheres[step.number].center;
  return {Shape::Form::ball, placement};
}

bool holds(const Shape& shape, const glm::dvec3& point) {
  if (shape.is_flat()) return glm::dot(point - shape.placement[3], normal_of(shape)) < 0;
  const glm::dvec3 own = glm::inverse(glm::dmat3(shape.placement)) * (point - shape.placement[3]);
  if (shape.form == Shape::Form::ball) return glm::length(own) < 1;
  const bool across = shape.form == Shape::Form::box
                          ? std::max(std::abs(own.x - 0.5), std::abs(own.y - 0.5)) < 0.5
                          : std::hypot(own.x, own.y) < glm::mix(1.0, shape.top_radius, own.z);
  return across && own.z > 0 && own.z < 1;
}

/// Whether a point is in the solid at most, and at least. A mesh may fill its bounds or nothing of them.
glm::bvec2 holds(const Group& group, const SolidBounds& bounds, const glm::dvec3& point) {
  const auto leaf = [&](std::size_t i) {
    if (bounds.of(i).within({point, point}).empty()) return glm::bvec2(false);
    return group.solid[i].kind == Kind::mesh ? glm::bvec2(true, false)
                                             : glm::bvec2(holds(shape_of(group, group.solid[i]), point));
  };
  const auto combine = [&](std::size_t i, std::span<glm::bvec2> operands) {
    const Kind kind = group.solid[i].kind;
    glm::bvec2 result = operands[0];
    for (const glm::bvec2 other : operands.subspan(1))
      result = kind == Kind::unite
                   ? result || other
                   : result && (kind == Kind::subtract ? glm::bvec2(!other.y, !other.x) : other);
    return result;
  };
  return fold_solid<glm::bvec2>(group.solid, leaf, combine);
}

/// Evenly spread from 0 to 1, for any number of them (Roberts 2018).
glm::dvec3 scattered(int index) {
  return glm::fract(0.5 + glm::dvec3(0.8191725134, 0.6710436067, 0.5497004779) * static_cast<double>(index));
}

/// Just under the surface, where a thin shell would be.
glm::dvec3 point_under_skin(const Shape& shape, glm::dvec3 at) {
  constexpr double depth = 1 - 1e-5;
  const glm::dvec3 out = at - 0.5 + 1e-9;
  if (shape.form == Shape::Form::ball) return place(shape.placement, glm::normalize(out) * depth);
  if (shape.form != Shape::Form::cone)
    return place(shape.placement, 0.5 + out * (0.5 * depth / glm::abs(out)[nearest_axis(out)]));
  return place(shape.placement,
               {glm::normalize(glm::dvec2(out)) * (depth * glm::mix(1.0, shape.top_radius, at.z)), at.z});
}

}  // namespace

SolidBounds::SolidBounds(const Group& group) {
  std::unordered_map<const Mesh*, Bounds> meshes;
  const auto leaf = [&](std::size_t i) {
    const SolidStep& step = group.solid[i];
    if (step.kind == Kind::mesh) {
      const PlacedMesh& placed = group.meshes[step.number];
      if (!meshes.contains(placed.mesh.get())) meshes[placed.mesh.get()] = bounds_of(*placed.mesh);
      steps_.push_back(Extent::of(meshes[placed.mesh.get()], placement_of(placed)).bounds());
    } else if (const Shape shape = shape_of(group, step); !shape.is_flat()) {
      steps_.push_back(tight_bounds(shape, Placement(1)));
    } else {
      return steps_.emplace_back(bounds_behind(shape));
    }
    features_.add(steps_.back());
    return steps_.back();
  };
  const auto combine = [&](std::size_t i, std::span<Bounds> operands) {
    Bounds bounds = operands[0];
    for (const Bounds& other : operands) {
      if (group.solid[i].kind == Kind::unite) bounds.add(other);
      if (group.solid[i].kind == Kind::intersect) bounds = bounds.within(other);
    }
    return steps_.emplace_back(bounds);
  };
  fold_solid<Bounds>(group.solid, leaf, combine);
  if (!features_.empty()) return;
  for (const Shape& plane : group.shapes) features_.add({middle_of(plane) - 1.0, middle_of(plane) + 1.0});
}

bool SolidBounds::is_endless() const {
  return !steps_.back().empty() && !std::isfinite(glm::length(steps_.back().half()));
}

Bounds SolidBounds::finite() const { return is_endless() ? features_ : steps_.back(); }

void widen_planes(Group& group) {
  constexpr double to_the_horizon = 2000;
  const SolidBounds bounds(group);
  const Bounds finite = bounds.finite();
  const double reach = glm::length(finite.half()) * (bounds.is_endless() ? to_the_horizon : 1.01);
  for (Shape& shape : group.shapes) {
    if (!shape.is_flat()) continue;
    const glm::dvec3 normal = normal_of(shape);
    const glm::dvec3 middle =
        finite.center() - normal * glm::dot(finite.center() - shape.placement[3], normal);
    const glm::dvec3 u = glm::normalize(shape.placement[0]) * reach;
    const glm::dvec3 v = glm::cross(normal, u);
    shape.placement = {2.0 * u, 2.0 * v, normal * reach, middle - u - v};
  }
}

bool seems_empty(const Group& group) {
  const SolidBounds bounds(group);
  const Bounds finite = bounds.finite();
  if (finite.empty() || glm::any(glm::equal(finite.low, finite.high))) return true;
  constexpr std::size_t most_steps = 400;  // so large a solid would take long to search
  if (bounds.is_endless() || group.solid.size() > most_steps) return false;
  for (int i = 0; i < 30'000; ++i) {
    if (holds(group, bounds, glm::mix(finite.low, finite.high, scattered(i))).x) return false;
    const SolidStep& step = group.solid[i % group.solid.size()];
    if (step.kind >= Kind::mesh) continue;
    if (holds(group, bounds, point_under_skin(shape_of(group, step), scattered(i))).x) return false;
  }
  return true;
}

}  // namespace raytrace
