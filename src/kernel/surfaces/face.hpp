// From a hit down through the instances to its shape, and back out with what is known of the face there.
#pragma once

#include "kernel/traversal/intersect.hpp"

namespace raytrace::RAYTRACE_ISA {

RAYTRACE_INLINE LookRow<Float> select(Mask mask, const LookRow<Float>& yes, const LookRow<Float>& no) {
  return {select(mask, yes.material, no.material), select(mask, yes.object, no.object)};
}

/// What a look becomes in an instance with the look `outer`.
RAYTRACE_INLINE LookRow<Float> within(const LookRow<Float>& outer, const LookRow<Float>& inner) {
  const Mask replaced = outer.material > -1;
  return {select(replaced, outer.material, inner.material),
          outer.object + select(replaced, inner.object & ~object_mask, inner.object)};
}

template <template <class> class Row>
RAYTRACE_INLINE LookRow<Float> look_of(const Model& model, const ShapeAt<Row>& shape) {
  const LookRow<Float> look = fetch(shape.shapes.looks, shape.row, shape.lanes);
  return model.parts.size > 0 ? fetch(model.parts, look.material, shape.lanes) : look;
}

/// Each lane's own instance, among those of one model.
struct InstanceAt {
  const Instances& instances;
  Int row;
  Mask lanes;
  InstanceRow<Float> frame;

  /// Those that hold these copies.
  RAYTRACE_INLINE InstanceAt(const Instances& all, Int copy, Mask mask)
      : instances(all), row(all.nested ? row_holding(copy, mask) : copy), lanes(mask), frame(get(all.rows)) {}

  template <template <class> class Row>
  RAYTRACE_INLINE Row<Float> get(const Table<Row>& table) const {
    return fetch(table, row, lanes);
  }
  RAYTRACE_INLINE Vec gradient_out(const Vec& a) const { return Basis{frame.x, frame.y, frame.z}.combine(a); }

 private:
  RAYTRACE_INLINE Int row_holding(Int copy, Mask mask) const {
    Int low = 0;
    for (int size = instances.rows.size; size > 1; size -= size / 2)
      low = select(copy < fetch(instances.rows, low + size / 2, mask).first_copy, low, low + size / 2);
    return low;
  }
};

// A query has a `Result`, `blank()`, `on_shape(model, shape, ray, distance)` in the shape's own space, and
// `out_of(instance, result)`.

template <class Query>
RAYTRACE_INLINE typename Query::Result ask_own_shapes(const Model& model, const Ray& ray, const Hit& hit,
                                                      Mask mask) {
  typename Query::Result result = Query::blank();
  model.shapes.for_each(
      [&]<template <class> class Row>(const Shapes<Row>& shapes, int kind) RAYTRACE_INLINE_LAMBDA {
        const Mask lanes = mask & hit.is(kind);
        if (none(lanes)) return;
        result = select(
            lanes, Query::on_shape(model, ShapeAt<Row>{shapes, hit.row(), lanes}, ray, hit.distance), result);
      });
  return result;
}

template <class Query>
RAYTRACE_OUTLINE typename Query::Result ask_model(const Geometry& geometry, const Model& model,
                                                  const Ray& ray, const Hit& hit, Mask mask) {
  const Mask placed = mask & (hit.copy > -1);
  if (none(placed)) return ask_own_shapes<Query>(model, ray, hit, mask);
  const InstanceAt instance(model.instances, hit.copy, placed);
  const LocalRay local = into(instance.frame, ray);
  const Hit inner{hit.distance * local.stretch, 0, hit.shape, hit.copy - instance.frame.first_copy};
  typename Query::Result inside = Query::blank();
  for_each_value(instance.frame.model, placed, [&](int index, Mask lanes) RAYTRACE_INLINE_LAMBDA {
    const Model& copied = geometry.models[index];
    if (copied.instances.rows.size > 0) {
      inside = select(lanes, ask_model<Query>(geometry, copied, local.ray, inner, lanes), inside);
    } else {
      inside = select(lanes, ask_own_shapes<Query>(copied, local.ray, inner, lanes), inside);
    }
  });
  if (none(mask & ~placed)) return Query::out_of(instance, inside);
  return select(placed, Query::out_of(instance, inside),
                ask_model<Query>(geometry, model, ray, hit, mask & ~placed));
}

/// Answers a query about the masked hits, in the world's space.
template <class Query>
RAYTRACE_INLINE typename Query::Result ask(const Geometry& geometry, const Ray& ray, const Hit& hit,
                                           Mask mask) {
  if (any(mask & (hit.copy > -1))) return ask_model<Query>(geometry, geometry.world, ray, hit, mask);
  return ask_own_shapes<Query>(geometry.world, ray, hit, mask);
}

struct LookQuery {
  using Result = LookRow<Float>;

