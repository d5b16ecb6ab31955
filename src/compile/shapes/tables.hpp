// The trees over a model's shapes of one kind, and their tables in the order of the leaves.
#pragma once

#include "compile/bvh/slender.hpp"
#include "contents.hpp"

namespace raytrace {

/// The trees of one kind of shape, and which shape each row is to hold.
struct ShapeTrees {
  kernel::Bvh bvh;
  kernel::List<kernel::OrientedBvh> oriented;
  kernel::Table<kernel::IntegerRow> originals;
  BigVector<std::uint32_t> order;
};

/// Throws Error if a table cannot be this long.
void check_row_count(std::size_t count);

/// `capsule_of(i)` is asked for the shapes that are marked as slender. Adds the boxes to `bounds`.
ShapeTrees build_shape_trees(BigVector<Box> boxes, const BigVector<std::uint8_t>& slender,
                             const std::function<Capsule(std::size_t)>& capsule_of, const TableStore& store,
                             Bounds& bounds);

/// `source` has `size()`, and `source[i]` has `bounds()`, `area()`, `capsule()`, `row()`, `look()` and
/// `rank()`. `allocate_extras(extras, size)` returns a function that is given each shape and its row.
template <template <class> class Row, class Source, class AllocateExtras>
kernel::Shapes<Row> compile_tables(const Source& source, const TableStore& store, Bounds& bounds,
                                   const AllocateExtras& allocate_extras) {
  if (source.size() == 0) return {};
  check_row_count(source.size());
  BigVector<Box> boxes = room_for<Box>(source.size());
  BigVector<std::uint8_t> slender(source.size());
  in_parallel(boxes.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const auto shape = source[i];
      const auto [low, high] = shape.bounds();
      boxes[i] = Box::of(low, high, i);
      slender[i] = is_slender(boxes[i], shape.area());
    }
  });
  const ShapeTrees trees = build_shape_trees(
      std::move(boxes), slender, [&](std::size_t i) { return source[i].capsule(); }, store, bounds);

  kernel::Shapes<Row> shapes{trees.bvh, trees.oriented, {}, {}, {}, trees.originals, {}};
  const std::size_t size = trees.order.size();
  const auto rows = store.storage.allocate(shapes.rows, size);
  const auto looks = store.storage.allocate(shapes.looks, size);
  const auto ranks = store.storage.allocate(shapes.ranks, size);
  const auto set_extras = allocate_extras(shapes.extras, size);
  in_parallel(size, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      const auto shape = source[trees.order[row]];
      rows.set(row, shape.row());
      looks.set(row, shape.look());
      ranks.set(row, shape.rank());
      set_extras(shape, row);
    }
  });
  return shapes;
}

template <template <class> class Row, class Source>
kernel::Shapes<Row> compile_tables(const Source& source, const TableStore& store, Bounds& bounds) {
  return compile_tables<Row>(source, store, bounds, [](auto& /*extras*/, std::size_t /*size*/) {
    return [](const auto& /*shape*/, std::size_t /*row*/) {};
  });
}

}  // namespace raytrace
