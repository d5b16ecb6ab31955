// Listing every face that lies at a point, in all models.
#pragma once

#include "face.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The same face for all the lanes that have it.
struct NearFace {
  std::int32_t shape, copy;  ///< as in `Hit`
  LookRow<Float> look;
  RankRow<Float> rank;
  bool is_plane;
  Mask entering;  ///< its solid lies behind the point
};

/// Calls `visit(face, lanes)` for the faces that pass within `reach` of each point, and have about its
/// normal. A short ray along the normal finds them, so the view has no say.
template <class Visit>
class FacesNear {
 public:
  RAYTRACE_INLINE static void list(const Geometry& geometry, const Vec& point, const Vec& normal, Float reach,
                                   Mask mask, Visit& visit) {
    const FacesNear world(geometry, visit, {mul_add(normal, reach, point), -normal}, 2 * reach, normal);
    world.search(geometry.world, mask);
  }

 private:
  RAYTRACE_INLINE FacesNear(const Geometry& geometry, Visit& visit, const Ray& ray, Float length,
                            const Vec& normal)
      : geometry_(geometry), visit_(visit), ray_(ray), length_(length), normal_(normal) {}

  [[gnu::noinline]] void search(const Model& model, Mask mask) const {
    model.shapes.for_each([&]<template <class> class Row>(const Shapes<Row>& shapes, int kind) {
      const auto test = [&](int row, Mask lanes) { this->test_shape(model, shapes, kind, row, lanes); };
      for (int row = 0; !is_bounded<Row> && row < shapes.rows.size; ++row) test(row, mask);
      this->walk(shapes.bvh, ray_, mask, test);
      for (int i = 0; i < shapes.oriented.size; ++i)
        this->walk(shapes.oriented.items[i].bvh, turned(ray_, shapes.oriented.items[i]), mask, test);
    });
    walk(model.instances.bvh, ray_, mask, [&](int row, Mask lanes) { enter(model.instances, row, lanes); });
  }

  template <class Test>
  RAYTRACE_INLINE void walk(const Bvh& tree, const Ray& ray, Mask mask, const Test& test) const {
    if (tree.root != no_link) walk(tree.nodes, tree.root, Slabs(ray), mask, test);
  }

  template <class Test>
  [[gnu::noinline]] void walk(const float* nodes, Link link, const Slabs& slabs, Mask mask,
                              const Test& test) const {
    if (link < 0) {
      const Leaf leaf(link);
      for (int row = leaf.first; row < leaf.first + leaf.size; ++row) test(row, mask);
      return;
    }
    for (int child = 0; child < tree_width; ++child) {
      const float* node = nodes + link * node_size + child;
      if (node[low_x * tree_width] > node[high_x * tree_width]) break;
      const Range box = boxes_of(node, [](const float* side) { return Float(*side); });
      const Mask inside = mask & enters(slabs, box.low, box.high, length_);
      if (any(inside)) walk(nodes, first(bits_as_int(Float(node[links * tree_width]))), slabs, inside, test);
    }
  }

  template <template <class> class Row>
  RAYTRACE_INLINE void test_shape(const Model& model, const Shapes<Row>& shapes, int kind, int row,
                                  Mask mask) const {
    const Row<Float> shape = one_row(shapes.rows, row);
    if constexpr (requires { height_above(shape, ray_.origin); }) {
      if (none(mask & (abs(height_above(shape, ray_.origin)) < 2 * length_))) return;
    }
    const Float along = distance(shape, ray_);
    mask &= along < length_;
    if (none(mask)) return;
    const Contact touch = contact(shape, ray_, along);
    const Float cosine = dot(touch.normal, normal_);
    mask &= abs(cosine) > 0.99F;
    if (none(mask)) return;
    const LookRow<Float> own = one_row(shapes.looks, row);
    if (model.solid.nodes != nullptr) mask = trim_at(model, touch, own.material, mask).faces_out;
    if (none(mask)) return;
    const LookRow<Float> look =
        within(look_, model.parts.size > 0 ? one_row(model.parts, first(own.material)) : own);
    const RankRow<Float> rank = one_row(shapes.ranks, row);
    const Mask entering = select(has_bits(look.object, inverted_flag), -cosine, cosine) > 0;
    visit_(NearFace{kind << kind_shift | original_of(shapes, row),
                    copy_,
                    look,
                    {rank.area * area_scale_, rank.order},
                    !is_bounded<Row>,
                    entering},
           mask);
  }

  RAYTRACE_INLINE void enter(const Instances& instances, int row, Mask mask) const {
    const InstanceRow<Float> instance = one_row(instances.rows, row);
    const InstanceAxesRow<Float> back = one_row(instances.axes, row);
    const LocalRay local = into(instance, ray_);
    const Vec gradient = Basis{back.x, back.y, back.z}.project(normal_);
    const Float steepness = length(gradient);
    FacesNear inner(geometry_, visit_, local.ray, length_ * local.stretch, gradient / steepness);
    inner.area_scale_ = area_scale_ * abs(dot(back.x / steepness, cross(back.y, back.z)));
    inner.look_ = within(look_, one_row(instances.looks, row));
    inner.copy_ = (copy_ > 0 ? copy_ : 0) + first(instance.first_copy);
    inner.search(geometry_.models[first(instance.model)], mask);
  }

  const Geometry& geometry_;
  Visit& visit_;
  // All in the space of the model that is searched:
  Ray ray_;
  Float length_;
  Vec normal_;
  Float area_scale_ = 1;  ///< from there to the world, across the normal
  LookRow<Float> look_{-1, 0};
  std::int32_t copy_ = -1;
};

}  // namespace raytrace::RAYTRACE_ISA
