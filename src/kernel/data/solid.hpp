// A solid that is combined from a model's shapes. Their faces count only where they bound it.
#pragma once

#include "table.hpp"

namespace raytrace::kernel {

struct Model;

struct SolidNode {
  enum Kind : std::int32_t { any_of, all_of, half_space, box, cone, ball, mesh };

  Vec3<float> low{}, high{};  ///< around it, before `inverted`
  Kind kind = any_of;
  bool inverted = false;
  std::int32_t first = 0, count = 0;  ///< its children; a leaf has its own number in `first`

  // A leaf's unit shape, or its mesh, lies at the dot products of a point with these, plus the offset.
  Vec3<float> x{}, y{}, z{}, offset{};
  float top_radius = 1;
  const Model* triangles = nullptr;
  bool inside_out = false;  ///< those triangles
};

template <class F>
struct OwnerRow {
  IntOf<F> leaf;
  IntOf<F> is_cutter;  ///< 1 if the solid lies outside that leaf's faces
};

struct Solid {
  const SolidNode* nodes = nullptr;  ///< the root first; null in a model that is no solid
  Table<OwnerRow> owners;            ///< of each of the model's parts
  float tolerance = 0;               ///< faces that are closer are flush
};

}  // namespace raytrace::kernel
