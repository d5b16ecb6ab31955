#include "light_tree.hpp"

#include <cmath>

#include "compile/bvh/bvh.hpp"

namespace raytrace {

BigVector<std::uint32_t> compile_light_tree(const std::vector<LightBounds>& emitters, const TableStore& store,
                                            kernel::Lights& lights) {
  const int tree_width = store.tree_width;
  BigVector<Box> boxes(emitters.size());
  double strongest = 0;
  for (std::size_t i = 0; i < emitters.size(); ++i) {
    boxes[i] = Box::of(emitters[i].low, emitters[i].high, i);
    strongest = std::max(strongest, emitters[i].power);
  }
  Tree tree = build_tree(std::move(boxes), tree_width, 1);

  const std::size_t node_size = std::size_t{kernel::light_array_count} * tree_width;
  float* nodes = store.storage.keep(BigVector<float>(tree.nodes.size() * node_size, 0));
  std::vector<double> powers(tree.nodes.size());
  for (std::size_t index = tree.nodes.size(); index-- > 0;) {
    const TreeNode& node = tree.nodes[index];
    std::fill_n(nodes + index * node_size + kernel::nearest_squared * tree_width, tree_width, 1.0F);
    for (int child = 0; child < node.size; ++child) {
      const auto cell = [&](int array) -> float& {
        return nodes[index * node_size + array * tree_width + child];
      };
      const kernel::Link link = node.links[child];
      const auto& [low, high] = node.boxes[child];
      float reach_squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const float reach = (high[axis] - low[axis]) / 2;
        cell(kernel::center_x + axis) = low[axis] + reach;
        cell(kernel::reach_x + axis) = reach;
        reach_squared += reach * reach;
      }
      // From within a cluster, its lamps are on average about this near.
      cell(kernel::nearest_squared) = std::max(reach_squared / 3, 1e-16F);
      std::memcpy(&cell(kernel::light_links), &link, sizeof link);
      const LightBounds bounds = link >= 0 ? LightBounds{{}, {}, powers[link], {}, -2}
                                           : emitters[tree.order[~link >> kernel::leaf_size_bits]];
      const bool is_spot = bounds.cos_edge >= -1;
      cell(kernel::power) = static_cast<float>(bounds.power / strongest);
      for (int axis = 0; axis < 3; ++axis) cell(kernel::beam_x + axis) = is_spot ? bounds.beam[axis] : 0;
      cell(kernel::beam_cos_edge) = bounds.cos_edge - 1e-5F;
      // A cluster has no direction, so it counts a spot between its whole power and its strength in the beam.
      powers[index] += bounds.power * (is_spot ? std::sqrt((1 - bounds.cos_edge) / 2 + 1e-6F) : 1);
      lights.has_spots |= is_spot;
    }
  }
  lights.tree = nodes;
  lights.tree_root = tree.root;
  lights.power_unit = static_cast<float>(std::min(strongest, 1e30));
  return std::move(tree.order);
}

}  // namespace raytrace
