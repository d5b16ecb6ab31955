#include "slender.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "scene/extent.hpp"

namespace raytrace {
namespace {

// A ray that crosses some shapes' bounds meets the share area / bounds' area of their boxes.
constexpr double least_tests_saved = 8;  ///< for each such ray, by a bundle or by cutting
constexpr std::size_t most_bundles = 8;

struct Slender {
  Capsule capsule;
  Box box;
};

/// The padding covers the rounding of a ray that is turned into a bundle's axes.
Box box_around(const Capsule& capsule, std::uint32_t id) {
  const glm::vec3 reach = glm::max(glm::abs(capsule.from), glm::abs(capsule.to));
  const float radius = capsule.radius + (reach.x + reach.y + reach.z) * 0x1p-20F;
  return Box::of(glm::min(capsule.from, capsule.to) - radius, glm::max(capsule.from, capsule.to) + radius,
                 id);
}

Slender turned(const Slender& shape, const glm::mat3& axes) {
  const Capsule capsule{shape.capsule.from * axes, shape.capsule.to * axes, shape.capsule.radius};
  return {capsule, box_around(capsule, shape.box.id())};
}

glm::mat3 axes_along(const Capsule& capsule) {
  const ViewAxes axes(capsule.to - capsule.from, {0, 1, 0});
  return {axes.right, axes.up, axes.forward};
}

/// The area that turning takes off its box, if that is most of it.
double gain_of(const Slender& shape, const glm::mat3& axes) {
  const float area = turned(shape, axes).box.half_area();
  return area < shape.box.half_area() / 8 ? shape.box.half_area() - area : 0;
}

double area_of(std::span<const Slender> shapes) {
  double sum = 0;
  for (const Slender& shape : shapes) sum += shape.box.half_area();
  return sum;
}

double bounds_area(std::span<const Slender> shapes) {
  Box all = Box::empty();
  for (const Slender& shape : shapes) all.add(shape.box);
  return all.half_area();
}

/// Tries some shapes' directions on a sample of the others.
std::optional<glm::mat3> best_axes(std::span<const Slender> shapes) {
  constexpr std::size_t candidates = 31;
  constexpr std::size_t judges = 251;
  const auto sample = [&](std::size_t i, std::size_t count) -> const Slender& {
    return shapes[(i * 0x9E3779B1 + count) % shapes.size()];
  };
  double best_gain = std::max(least_tests_saved * bounds_area(shapes), area_of(shapes) / 16);
  std::optional<glm::mat3> best;
  for (std::size_t candidate = 0; candidate < candidates; ++candidate) {
    const glm::mat3 axes = axes_along(sample(candidate, candidates).capsule);
    double gain = 0;
    for (std::size_t judge = 0; judge < judges; ++judge) gain += gain_of(sample(judge, judges), axes);
    gain *= static_cast<double>(shapes.size()) / judges;
    if (gain <= best_gain) continue;
    best_gain = gain;
    best = axes;
  }
  return best;
}

/// Cutting a shape in n leaves 1/n of its box's area and costs n boxes, so n goes with the area's root.
std::vector<int> piece_counts(std::span<const Slender> shapes, double budget) {
  constexpr double tests_for_a_box = 20'000;  // a picture's rays that one more box is worth
  constexpr double most_pieces = 64;
  std::vector<int> counts(shapes.size(), 1);
  const double whole = bounds_area(shapes);
  if (area_of(shapes) < least_tests_saved * whole) return counts;
  const auto wanted = [&](const Slender& shape) {
    const auto& [from, to, radius] = shape.capsule;
    const double area = shape.box.half_area();
    const double useful = area / (8 * radius * glm::distance(from, to));
    return std::max(1.0, std::min({std::sqrt(area / whole * tests_for_a_box), useful, most_pieces})) - 1;
  };
  double total = 0;
  for (const Slender& shape : shapes) total += wanted(shape);
  const double share = std::min(1.0, budget / total);
  for (std::size_t i = 0; i < shapes.size(); ++i)
    counts[i] += static_cast<int>(std::lround(wanted(shapes[i]) * share));
  return counts;
}

void add_pieces(std::span<const Slender> shapes, double budget, BigVector<Box>& boxes) {
  const std::vector<int> counts = piece_counts(shapes, budget);
  boxes.reserve(boxes.size() + std::reduce(counts.begin(), counts.end(), std::size_t{0}));
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const auto& [capsule, whole] = shapes[i];
    const glm::vec3 step = (capsule.to - capsule.from) / static_cast<float>(counts[i]);
    for (int piece = 0; piece < counts[i]; ++piece) {
      const glm::vec3 start = capsule.from + step * static_cast<float>(piece);
      Box box = box_around({start, start + step, capsule.radius}, whole.id());
      for (int axis = 0; axis < 3; ++axis) {
        box.low[axis] = std::clamp<float>(box.low[axis], whole.low[axis], whole.high[axis]);
        box.high[axis] = std::clamp<float>(box.high[axis], whole.low[axis], whole.high[axis]);
      }
      boxes.push_back(box);
    }
  }
}

}  // namespace

std::vector<Bundle> refine_slender(BigVector<Box>& boxes, std::span<const std::uint32_t> slender,
                                   std::span<const Capsule> capsules) {
  std::vector<Slender> shapes;
  shapes.reserve(slender.size());
  for (std::size_t i = 0; i < slender.size(); ++i) shapes.push_back({capsules[i], boxes[slender[i]]});
  if (shapes.empty() || area_of(shapes) < least_tests_saved * bounds_area(shapes)) return {};

  // The pieces of a model take some 100 MB, and a quarter of what its shapes do.
  const double budget_each =
      (1e6 + static_cast<double>(boxes.size()) / 4) / static_cast<double>(shapes.size());
  std::erase_if(boxes, [&](const Box& box) { return std::ranges::binary_search(slender, box.id()); });
  std::vector<Bundle> bundles;
  while (bundles.size() < most_bundles && !shapes.empty()) {
    const std::optional<glm::mat3> axes = best_axes(shapes);
    if (!axes) break;
    std::vector<Slender> members;
    std::erase_if(shapes, [&](const Slender& shape) {
      const bool joins = gain_of(shape, *axes) > 0;
      if (joins) members.push_back(turned(shape, *axes));
      return joins;
    });
    add_pieces(members, budget_each * static_cast<double>(members.size()),
               bundles.emplace_back(Bundle{*axes, {}}).boxes);
  }
  add_pieces(shapes, budget_each * static_cast<double>(shapes.size()), boxes);
  return bundles;
}

}  // namespace raytrace
