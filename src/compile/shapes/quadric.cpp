// Disks, cylinders, cones and stretched spheres.
#include <glm/matrix.hpp>

#include "scene/measure.hpp"
#include "tables.hpp"

namespace raytrace {
namespace {

using Form = Shape::Form;
static_assert(forms_in(Shape::Family::quadrics) == 3, "`Quadric` must know each form");

bool is_quadric(const Shape& shape) { return Shape::traits_of(shape.form).family == Shape::Family::quadrics; }

class Quadric {
 public:
  Quadric(const Shape& shape, const Space& space, std::size_t order)
      : shape_(shape), axes_(space(shape.placement)), order_(static_cast<std::int32_t>(order)) {
    if (shape.form == Form::disk)
      axes_[2] = glm::normalize(glm::cross(axes_[0], axes_[1])) * glm::length(axes_[0]);
  }

  Bounds bounds() const { return tight_bounds({shape_.form, axes_, shape_.top_radius}, Placement(1)); }

  template <class Visit>
  void for_each_patch(const Visit& visit) const {
    const double top = shape_.top_radius;
    const glm::dvec3 center = place(axes_, bounds_of(shape_.form).center());
    visit(Patch{shape_.form == Form::ball ? kernel::ball_emitter : kernel::disk_emitter, axes_, shape_.look,
                center});
    if (shape_.form != Form::cone) return;
    visit(Patch{kernel::cone_emitter, axes_, shape_.look, {}, top});
    visit(Patch{
        kernel::disk_emitter, {axes_[0] * top, axes_[1] * top, axes_[2], axes_[3] + axes_[2]}, shape_.look});
  }

  float area() const {
    double sum = 0;
    for_each_patch([&](const Patch& patch) { sum += area_of(patch); });
    return static_cast<float>(sum);
  }

  /// Along the longest of its three axes.
  Capsule capsule() const {
    const Extent extent = Extent::of(bounds_of(shape_.form), axes_);
    const glm::dvec3 lengths = axis_lengths(Placement(extent.half_axes));
    const int longest = lengths.z >= std::max(lengths.x, lengths.y) ? 2 : lengths.x >= lengths.y ? 0 : 1;
    const glm::dvec3& u = extent.half_axes[(longest + 1) % 3];
    const glm::dvec3& v = extent.half_axes[(longest + 2) % 3];
    // A cone that is wider than long has a cross-section with corners.
    const bool is_round = longest == 2 || shape_.form != Form::cone;
    const double radius = is_round
                              ? std::sqrt(std::max(glm::dot(u, u), glm::dot(v, v)) + std::abs(glm::dot(u, v)))
                              : glm::length(u) + glm::length(v);
    return {extent.center - extent.half_axes[longest], extent.center + extent.half_axes[longest],
            static_cast<float>(radius)};
  }

  kernel::QuadricRow<float> row() const {
    const bool is_ball = shape_.form == Form::ball;
    const Placement pole_to_pole({1, 0, 0}, {0, 1, 0}, {0, 0, 2}, {0, 0, -1});
    const Placement frame = is_ball ? compose(axes_, pole_to_pole) : axes_;
    const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(frame)));
    const glm::dvec3 offset = -frame[3] * rows;
    const Bounds box = bounds();
    const float height = shape_.form == Form::disk ? 0 : 1;
    const float slope = height * static_cast<float>(shape_.top_radius - 1);
    return {.bound = {stored(box.center()), static_cast<float>(glm::length(box.half()) * 1.001)},
            .x = stored(rows[0]),
            .y = stored(rows[1]),
            .z = stored(rows[2]),
            .offset = stored(offset),
            .top_offset = static_cast<float>(offset.z - height),
            .a = is_ball ? 0.0F : 1.0F,
            .b = is_ball ? 4 : 2 * slope,
            .c = is_ball ? -4 : slope * slope,
            .height = height};
  }

  kernel::LookRow<float> look() const { return look_row(shape_.look, shape_.is_flat()); }
  kernel::RankRow<float> rank() const {
    return {area(), order_ | (shape_.is_flat() ? kernel::flat_rank : 0)};
  }

 private:
  const Shape& shape_;
  Placement axes_;
  std::int32_t order_;
};

class Quadrics {
 public:
  explicit Quadrics(const Contents& contents) : space_(contents.space) {
    for (const Shape& shape : contents.shapes) {
      if (is_quadric(shape)) shapes_.push_back(&shape);
    }
  }

  std::size_t size() const { return shapes_.size(); }
  Quadric operator[](std::size_t i) const { return {*shapes_[i], space_, i}; }

 private:
  Space space_;
  std::vector<const Shape*> shapes_;
};

}  // namespace

template <>
kernel::Shapes<kernel::QuadricRow> ShapeKind<kernel::QuadricRow>::compile(const Contents& contents,
                                                                          const TableStore& store,
                                                                          Bounds& bounds) {
  return compile_tables<kernel::QuadricRow>(Quadrics(contents), store, bounds);
}

template <>
void ShapeKind<kernel::QuadricRow>::add_patches(const Contents& contents, const LookTest& wanted,
                                                std::vector<Patch>& patches) {
  for (const Shape& shape : contents.shapes) {
    if (is_quadric(shape) && wanted(shape.look))
      Quadric(shape, contents.space, 0).for_each_patch([&](const Patch& patch) { patches.push_back(patch); });
  }
}

}  // namespace raytrace
