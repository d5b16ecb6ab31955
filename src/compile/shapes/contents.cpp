#include "contents.hpp"

#include <numbers>

namespace raytrace {
namespace {

static_assert(kernel::AllShapes::kind_count == static_cast<int>(Shape::Family::count) + 2,
              "each family of forms needs a kind of shape, as planes and spheres have");

template <class Values>
void add_all(CacheKey& key, const Values& values) {
  key.add(std::size(values));
  key.add_bytes(
      {reinterpret_cast<const char*>(std::data(values)), std::size(values) * sizeof *std::data(values)});
}

void describe(const Contents& contents, CacheKey& key) {
  static_assert(sizeof(Sphere) == 4 * sizeof(double) + sizeof(Look), "padding must not be hashed");
  const auto& [origin, scale] = contents.space;
  key.add(origin.x, origin.y, origin.z, scale, contents.textured, contents.shapes.size());
  add_all(key, contents.spheres);
  for (const auto& [form, placement, top_radius, look] : contents.shapes) {
    const struct {
      Placement placement;
      double top_radius, form;
      Look look;
    } packed{placement, top_radius, static_cast<double>(form), look};
    key.add_bytes({reinterpret_cast<const char*>(&packed), sizeof packed});
  }
  for (const auto& [mesh, placement, looks, enclosure] : contents.meshes) {
    key.add_source(mesh);
    add_all(key, std::span(&placement, 1));
    add_all(key, looks);
    key.add(enclosure.is_sheet, enclosure.inside_out);
  }
}

}  // namespace

double area_of(const Patch& patch) {
  constexpr double pi = std::numbers::pi;
  const double base = glm::length(glm::cross(patch.placement[0], patch.placement[1]));
  const double girth = std::sqrt(base);
  const double length = glm::length(patch.placement[2]);
  const double top = patch.top_radius;
  switch (patch.form) {
    case kernel::triangle_emitter: return base / 2;
    case kernel::quad_emitter: return base;
    case kernel::disk_emitter: return pi * base;
    case kernel::cone_emitter: return pi * girth * (1 + top) * std::hypot(length, girth * (1 - top));
    case kernel::sphere_emitter:
    case kernel::ball_emitter: return 4 * pi / 3 * (base + 2 * girth * length);
    case kernel::point_emitter:
    case kernel::unbounded_emitter: break;
  }
  return 0;
}

Bounds bounds_of(const Patch& patch) {
  const bool is_round = patch.form != kernel::triangle_emitter && patch.form != kernel::quad_emitter;
  const bool is_ball = patch.form == kernel::sphere_emitter || patch.form == kernel::ball_emitter;
  const double low = is_round ? -1 : 0;
  const Bounds unit{{low, low, is_ball ? -1 : 0},
                    {1, 1, is_ball || patch.form == kernel::cone_emitter ? 1 : 0}};
  return Extent::of(unit, patch.placement).bounds();
}

CompiledShapes compile_shapes(const Contents& contents, const TableStore& store) {
  Bounds bounds;
  const auto tables = kernel::AllShapes::made_by(
      [&]<template <class> class Row>() { return ShapeKind<Row>::compile(contents, store, bounds); });
  return {tables, bounds};
}

CompiledShapes reuse_shapes(const Contents& contents, const TableStore& store) {
  return store.reuse([&](CacheKey& key) { describe(contents, key); },
                     [&](const TableStore& own) { return compile_shapes(contents, own); });
}

std::vector<Patch> patches_of(const Contents& contents, const LookTest& wanted) {
  std::vector<Patch> patches;
  kernel::AllShapes{}.for_each(
      [&]<template <class> class Row>(const kernel::Shapes<Row>& /*none*/, int /*kind*/) {
        ShapeKind<Row>::add_patches(contents, wanted, patches);
      });
  return patches;
}

}  // namespace raytrace
