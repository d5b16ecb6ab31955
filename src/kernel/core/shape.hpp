// What every kind of shape is asked, and what it answers. Rows and rays are both lanes, so the same functions
// serve many rays against one shape, and one ray against many shapes.
#pragma once

#include <concepts>

#include "kernel/data/shapes.hpp"
#include "ray.hpp"
#include "rows.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A point on a surface.
struct Contact {
  Vec point;
  Vec normal;        ///< unit length, out of the solid
  Float margin;      ///< a ray that starts this far off along the normal is clear of rounding errors
  Float radius = 0;  ///< of a sphere; zero for any other shape
};

/// How a faceted shape stands in for a curved one. Both are zero where it does not.
struct Smoothing {
  Vec normal;  ///< on the side of the contact's, and nearly unit length
  Vec bulge;   ///< from the point to the curved surface
};

/// Texture coordinates at a contact.
struct Uv {
  Float u, v;
  Vec du, dv;              ///< their gradients
  Float cells_u, cells_v;  ///< a checker's squares in one unit of each
  Vec place;               ///< in a solid pattern, in the model's units
};

/// What a mesh's vertices carry beside their UVs.
struct Paint {
  Vec color = grey(1);
  Float alpha = 1;
  Float second_u = 0, second_v = 0;
};

RAYTRACE_INLINE Paint select(Mask mask, const Paint& yes, const Paint& no) {
  return {select(mask, yes.color, no.color), select(mask, yes.alpha, no.alpha),
          select(mask, yes.second_u, no.second_u), select(mask, yes.second_v, no.second_v)};
}

RAYTRACE_INLINE Vec unpacked_color(Int packed) {
  constexpr int top = (1 << packed_bits) - 1;
  const auto part = [&](int place) {
    return square(to_float((packed >> place * packed_bits) & top) * (1.0F / top));
  };
  return {part(0), part(1), part(2)};
}

constexpr float cells_across = 8;

/// Each lane's own shape, of one kind.
template <template <class> class Row>
struct ShapeAt {
  const Shapes<Row>& shapes;
  Int row;
  Mask lanes;

  RAYTRACE_INLINE Row<Float> get() const { return fetch(shapes.rows, row, lanes); }
  template <template <class> class Other>
  RAYTRACE_INLINE Other<Float> get(Table<Other> Extras<Row>::*table) const {
    return fetch(shapes.extras.*table, row, lanes);
  }
};

template <template <class> class Row>
concept Traceable = requires(Row<Float> row, ShapeAt<Row> shape, Ray ray, Float t, Contact touch) {
  /// How far along the ray it lies, or infinity.
  { distance(row, ray) } -> std::same_as<Float>;
  { contact(row, ray, t) } -> std::same_as<Contact>;
  { uv_of(shape, touch) } -> std::same_as<Uv>;
};

/// A kind with bounds also has cheap tests, which are true wherever `distance` is finite.
template <template <class> class Row>
concept Cullable = requires(Row<Float> row, Ray ray, Beam beam, Float limit) {
  { may_hit(row, ray, Find::any) } -> std::same_as<Mask>;
  { may_hit(row, beam, limit) } -> std::same_as<Mask>;
};

/// A kind that has shading normals, in `Extras::normals`.
template <template <class> class Row>
concept Smoothable = requires(ShapeAt<Row> shape, Contact touch) {
  { smoothing_of(shape, touch) } -> std::same_as<Smoothing>;
};

/// Longitude and latitude of the unit vector `out`, with the poles on y and the map's middle toward +z.
RAYTRACE_INLINE Uv globe_uv(const Vec& out, Float radius) {
  const Float girth = max(sqrt(square(out.x) + square(out.z)), 1e-6F);
  const Vec east = Vec{out.z, 0, -out.x} / girth;
  return {turns_of(-out.z, -out.x),
          2 * turns_of(-out.y, girth),
          east / (2 * pi * girth * radius),
          cross(out, east) / (pi * radius),
          2 * cells_across,
          cells_across,
          out * radius};
}

RAYTRACE_INLINE Uv select(Mask mask, const Uv& yes, const Uv& no) {
  return {select(mask, yes.u, no.u),
          select(mask, yes.v, no.v),
          select(mask, yes.du, no.du),
          select(mask, yes.dv, no.dv),
          select(mask, yes.cells_u, no.cells_u),
          select(mask, yes.cells_v, no.cells_v),
          select(mask, yes.place, no.place)};
}

/// The margin of a flat face, where only coordinates along the normal cause error: a level floor stays
/// precise to the horizon. `offset` is the face's distance from the origin.
RAYTRACE_INLINE Float flat_margin(const Vec& normal, Float offset, const Vec& point, Float distance) {
  return mul_add(distance, 1e-5F, dot(abs(normal), abs(point)) + abs(offset)) * surface_margin;
}

}  // namespace raytrace::RAYTRACE_ISA