  RAYTRACE_INLINE static Result blank() { return {0, 0}; }
  template <template <class> class Row>
  RAYTRACE_INLINE static Result on_shape(const Model& model, const ShapeAt<Row>& shape, const Ray& /*ray*/,
                                         Float /*distance*/) {
    return look_of(model, shape);
  }
  RAYTRACE_INLINE static Result out_of(const InstanceAt& instance, const Result& look) {
    return within(instance.get(instance.instances.looks), look);
  }
};

RAYTRACE_INLINE LookRow<Float> look_of(const Geometry& geometry, const Hit& hit, Mask mask) {
  return ask<LookQuery>(geometry, {grey(0), {0, 0, 1}}, hit, mask);
}

struct Face {
  Contact contact;
  Smoothing smoothing;  ///< on the ray's side
  LookRow<Float> look;
};

RAYTRACE_INLINE Face select(Mask mask, const Face& yes, const Face& no) {
  const auto pick = [&](auto part, auto member) { return select(mask, yes.*part.*member, no.*part.*member); };
  return {{pick(&Face::contact, &Contact::point), pick(&Face::contact, &Contact::normal),
           pick(&Face::contact, &Contact::margin), pick(&Face::contact, &Contact::radius)},
          {pick(&Face::smoothing, &Smoothing::normal), pick(&Face::smoothing, &Smoothing::bulge)},
          select(mask, yes.look, no.look)};
}

struct FaceQuery {
  using Result = Face;

  RAYTRACE_INLINE static Face blank() { return {{grey(0), {0, 1, 0}, 0}, {grey(0), grey(0)}, {0, 0}}; }

  template <template <class> class Row>
  RAYTRACE_INLINE static Face on_shape(const Model& model, const ShapeAt<Row>& shape, const Ray& ray,
                                       Float distance) {
    Face face{contact(shape.get(), ray, distance), {grey(0), grey(0)}, look_of(model, shape)};
    if constexpr (Smoothable<Row>) {
      const auto& [point, normal, margin, radius] = face.contact;
      if (shape.shapes.extras.normals.size > 0)
        face.smoothing =
            smoothing_of(shape, {point, normal * copy_sign(1, -dot(normal, ray.direction)), margin});
    }
    return face;
  }

  RAYTRACE_INLINE static Face out_of(const InstanceAt& instance, const Face& face) {
    const InstanceAxesRow<Float> back = instance.get(instance.instances.axes);
    const Basis axes{back.x, back.y, back.z};
    const Vec point = instance.frame.origin + axes.combine(face.contact.point);
    const Vec gradient = instance.gradient_out(face.contact.normal);
    const Float flatness = 1 / max(length(gradient), tiny);
    const Float moving_error = largest(abs(instance.frame.origin) + abs(point)) * (surface_margin / 2);
    return {{point, gradient * flatness, mul_add(face.contact.margin, flatness, moving_error),
             face.contact.radius * instance.frame.scale},
            {instance.gradient_out(face.smoothing.normal) * flatness, axes.combine(face.smoothing.bulge)},
            LookQuery::out_of(instance, face.look)};
  }
};

/// Its `place` is in scene units.
struct UvQuery {
  using Result = Uv;

  RAYTRACE_INLINE static Uv blank() { return {0, 0, grey(0), grey(0), 1, 1, grey(0)}; }

  template <template <class> class Row>
  RAYTRACE_INLINE static Uv on_shape(const Model& model, const ShapeAt<Row>& shape, const Ray& ray,
                                     Float distance) {
    Uv uv = uv_of(shape, contact(shape.get(), ray, distance));
    uv.place = uv.place * model.unit;
    return uv;
  }

  RAYTRACE_INLINE static Uv out_of(const InstanceAt& instance, Uv uv) {
    uv.du = instance.gradient_out(uv.du);
    uv.dv = instance.gradient_out(uv.dv);
    uv.place = uv.place * instance.get(instance.instances.pattern_scales).value;
    return uv;
  }
};

struct PaintQuery {
  using Result = Paint;

  RAYTRACE_INLINE static Paint blank() { return {}; }

  template <template <class> class Row>
  RAYTRACE_INLINE static Paint on_shape(const Model& /*model*/, [[maybe_unused]] const ShapeAt<Row>& shape,
                                        [[maybe_unused]] const Ray& ray, [[maybe_unused]] Float distance) {
    if constexpr (requires { paint_of(shape, ray.origin); }) return paint_of(shape, ray.at(distance));
    return {};
  }

  RAYTRACE_INLINE static Paint out_of(const InstanceAt& /*instance*/, const Paint& paint) { return paint; }
};

}  // namespace raytrace::RAYTRACE_ISA
