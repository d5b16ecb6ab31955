// The kinds of shape that the kernel traces, as rows of floats. kernel/shapes says what each must answer.
#pragma once

#include "bvh.hpp"
#include "table.hpp"

namespace raytrace::kernel {

/// Rays leave a surface by this share of the coordinates involved: 16 rounding errors.
constexpr float surface_margin = 0x1p-19F;

/// The tables that one kind has beside those of `Shapes`, with the same row numbers.
template <template <class> class Row>
struct Extras {};

/// curvature |p|² + normal · p + offset = 0. With a curvature, it is a sphere so large that its centre and
/// radius would not place its surface precisely.
template <class F>
struct PlaneRow {
  Vec3<F> normal;
  F offset, curvature;
};

/// Texture coordinates as linear functions of the point; or, if `du` is zero, those of a globe.
template <class F>
struct PlaneUvRow {
  Vec3<F> du, dv;
  F u, v;
  F step;  ///< of the coordinates, in a solid pattern
};

template <>
struct Extras<PlaneRow> {
  Table<PlaneUvRow> uvs;
};

template <class F>
struct SphereRow {
  Vec3<F> center;
  F radius;
};

/// A value at each corner of a triangle.
template <class F>
struct CornerRow {
  Vec3<F> a, b, c;
};

/// The corners run anticlockwise around `normal`. The plane, normal · p + offset = 0, is rounded on its own,
/// so it stays precise near the origin however far off the corners are.
template <class F>
struct TriangleRow {
  CornerRow<F> corners;
  Vec3<F> normal;
  F offset;
};

template <class F>
struct CornerUvRow {
  Vec3<F> u, v;
};

/// Packed colours. The last holds the alphas of the three corners.
template <class F>
struct CornerColorRow {
  IntOf<F> a, b, c, alphas;
};

template <>
struct Extras<TriangleRow> {
  Table<CornerRow> normals;  ///< zero for a flat-shaded triangle
  Table<CornerUvRow> uvs;
  Table<CornerRow> places;  ///< where the corners lie in a solid pattern
  Table<CornerColorRow> colors;
  Table<CornerUvRow> second_uvs;
};

/// The solid x² + y² <= a + b z + c z² from z = 0 to `height`, which is 1, or 0 for a disk. A point's x, y
/// and z are its dot products with the axes, plus `offset`. As with a triangle, each cap has its own offset.
template <class F>
struct QuadricRow {
  SphereRow<F> bound;
  Vec3<F> x, y, z, offset;
  F top_offset;
  F a, b, c, height;
};

// Flags in `LookRow::object`.
constexpr std::int32_t pane_flag = 1 << 30;      ///< the shape is flat, so its glass is a thin pane
constexpr std::int32_t inverted_flag = 1 << 29;  ///< its normals point into the solid
constexpr std::int32_t object_mask = inverted_flag - 1;

template <class F>
struct LookRow {
  IntOf<F> material, object;
};

constexpr std::int32_t flat_rank = 1 << 30;

/// What decides between faces that coincide; see kernel/surfaces/coincidence.hpp.
template <class F>
struct RankRow {
  F area;          ///< of the whole shape that the row is a piece of
  IntOf<F> order;  ///< of that shape, among those of its kind in the model; with `flat_rank` for a flat shape
};

/// A model's shapes of one kind. Each kind has trees of its own, so that traversal never switches on kinds.
template <template <class> class Row>
struct Shapes {
  Bvh bvh;
  List<OrientedBvh> oriented;  ///< for bundles of slender shapes
  Table<Row> rows;
  Table<LookRow> looks;
  Table<RankRow> ranks;
  /// A slender shape has a row in each of several leaves, and this names the same one for all. Empty if
  /// there is no such shape.
  Table<IntegerRow> originals;
  Extras<Row> extras;
};

/// A shape is known by its kind << kind_shift | its row.
constexpr int kind_shift = 27;
static_assert(max_rows < 1 << kind_shift);

template <template <class> class... Rows>
struct ShapeKinds : Shapes<Rows>... {
  static constexpr int kind_count = sizeof...(Rows);
  static_assert(kind_count <= 1 << (31 - kind_shift));

  /// Calls `visit(shapes, kind)` for each kind.
  template <class Visit>
  [[gnu::always_inline]] void for_each(Visit visit) const {
    int kind = 0;
    (visit(static_cast<const Shapes<Rows>&>(*this), kind++), ...);
  }

  /// Of `make.template operator()<Row>()` for each kind.
  template <class Make>
  static ShapeKinds made_by(const Make& make) {
    return {make.template operator()<Rows>()...};
  }
};

/// The list of kinds. Planes have no bounds, and so no tree.
using AllShapes = ShapeKinds<PlaneRow, SphereRow, TriangleRow, QuadricRow>;

}  // namespace raytrace::kernel
