#include "bvh.hpp"

#include <algorithm>
#include <numeric>

#include "split.hpp"

namespace raytrace {
namespace {

using kernel::Link;

/// The children of a node in the making.
class Family {
 public:
  explicit Family(const BoxRun& all) {
    runs_[0] = all;
    for (auto& order : orders_) std::iota(order.begin(), order.end(), 0);
  }

  int size() const { return size_; }
  const BoxRun& operator[](int child) const { return runs_[child]; }

  void replace(int child, const Split& split) {
    runs_[child] = split.lower;
    runs_[size_] = split.upper;
    for (int octant = 0; octant < octants; ++octant) {
      auto& order = orders_[octant];
      const bool upper_is_nearer = (octant >> split.axis & 1) != 0;
      auto* place = std::find(order.begin(), order.end(), child) + (upper_is_nearer ? 1 : 0);
      std::rotate(place, order.begin() + size_, order.begin() + size_ + 1);
    }
    ++size_;
  }

  std::uint32_t far_to_near(int place) const {
    std::uint32_t packed = 0;
    for (int octant = 0; octant < octants; ++octant)
      packed |= std::uint32_t{orders_[octant][place]} << 4 * octant;
    return packed;
  }

 private:
  static constexpr int octants = 8;
  std::array<BoxRun, kernel::max_lanes> runs_{};
  std::array<std::array<std::uint8_t, kernel::max_lanes>, octants> orders_{};
  int size_ = 1;
};

class Builder {
 public:
  Builder(std::span<Box> boxes, int width, int leaf_size, Tree& tree)
      : boxes_(boxes),
        width_(width),
        leaf_size_(leaf_size),
        tree_(tree),
        sample_size_(boxes.size() > 100'000 ? 128 : boxes.size()) {}

  Link build(const BoxRun& run, int depth, Box& bounds) const {
    bounds = Box::empty();
    if (depth > 0 && run.boxes.size() <= leaf_size_) return make_leaf(run.boxes, bounds);

    const auto node = tree_.nodes.grow_by(1);
    const Family family = divide(run, depth);
    node->size = family.size();
    for (int place = 0; place < width_; ++place) node->far_to_near[place] = family.far_to_near(place);
    const auto build_children = [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) node->links[i] = build(family[i], depth + 1, node->boxes[i]);
    };
    in_parallel(family.size(), build_children, run.boxes.size() > 4096 ? 1 : kernel::max_lanes);
    for (int child = 0; child < family.size(); ++child) bounds.add(node->boxes[child]);
    return static_cast<Link>(node - tree_.nodes.begin());
  }

  Link make_leaf(std::span<const Box> boxes, Box& bounds) const {
    const std::size_t first = boxes.data() - boxes_.data();
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      bounds.add(boxes[i]);
      tree_.order[first + i] = boxes[i].id();
    }
    return ~static_cast<Link>(first << kernel::leaf_size_bits | (boxes.size() - 1));
  }

 private:
  Family divide(const BoxRun& run, int depth) const {
    Family family(run);
    if (depth == 0 && sample_size_ < run.boxes.size()) {
      const Split split = split_off_largest(run.boxes);
      if (!split.lower.boxes.empty() && !split.upper.boxes.empty()) family.replace(0, split);
    }
    // Halving from this depth on keeps any scene within the depth that the kernel's stacks allow.
    const bool halve = depth >= kernel::max_tree_depth - 14;
    // Stopping at runs that one node can hold leaves the gaps in few nodes high up, not in many at the
    // bottom.
    const std::size_t one_node = leaf_size_ == 1 ? width_ : leaf_size_ * width_ * 5 / 8;
    const std::size_t small_enough = run.boxes.size() > one_node * 3 / 2 && !halve ? one_node : leaf_size_;
    while (family.size() < width_) {
      int largest = -1;
      const auto measure = [&](int child) {
        return halve ? static_cast<float>(family[child].boxes.size()) : family[child].area;
      };
      for (int child = 0; child < family.size(); ++child) {
        if (family[child].boxes.size() > small_enough && (largest < 0 || measure(child) > measure(largest)))
          largest = child;
      }
      if (largest < 0) break;
      family.replace(
          largest, halve ? split_in_half(family[largest])
                         : split_by_area(family[largest].boxes, static_cast<int>(leaf_size_), sample_size_));
    }
    return family;
  }

  std::span<Box> boxes_;
  int width_;
  std::size_t leaf_size_;
  Tree& tree_;
  std::size_t sample_size_;
};

/// The padding covers the rounding in a slab test.
Box padded(const Box& box) {
  const Box::Corner padding = (-box.low > box.high ? -box.low : box.high) * 0x1p-21F;
  return {box.low - padding, box.high + padding};
}

Link moved(Link link, std::size_t first_row) {
  return link >= 0 ? link : link - static_cast<Link>(first_row << kernel::leaf_size_bits);
}

void pack_node(const TreeNode& node, int width, std::size_t first_row, float* packed) {
  for (int child = 0; child < width; ++child) {
    const bool used = child < node.size;
    const Box box = used ? padded(node.boxes[child]) : Box::empty();
    for (int axis = 0; axis < 3; ++axis) {
      packed[(kernel::low_x + 2 * axis) * width + child] = box.low[axis];
      packed[(kernel::high_x + 2 * axis) * width + child] = box.high[axis];
    }
    const Link link = moved(used ? node.links[child] : ~0, first_row);
    std::memcpy(packed + kernel::links * width + child, &link, sizeof(float));
    std::memcpy(packed + kernel::far_to_near * width + child, &node.far_to_near[child], sizeof(float));
  }
}

}  // namespace

Tree build_tree(BigVector<Box> boxes, int width, int leaf_size, bool may_be_list) {
  Tree tree;
  tree.order.resize(boxes.size());
  if (boxes.empty()) return tree;
  const Builder builder(boxes, width, leaf_size, tree);
  tree.root = may_be_list && boxes.size() <= kernel::max_lanes ? builder.make_leaf(boxes, tree.bounds)
                                                               : builder.build({boxes, 1}, 0, tree.bounds);
  return tree;
}

kernel::Bvh pack_tree(const Tree& tree, int width, std::size_t first_row, Storage& storage) {
  if (tree.root == kernel::no_link) return {};
  const std::size_t node_size = std::size_t{kernel::node_array_count} * width;
  float* nodes = storage.keep(room_for<float>(tree.nodes.size() * node_size));
  const auto pack = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i)
      pack_node(tree.nodes[i], width, first_row, nodes + i * node_size);
  };
  in_parallel(tree.nodes.size(), pack, 512);
  const auto [low, high] = padded(tree.bounds);
  return {nodes, moved(tree.root, first_row), {low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

kernel::Bvh tree_of_rows(BigVector<Box> boxes, int width, Storage& storage) {
  Tree tree = build_tree(std::move(boxes), width, 1);
  for (TreeNode& node : tree.nodes) {
    for (Link& link : std::span(node.links).first(node.size)) {
      if (link < 0)
        link = ~static_cast<Link>(tree.order[~link >> kernel::leaf_size_bits] << kernel::leaf_size_bits);
    }
  }
  return pack_tree(tree, width, 0, storage);
}

}  // namespace raytrace
