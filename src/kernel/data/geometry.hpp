// Shapes as the kernel reads them: floats, in a space that is centred and scaled for the camera.
#pragma once

#include "table.hpp"

namespace raytrace::kernel {

/// Rays leave a surface by this share of the coordinates involved: 16 rounding errors.
constexpr float surface_margin = 0x1p-19F;

/// A child of a BVH node: a node's index, or if negative a leaf, which is a run of rows.
using Link = std::int32_t;
constexpr Link no_link = INT32_MIN;
constexpr int leaf_size_bits = 4;
constexpr std::int32_t max_rows = (1 << (31 - leaf_size_bits)) - 2;
constexpr int max_tree_depth = 24;

/// A node has `Kernel::tree_width` children, and is these arrays of that length, one after another.
/// An unused child has an inverted box.
enum NodeArray {
  low_x,
  high_x,
  low_y,
  high_y,
  low_z,
  high_z,
  links,
  /// Four bits for each octant of directions (bit 0: toward -x, and so on) name the children, far to near.
  far_to_near,
  node_array_count
};

template <class F>
struct SphereRow {
  Vec3<F> center;
  F radius;
};

/// In a solid, anticlockwise seen from outside. Also serves for values at the three corners.
template <class F>
struct TriangleRow {
  Vec3<F> a, b, c;
};

template <class F>
struct CornerUvRow {
  Vec3<F> u, v;
};

/// Takes a point p to the dot products of p - origin with x, y and z.
template <class F>
struct FrameRow {
  Vec3<F> x, y, z, origin;
};

/// In its frame, the solid x² + y² <= a + b z + c z² from z = 0 to `height`, which is 1, or 0 for a disk.
template <class F>
struct QuadricRow {
  SphereRow<F> bound;
  FrameRow<F> frame;
  F a, b, c, height;
};

/// curvature |p|² + normal · p + offset = 0. With a curvature, it is a sphere so large that its centre and
/// radius would not place its surface precisely.
template <class F>
struct PlaneRow {
  Vec3<F> normal;
  F offset, curvature;
};

/// Texture coordinates on a plane, as linear functions of the point.
template <class F>
struct PlaneChartRow {
  Vec3<F> du, dv;
  F u, v;
};

/// Added to `LookRow::object` of a flat shape, whose glass is a thin pane.
constexpr std::int32_t pane_flag = 1 << 30;

template <class F>
struct LookRow {
  IntOf<F> material, object;
};

struct Root {
  Link link = no_link;
  Vec3<float> low{}, high{};
};

/// One BVH for each kind of shape, so that traversal never switches on kinds.
struct Model {
  Root spheres, triangles, quadrics;
};

template <class F>
struct InstanceRow {
  FrameRow<F> frame;
  Vec3<F> x, y, z;  ///< the model's axes in the world
  IntOf<F> model;
};

template <template <class> class Row>
struct Shapes {
  const float* nodes = nullptr;
  Table<Row> rows;
  Table<LookRow> looks;
};

struct Geometry {
  Model world;
  Shapes<PlaneRow> planes;  ///< without a BVH
  Shapes<SphereRow> spheres;
  Shapes<TriangleRow> triangles;
  Shapes<QuadricRow> quadrics;

  Root instance_root;
  Shapes<InstanceRow> instances;    ///< a negative material leaves the model's looks as they are
  Table<IntegerRow> object_shifts;  ///< which then get objects of their own, by adding this
  const Model* models = nullptr;
  Table<IntegerRow> statements;  ///< the scene's own number for each object, if they differ

  Table<TriangleRow> corner_normals;  ///< zero for a flat-shaded triangle
  Table<CornerUvRow> corner_uvs;
  Table<TriangleRow> corner_places;  ///< where the corners lie in a solid pattern
  Table<PlaneChartRow> plane_charts;

  float unit = 1;  ///< one unit of this space, in scene units
};

}  // namespace raytrace::kernel
