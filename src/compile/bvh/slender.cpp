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

struct Needle {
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

Needle turned(const Needle& needle, const glm::mat3& axes) {
  const Capsule capsule{needle.capsule.from * axes, needle.capsule.to * axes, needle.capsule.radius};
  return {capsule, box_around(capsule, needle.box.id())};
}

glm::mat3 axes_along(const Capsule& capsule) {
  const ViewAxes axes(capsule.to - capsule.from, {0, 1, 0});
  return {axes.right, axes.up, axes.forward};
}

/// The area that turning takes off its box, if that is most of it.
double gain_of(const Needle& needle, const glm::mat3& axes) {
  const float area = turned(needle, axes).box.half_area();
  return area < needle.box.half_area() / 8 ? needle.box.half_area() - area : 0;
}

double area_of(std::span<const Needle> needles) {
  double sum = 0;
  for (const Needle& needle : needles) sum += needle.box.half_area();
  return sum;
}

double bounds_area(std::span<const Needle> needles) {
  Box all = Box::empty();
  for (const Needle& needle : needles) all.add(needle.box);
  return all.half_area();
}

/// Tries some needles' directions on a sample of the others.
std::optional<glm::mat3> best_axes(std::span<const Needle> needles) {
  constexpr std::size_t candidates = 31;
  constexpr std::size_t judges = 251;
  const auto sample = [&](std::size_t i, std::size_t count) -> const Needle& {
    return needles[(i * 0x9E3779B1 + count) % needles.size()];
  };
  double best_gain = std::max(least_tests_saved * bounds_area(needles), area_of(needles) / 16);
  std::optional<glm::mat3> best;
  for (std::size_t candidate = 0; candidate < candidates; ++candidate) {
    const glm::mat3 axes = axes_along(sample(candidate, candidates).capsule);
    double gain = 0;
    for (std::size_t judge = 0; judge < judges; ++judge) gain += gain_of(sample(judge, judges), axes);
    gain *= static_cast<double>(needles.size()) / judges;
    if (gain <= best_gain) continue;
    best_gain = gain;
    best = axes;
  }
  return best;
}

/// Cutting a needle in n leaves 1/n of its box's area and costs n boxes, so n goes with the area's root.
std::vector<int> piece_counts(std::span<const Needle> needles, double budget) {
  constexpr double tests_for_a_box = 20'000;  // a picture's rays that one more box is worth
  constexpr double most_pieces = 64;
  std::vector<int> counts(needles.size(), 1);
  const double whole = bounds_area(needles);
  if (area_of(needles) < least_tests_saved * whole) return counts;
  const auto wanted = [&](const Needle& needle) {
    const auto& [from, to, radius] = needle.capsule;
    const double area = needle.box.half_area();
    const double useful = area / (8 * radius * glm::distance(from, to));
    return std::max(1.0, std::min({std::sqrt(area / whole * tests_for_a_box), useful, most_pieces})) - 1;
  };
  double total = 0;
  for (const Needle& needle : needles) total += wanted(needle);
  const double share = std::min(1.0, budget / total);
  for (std::size_t i = 0; i < needles.size(); ++i)
    counts[i] += static_cast<int>(std::lround(wanted(needles[i]) * share));
  return counts;
}

void add_pieces(std::span<const Needle> needles, double budget, BigVector<Box>& boxes) {
  const std::vector<int> counts = piece_counts(needles, budget);
  boxes.reserve(boxes.size() + std::reduce(counts.begin(), counts.end(), std::size_t{0}));
  for (std::size_t i = 0; i < needles.size(); ++i) {
    const auto& [capsule, whole] = needles[i];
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
  std::vector<Needle> needles;
  needles.reserve(slender.size());
  for (std::size_t i = 0; i < slender.size(); ++i) needles.push_back({capsules[i], boxes[slender[i]]});
  if (needles.empty() || area_of(needles) < least_tests_saved * bounds_area(needles)) return {};

  // The pieces of a model take some 100 MB, and a quarter of what its shapes do.
  const double budget_each =
      (1e6 + static_cast<double>(boxes.size()) / 4) / static_cast<double>(needles.size());
  std::erase_if(boxes, [&](const Box& box) { return std::ranges::binary_search(slender, box.id()); });
  std::vector<Bundle> bundles;
  while (bundles.size() < most_bundles && !needles.empty()) {
    const std::optional<glm::mat3> axes = best_axes(needles);
    if (!axes) break;
    std::vector<Needle> members;
    std::erase_if(needles, [&](const Needle& needle) {
      const bool joins = gain_of(needle, *axes) > 0;
      if (joins) members.push_back(turned(needle, *axes));
      return joins;
    });
    add_pieces(members, budget_each * static_cast<double>(members.size()),
               bundles.emplace_back(Bundle{*axes, {}}).boxes);
  }
  add_pieces(needles, budget_each * static_cast<double>(needles.size()), boxes);
  return bundles;
}

}  // namespace raytrace
