// What one model holds, and what every kind of shape must make of it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compile/tables/cache.hpp"
#include "compile/tables/space.hpp"
#include "kernel/data/lights.hpp"
#include "scene/enclosure.hpp"
#include "scene/extent.hpp"

namespace raytrace {

constexpr int forms_in(Shape::Family family) {
  int count = 0;
  for (int form = 0; form < static_cast<int>(Shape::Form::count); ++form)
    count += Shape::traits_of(static_cast<Shape::Form>(form)).family == family ? 1 : 0;
  return count;
}

struct MeshContents {
  std::shared_ptr<const Mesh> mesh;
  Placement placement;  ///< from the mesh's stored positions
  std::vector<Look> looks;
  Enclosure enclosure;
};

/// A plane, or a sphere so large that it is traced as a curved one.
struct Ground {
  std::optional<Sphere> sphere;
  Plane plane;  ///< for a sphere, only how its texture lies; with `u` zero, as on a globe
  glm::dvec2 texture_scale{1};
};

/// Shapes in scene units, and the space that their tables are to be in.
struct Contents {
  Space space;
  std::span<const Sphere> spheres = {};
  std::span<const Shape> shapes = {};
  std::vector<MeshContents> meshes = {};
  std::span<const Ground> grounds = {};
  bool textured = false;
};

/// A piece of a surface, in the model's space, in one of the forms that light is sampled on.
struct Patch {
  kernel::EmitterForm form;
  Placement placement;
  Look look;
  std::optional<glm::dvec3> center = {};  ///< of the whole shape, with its first patch
  double top_radius = 0;
};

/// Nearly, for one that is curved and stretched.
double area_of(const Patch& patch);
Bounds bounds_of(const Patch& patch);

using LookTest = std::function<bool(const Look&)>;

/// Each kind of shape defines these two in a file of its own.
template <template <class> class Row>
struct ShapeKind {
  /// Adds its shapes to `bounds`, unless they have none.
  static kernel::Shapes<Row> compile(const Contents& contents, const TableStore& store, Bounds& bounds);
  /// Covers those of its shapes that pass the test. A ground is one patch, of the form `unbounded_emitter`.
  static void add_patches(const Contents& contents, const LookTest& wanted, std::vector<Patch>& patches);
};

struct CompiledShapes {
  kernel::AllShapes tables;
  Bounds bounds;  ///< in the model's space
};

/// Throws Error past the limit on shapes of one kind.
CompiledShapes compile_shapes(const Contents& contents, const TableStore& store);

/// The same, from the store's cache if it can be.
CompiledShapes reuse_shapes(const Contents& contents, const TableStore& store);

std::vector<Patch> patches_of(const Contents& contents, const LookTest& wanted);

inline kernel::LookRow<float> look_row(const Look& look, bool is_flat = false, bool is_inverted = false) {
  return {static_cast<std::int32_t>(look.material), static_cast<std::int32_t>(look.object) |
                                                        (is_flat ? kernel::pane_flag : 0) |
                                                        (is_inverted ? kernel::inverted_flag : 0)};
}

}  // namespace raytrace
