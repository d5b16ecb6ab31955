#include "split.hpp"

#include <algorithm>

namespace raytrace {
namespace {

constexpr int max_bins = 16;
using Corner = Box::Corner;
using BinIndex [[gnu::vector_size(16)]] = std::int32_t;

/// Twice the centre, which orders boxes just as well.
Corner middle(const Box& box) { return box.low + box.high; }

Box middles_of(std::span<const Box> boxes, std::size_t stride) {
  Box middles = Box::empty();
  for (std::size_t i = 0; i < boxes.size(); i += stride) middles.add({middle(boxes[i]), middle(boxes[i])});
  return middles;
}

/// Moves the boxes that pass to the front, without a branch to mispredict. Returns their number.
template <class Test>
std::size_t move_to_front(std::span<Box> boxes, Test passes) {
  std::size_t front = 0;
  for (Box& place : boxes) {
    const Box box = place;
    place = boxes[front];
    boxes[front] = box;
    front += passes(box) ? 1 : 0;
  }
  return front;
}

struct Bins {
  Box boxes[max_bins];
  std::uint32_t counts[max_bins];
};

struct Cut {
  float cost = std::numeric_limits<float>::infinity();
  int axis = 0;
  int bin = 0;  ///< the first of the upper part
  float lower_area = 0, upper_area = 0;
};

/// A leaf costs the same however full it is, so parts are charged by the leaves that they need.
void find_cut(const Bins& bins, int bin_count, int axis, int leaf_shift, Cut& best) {
  const auto leaves = [leaf_shift](std::uint32_t count) {
    return static_cast<float>(((count - 1) >> leaf_shift) + 1);
  };
  float upper_areas[max_bins];
  std::uint32_t upper_counts[max_bins];
  Box box = Box::empty();
  std::uint32_t count = 0;
  for (int bin = bin_count - 1; bin > 0; --bin) {
    box.add(bins.boxes[bin]);
    count += bins.counts[bin];
    upper_areas[bin] = box.half_area();
    upper_counts[bin] = count;
  }
  box = Box::empty();
  count = 0;
  for (int bin = 1; bin < bin_count && upper_counts[bin] > 0; ++bin) {
    box.add(bins.boxes[bin - 1]);
    count += bins.counts[bin - 1];
    const float area = box.half_area();
    const float cost = area * leaves(count) + upper_areas[bin] * leaves(upper_counts[bin]);
    if (count > 0 && cost < best.cost) best = {cost, axis, bin, area, upper_areas[bin]};
  }
}

}  // namespace

Split split_by_area(std::span<Box> boxes, int leaf_size, std::size_t sample_size) {
  const std::size_t stride = std::max<std::size_t>(1, boxes.size() / sample_size);
  const int bin_count = boxes.size() < 64 ? max_bins / 2 : max_bins;
  const Box middles = middles_of(boxes, stride);
  const Corner spread = middles.high - middles.low;
  const Corner scale = spread > 1e-30F ? (static_cast<float>(bin_count) - 0.01F) / spread : Corner{};

  Bins bins[3];
  for (Bins& axis : bins) {
    std::fill_n(axis.boxes, bin_count, Box::empty());
    std::fill_n(axis.counts, max_bins, 0);
  }
  for (std::size_t i = 0; i < boxes.size(); i += stride) {
    const Box box = boxes[i];
    const auto bin = __builtin_convertvector((middle(box) - middles.low) * scale, BinIndex) & (max_bins - 1);
    for (int axis = 0; axis < 3; ++axis) {
      bins[axis].boxes[bin[axis]].add(box);
      bins[axis].counts[bin[axis]] += stride;
    }
  }
  Cut cut;
  for (int axis = 0; axis < 3; ++axis)
    find_cut(bins[axis], bin_count, axis, std::countr_zero<unsigned>(leaf_size), cut);

  const float start = middles.low[cut.axis];
  const float steepness = scale[cut.axis];
  const std::size_t lower =
      move_to_front(boxes, [=, axis = cut.axis, edge = static_cast<float>(cut.bin)](const Box& box) {
        return (middle(box)[axis] - start) * steepness < edge;
      });
  if (lower == 0 || lower == boxes.size()) return split_in_half({boxes, boxes[0].half_area()});
  return {{boxes.first(lower), cut.lower_area}, {boxes.subspan(lower), cut.upper_area}, cut.axis};
}

Split split_in_half(const BoxRun& run) {
  const Box middles = middles_of(run.boxes, 1);
  const Corner spread = middles.high - middles.low;
  const int axis = spread[0] > std::max(spread[1], spread[2]) ? 0 : spread[1] > spread[2] ? 1 : 2;
  const std::size_t half = run.boxes.size() / 2;
  std::nth_element(run.boxes.begin(), run.boxes.begin() + half, run.boxes.end(),
                   [axis](const Box& a, const Box& b) { return middle(a)[axis] < middle(b)[axis]; });
  return {{run.boxes.first(half), run.area / 2}, {run.boxes.subspan(half), run.area / 2}, axis};
}

Split split_off_largest(std::span<Box> boxes) {
  Box all = Box::empty();
  float most = 0;
  for (const Box& box : boxes) {
    all.add(box);
    most = std::max(most, box.half_area());
  }
  const float large = all.half_area() / 16;
  const std::size_t count =
      most > large ? move_to_front(boxes, [large](const Box& box) { return box.half_area() > large; }) : 0;
  return {{boxes.first(count), all.half_area()}, {boxes.subspan(count), all.half_area()}, 0};
}

}  // namespace raytrace
