#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x3.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "raytrace/base/big_vector.hpp"
#include "raytrace/scene/mesh.hpp"

namespace raytrace {

/// An affine map that can be inverted: the images of the three axes, then of the origin.
using Placement = glm::dmat4x3;

struct Look {
  std::uint32_t material;  ///< index into Scene::materials
  /// From 1, in the order of the statements. Each shape, particle, part of a mesh and instance has its own.
  /// Where glass overlaps, the higher one wins.
  std::uint32_t object;
};

struct Sphere {
  glm::dvec3 center;
  double radius;
  Look look;
};

struct Plane {
  glm::dvec3 point{0};
  glm::dvec3 normal{0, 1, 0};  ///< unit length
  glm::dvec3 u{1, 0, 0};       ///< one step of a texture along the plane
  glm::dvec3 v{0, 0, -1};
  Look look{};
};

/// A unit shape and its placement. A flat shape's third axis is its normal, of any length.
struct Shape {
  enum class Form : std::uint8_t {
    triangle,  ///< (0, 0, 0), (1, 0, 0), (0, 1, 0)
    quad,      ///< from (0, 0, 0) to (1, 1, 0)
    disk,      ///< radius 1 around the origin, in z = 0
    box,       ///< from (0, 0, 0) to (1, 1, 1)
    cone,      ///< capped; radius 1 at z = 0 and `top_radius` at z = 1
    ball,      ///< radius 1 around the origin, poles on z: a sphere that is stretched, or turned and textured
    count
  };

  /// The kind of shape that the renderer traces a form as.
  enum class Family : std::uint8_t { triangles, quadrics, count };

  struct Traits {
    std::string_view name, plural;
    Family family;
    bool is_flat;
    std::array<double, 3> low, high;  ///< of the unit shape
  };

  static constexpr Traits traits_of(Form form) {
    switch (form) {
      case Form::triangle: return {"triangle", "triangles", Family::triangles, true, {0, 0, 0}, {1, 1, 0}};
      case Form::quad: return {"quad", "quads", Family::triangles, true, {0, 0, 0}, {1, 1, 0}};
      case Form::disk: return {"disk", "disks", Family::quadrics, true, {-1, -1, 0}, {1, 1, 0}};
      case Form::box: return {"box", "boxes", Family::triangles, false, {0, 0, 0}, {1, 1, 1}};
      case Form::cone: return {"cone", "cones", Family::quadrics, false, {-1, -1, 0}, {1, 1, 1}};
      case Form::ball: return {"sphere", "spheres", Family::quadrics, false, {-1, -1, -1}, {1, 1, 1}};
      case Form::count: break;
    }
    __builtin_unreachable();
  }

  Form form = Form::box;
  Placement placement{1};
  double top_radius = 1;  ///< from 0 to 1; 1 makes a cylinder
  Look look{};

  bool is_flat() const { return traits_of(form).is_flat; }
};

struct PlacedMesh {
  std::shared_ptr<const Mesh> mesh;
  Placement placement{1};
  std::vector<Look> looks;    ///< one for each of the mesh's parts
  bool faces_camera = false;  ///< in the world only: `apply_defaults` turns its z axis toward the viewer
};

struct Instance {
  std::uint32_t group = 0;  ///< index into Scene::groups; within a group, of an earlier one
  Placement placement{1};
  std::uint32_t object = 0;
  std::optional<std::uint32_t> material;  ///< replaces every material in the group
};

/// One step in combining a group's shapes. The steps work on a stack, and leave one solid there.
struct SolidStep {
  enum class Kind : std::uint8_t { sphere, shape, mesh, unite, intersect, subtract };

  Kind kind;
  /// Which of the group's spheres, shapes or meshes it pushes, or how many solids it takes off and combines.
  /// `subtract` takes the later ones from the first.
  std::uint32_t number;

  bool is_leaf() const { return kind < Kind::unite; }
};

/// Bounded shapes in one space.
struct Group {
  BigVector<Sphere> spheres;
  std::vector<Shape> shapes;
  std::vector<PlacedMesh> meshes;
  std::vector<Instance> instances;
  /// If not empty, only the faces of this solid are drawn. The group is then not the world and has no
  /// instances. Its meshes are closed, and a quad is the only flat shape: it stands for all that lies behind
  /// it.
  std::vector<SolidStep> solid;
};

/// Calls `visit(look)` for each of a group's own shapes and parts of meshes.
template <class AnyGroup, class Visit>
void for_each_look(AnyGroup& group, const Visit& visit) {
  for (auto& sphere : group.spheres) visit(sphere.look);
  for (auto& shape : group.shapes) visit(shape.look);
  for (auto& placed : group.meshes) {
    for (auto& look : placed.looks) visit(look);
  }
}

}  // namespace raytrace
