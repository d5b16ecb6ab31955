#include "tables.hpp"

#include <fmt/core.h>

#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

Bounds bounds_of(const kernel::Bvh& tree, const glm::dmat3& axes = glm::dmat3(1)) {
  return tree.root == kernel::no_link
             ? Bounds{}
             : Extent::of({loaded(tree.low), loaded(tree.high)}, Placement(axes)).bounds();
}

/// Each shape's first row stands for all of its rows.
void name_originals(ShapeTrees& trees, std::size_t shape_count, Storage& storage) {
  std::vector<std::int32_t> first_rows(shape_count, -1);
  storage.fill(trees.originals, trees.order.size(), [&](std::size_t row) {
    std::int32_t& first = first_rows[trees.order[row]];
    if (first < 0) first = static_cast<std::int32_t>(row);
    return kernel::IntegerRow<float>{first};
  });
}

}  // namespace

void check_row_count(std::size_t count) {
  if (count > kernel::max_rows)
    throw Error(fmt::format("the scene has more than {} shapes of one kind; instances can share them",
                            kernel::max_rows));
}

ShapeTrees build_shape_trees(BigVector<Box> boxes, const BigVector<std::uint8_t>& slender,
                             const std::function<Capsule(std::size_t)>& capsule_of, const TableStore& store,
                             Bounds& bounds) {
  std::vector<std::uint32_t> ids;
  for (std::size_t i = 0; i < slender.size(); ++i) {
    if (slender[i] != 0) ids.push_back(i);
  }
  std::vector<Capsule> capsules(ids.size());
  in_parallel(ids.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) capsules[i] = capsule_of(ids[i]);
  });
  std::vector<Bundle> bundles = refine_slender(boxes, ids, capsules);

  ShapeTrees trees;
  const auto add_tree = [&](BigVector<Box> some, bool may_be_list) {
    check_row_count(trees.order.size() + some.size());
    Tree tree = build_tree(std::move(some), store.tree_width, store.tree_width, may_be_list);
    const kernel::Bvh packed = pack_tree(tree, store.tree_width, trees.order.size(), store.storage);
    if (trees.order.empty()) {
      trees.order = std::move(tree.order);
    } else {
      trees.order.insert(trees.order.end(), tree.order.begin(), tree.order.end());
    }
    return packed;
  };
  trees.bvh = add_tree(std::move(boxes), true);
  bounds.add(bounds_of(trees.bvh));
  std::vector<kernel::OrientedBvh> oriented;
  for (auto& [axes, members] : bundles) {
    oriented.push_back(
        {add_tree(std::move(members), false), stored(axes[0]), stored(axes[1]), stored(axes[2])});
    bounds.add(bounds_of(oriented.back().bvh, axes));
  }
  trees.oriented = store.storage.keep_list(std::move(oriented));
  if (trees.order.size() > slender.size()) name_originals(trees, slender.size(), store.storage);
  return trees;
}

}  // namespace raytrace
