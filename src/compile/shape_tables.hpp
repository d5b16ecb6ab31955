// One BVH for each model and kind of shape, and tables with the shapes in the order of the leaves.
#pragma once

#include <fmt/core.h>

#include <span>

#include "bvh.hpp"
#include "parts.hpp"
#include "raytrace/base/error.hpp"
#include "storage.hpp"

namespace raytrace {

struct CompiledModel {
  Parts parts;
  kernel::Model roots = {};
  Box bounds = Box::empty();
};

struct TableContext {
  const Scene& scene;
  int tree_width;
  Storage& storage;
  kernel::Geometry& geometry;
};

void compile_spheres(std::span<CompiledModel> models, const TableContext& context);
void compile_quadrics(std::span<CompiledModel> models, const TableContext& context);
void compile_triangles(std::span<CompiledModel> models, const TableContext& context);

/// The frame that undoes a placement.
kernel::FrameRow<float> frame_of(const Placement& placement);

inline kernel::LookRow<float> look_row(const Look& look, bool is_flat = false) {
  return {static_cast<std::int32_t>(look.material),
          static_cast<std::int32_t>(look.object) | (is_flat ? kernel::pane_flag : 0)};
}

/// Builds the trees for one kind of shape, then fills its tables. `Source(parts, context)` has `size()`,
/// `box(i)`, `row(i)` and `look(i)`. `fill_more(source, i, row)` may fill further tables.
template <class Source, template <class> class Row, class FillMore>
void compile_kind(std::span<CompiledModel> models, const TableContext& context,
                  kernel::Root kernel::Model::*root, kernel::Shapes<Row>& shapes, const FillMore& fill_more) {
  std::vector<Source> sources;
  std::vector<BigVector<std::uint32_t>> orders;
  BigVector<float> nodes;
  std::size_t total = 0;
  for (CompiledModel& model : models) {
    const Source& source = sources.emplace_back(model.parts, context);
    if (total + source.size() > kernel::max_rows) {
      throw Error(fmt::format("the scene has more than {} shapes of one kind; instances can share them",
                              kernel::max_rows));
    }
    BigVector<Box> boxes = room_for<Box>(source.size());
    in_parallel(boxes.size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) boxes[i] = source.box(i);
    });
    Tree tree = build_tree(std::move(boxes), context.tree_width, context.tree_width);
    model.roots.*root = pack_tree(tree, context.tree_width, total, nodes);
    model.bounds.add(tree.bounds);
    orders.push_back(std::move(tree.order));
    total += source.size();
  }
  shapes.nodes = context.storage.keep(std::move(nodes));

  const auto rows = context.storage.allocate(shapes.rows, total);
  const auto looks = context.storage.allocate(shapes.looks, total);
  for (std::size_t model = 0, start = 0; model < models.size(); start += orders[model++].size()) {
    in_parallel(orders[model].size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        rows.set(start + i, sources[model].row(orders[model][i]));
        looks.set(start + i, sources[model].look(orders[model][i]));
        fill_more(sources[model], orders[model][i], start + i);
      }
    });
  }
}

}  // namespace raytrace
