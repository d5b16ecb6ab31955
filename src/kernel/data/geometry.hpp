// Models, each in a space of its own, and the instances that place them in one another.
#pragma once

#include "shapes.hpp"
#include "solid.hpp"

namespace raytrace::kernel {

/// How deeply instances nest in the kernel. Each level takes a quarter of a megabyte of a thread's stack.
constexpr int max_instance_levels = 4;

/// Takes a point p into the model's space: the dot products of p - origin with x, y and z.
template <class F>
struct InstanceRow {
  Vec3<F> x, y, z, origin;
  F scale;  ///< of all lengths, from the model outward; zero if it is distorted
  IntOf<F> model;
  /// Copies of shape-holding models are numbered through all levels, and this is the instance's first.
  IntOf<F> first_copy;
};

/// The way back out of the model's space.
template <class F>
struct InstanceAxesRow {
  Vec3<F> x, y, z;
};

struct Instances {
  Bvh bvh;  ///< each leaf is one row
  Table<InstanceRow> rows;
  Table<InstanceAxesRow> axes;
  /// A material replaces all in the model, and makes the copy one object. With a negative one, the object is
  /// added to the model's own.
  Table<LookRow> looks;
  Table<VectorRow> pattern_scales;  ///< of solid patterns; only in a scene with textures
  bool nested = false;              ///< some of the models have instances too
};

/// Only the world has both shapes and instances.
struct Model {
  AllShapes shapes;
  /// If not empty, a shape's material is a row here. So a mesh's tables serve whatever it is made of.
  Table<LookRow> parts;
  float unit = 1;  ///< one unit of its space, in scene units
  Instances instances;
  Solid solid = {};
};

struct Geometry {
  Model world;  ///< centred and scaled for the camera
  const Model* models = nullptr;
  Table<IntegerRow> statements;  ///< the scene's own number for each object, if they differ
  bool has_smooth_shapes = false;
  bool has_painted_shapes = false;  ///< with vertex colours or second UVs
};

}  // namespace raytrace::kernel
