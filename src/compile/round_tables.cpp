// Spheres and quadrics.
#include <glm/matrix.hpp>

#include "nudges.hpp"
#include "shape_tables.hpp"

namespace raytrace {
namespace {

class SphereSource {
 public:
  SphereSource(const Parts& parts, const TableContext& context)
      : parts_(parts), materials_(context.scene.materials) {}

  std::size_t size() const { return parts_.spheres.size(); }
  kernel::LookRow<float> look(std::size_t i) const { return look_row(parts_.spheres[i].look); }

  kernel::SphereRow<float> row(std::size_t i) const {
    const Sphere& sphere = parts_.spheres[i];
    const glm::dvec3 center = parts_.space(sphere.center);
    double radius = sphere.radius * parts_.space.scale;
    if (parts_.scene_has_glass && materials_[sphere.look.material].is_glass()) {
      radius += std::min(radius / 100, glass_swelling(glm::length(center) + radius, sphere.look.object));
    }
    return {stored(center), static_cast<float>(radius)};
  }

  Box box(std::size_t i) const {
    const auto [center, radius] = row(i);
    return Box::of(loaded(center) - radius, loaded(center) + radius, i);
  }

 private:
  const Parts& parts_;
  const std::vector<Material>& materials_;
};

class QuadricSource {
 public:
  QuadricSource(const Parts& parts, const TableContext& /*context*/) : shapes_(parts.quadrics) {}

  std::size_t size() const { return shapes_.size(); }
  kernel::LookRow<float> look(std::size_t i) const {
    return look_row(shapes_[i].look, shapes_[i].form == Shape::Form::disk);
  }

  kernel::QuadricRow<float> row(std::size_t i) const {
    const Shape& shape = shapes_[i];
    const Bounds bounds = bounds_around(shape);
    const kernel::SphereRow<float> bound{stored(bounds.center()),
                                         static_cast<float>(glm::length(bounds.half()) * 1.001)};
    if (shape.form == Shape::Form::ball) {
      const Placement pole_to_pole({1, 0, 0}, {0, 1, 0}, {0, 0, 2}, {0, 0, -1});
      return {bound, frame_of(compose(shape.placement, pole_to_pole)), 0, 4, -4, 1};
    }
    const bool is_disk = shape.form == Shape::Form::disk;
    const float slope = is_disk ? 0 : static_cast<float>(shape.top_radius - 1);
    return {bound, frame_of(shape.placement), 1, 2 * slope, slope * slope, is_disk ? 0.0F : 1.0F};
  }

  Box box(std::size_t i) const {
    const Bounds bounds = bounds_around(shapes_[i]);
    return Box::of(bounds.low, bounds.high, i);
  }

 private:
  static Bounds bounds_around(const Shape& shape) {
    const Placement& axes = shape.placement;
    const glm::dvec3 rim2 = axes[0] * axes[0] + axes[1] * axes[1];
    const glm::dvec3 reach = glm::sqrt(shape.form == Shape::Form::ball ? rim2 + axes[2] * axes[2] : rim2);
    Bounds bounds{axes[3] - reach, axes[3] + reach};
    if (shape.form == Shape::Form::cone) {
      bounds.add(
          {axes[3] + axes[2] - reach * shape.top_radius, axes[3] + axes[2] + reach * shape.top_radius});
    }
    return bounds;
  }

  const std::vector<Shape>& shapes_;
};

constexpr auto nothing_more = [](const auto& /*source*/, std::size_t /*shape*/, std::size_t /*row*/) {};

}  // namespace

kernel::FrameRow<float> frame_of(const Placement& placement) {
  const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(placement)));
  return {stored(rows[0]), stored(rows[1]), stored(rows[2]), stored(placement[3])};
}

void compile_spheres(std::span<CompiledModel> models, const TableContext& context) {
  compile_kind<SphereSource>(models, context, &kernel::Model::spheres, context.geometry.spheres,
                             nothing_more);
}

void compile_quadrics(std::span<CompiledModel> models, const TableContext& context) {
  compile_kind<QuadricSource>(models, context, &kernel::Model::quadrics, context.geometry.quadrics,
                              nothing_more);
}

}  // namespace raytrace
