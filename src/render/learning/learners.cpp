#include "learners.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <numeric>
#include <span>

namespace raytrace {
namespace {

using kernel::bin_count;
using kernel::bin_side;
using Bins = DirectionLearner::Bins;

std::span<const kernel::Bounce> bounces_of(const kernel::Lessons& lessons) {
  return std::span(lessons.bounces).first(lessons.bounce_count);
}

float sum_of(const Vec3<float>& a) { return a.x + a.y + a.z; }
float sum_of(const Bins& bins) { return std::accumulate(bins.begin(), bins.end(), 0.0F); }

/// Adding up to 1. Each bin gives some of its light to its neighbours, which few rays may have left dark.
Bins chances_from(const Bins& light) {
  constexpr float given = 0.04F;
  Bins chances{};
  for (int bin = 0; bin < bin_count; ++bin) {
    for (int near = 0; near < 9; ++near) {
      const int x = std::clamp(bin % bin_side + near % 3 - 1, 0, bin_side - 1);
      const int y = std::clamp(bin / bin_side + near / 3 - 1, 0, bin_side - 1);
      chances[y * bin_side + x] += light[bin] * (near == 4 ? 1 - 8 * given : given);
    }
  }
  const float total = sum_of(chances);
  for (float& chance : chances) chance /= total;
  return chances;
}

/// Whether the chances rest on enough light, and cut the variance by more than a guide costs.
bool is_worth_guiding(const DirectionLearner::Region& region, const Bins& chances) {
  constexpr float least_finds = 8;
  constexpr float least_gain = 1.6F;
  const float light = sum_of(region.light);
  const float finds = light * light / region.squares;
  if (!(finds > least_finds)) return false;
  float guided_squares = 0;
  for (int bin = 0; bin < bin_count; ++bin) {
    if (!(region.cosine_squares[bin] > 0)) continue;
    const float cosine_chance = region.uniform_squares[bin] / region.cosine_squares[bin];
    guided_squares +=
        region.uniform_squares[bin] / std::lerp(cosine_chance, chances[bin], kernel::guided_share);
  }
  // Chances that are fitted to a few finds flatter themselves.
  return sum_of(region.cosine_squares) > (least_gain + 2 * least_finds / finds) * guided_squares;
}

void append_guide(const Bins& chances, std::vector<std::int32_t>& guides) {
  const std::size_t start = guides.size();
  guides.resize(start + bin_count);
  int bin = 0;
  float reached = chances[0];
  for (int entry = 0; entry < bin_count; ++entry) {
    while (reached * bin_count < static_cast<float>(entry) + 0.5F && bin + 1 < bin_count)
      reached += chances[++bin];
    guides[start + entry] += bin;
    guides[start + bin] += 1 << 8;
  }
}

}  // namespace

void DirectionLearner::take(const kernel::Lessons& lessons) {
  for (const kernel::Bounce& bounce : bounces_of(lessons)) {
    const float light = sum_of(bounce.light) / sum_of(bounce.weight);
    Region* region = light > 0 && std::isfinite(light) ? regions_.find(bounce.region) : nullptr;
    if (region == nullptr) continue;
    const float square = light * light;
    region->light[bounce.bin] += light;
    region->cosine_squares[bounce.bin] += square * bounce.pdf / bounce.cosine_pdf;
    region->uniform_squares[bounce.bin] += square * bounce.pdf;
    region->squares += square;
  }
}

void DirectionLearner::teach(kernel::Learned& learned, Storage& storage) const {
  std::vector<std::int32_t> guides;
  learned.guided_regions = regions_.table(storage, [&](const Region& region) {
    const Bins chances = chances_from(region.light);
    if (!is_worth_guiding(region, chances)) return -1;
    append_guide(chances, guides);
    return static_cast<std::int32_t>(guides.size() / bin_count) - 1;
  });
  learned.guides = guides.empty() ? nullptr : storage.keep(std::move(guides));
}

float LampLearner::Branch::worth(float seen) const {
  // There may be a gap that no ray has found; but looking for it should take only a few of the rays.
  constexpr float looking = 0.02F;
  const float doubt = 2 / (rays + 2);
  const float affordable = importance > 0 ? looking * seen / mean_importance() : 1;
  return std::min(visibility() + std::clamp(affordable, doubt * doubt, doubt), 1.0F);
}

void LampLearner::take(const kernel::Lessons& lessons) {
  for (const kernel::Sighting& sighting : std::span(lessons.sightings).first(lessons.sighting_count)) {
    if (Region* region = regions_.find(sighting.region)) {
      Branch& branch = (*region)[sighting.branch.index];
      ++branch.rays;
      branch.clear += sighting.is_clear ? 1 : 0;
      branch.importance += sighting.branch.importance;
    }
  }
}

void LampLearner::teach(kernel::Learned& learned, Storage& storage) const {
  std::vector<float> rows(tree_width_, 1);  // the first is for all other regions
  learned.shadowed_regions = regions_.table(storage, [&](const Region& region) {
    float all = 0;
    float seen = 0;
    for (const Branch& branch : region) {
      all += branch.mean_importance();
      seen += branch.mean_importance() * branch.visibility();
    }
    if (2 * seen > all) return -1;
    for (const Branch& branch : std::span(region).first(tree_width_)) rows.push_back(branch.worth(seen));
    return static_cast<std::int32_t>(rows.size()) / tree_width_ - 1;
  });
  learned.visibilities = learned.shadowed_regions.checks == nullptr ? nullptr : storage.keep(std::move(rows));
}

void LightCache::take(const kernel::Lessons& lessons) {
  for (const kernel::Bounce& bounce : bounces_of(lessons)) {
    Cell* cell = std::isfinite(sum_of(bounce.light)) ? cells_.find(bounce.cell) : nullptr;
    if (cell == nullptr) continue;
    ++rays_;
    if (!cell->anchor) cell->anchor = bounce.start;
    if (!bounce.sees_anchor) continue;
    cell->light += loaded(bounce.light);
    cell->weight += loaded(bounce.weight);
    ++cell->rays;
  }
}

void LightCache::teach(kernel::Learned& learned, Storage& storage, float least_rays) const {
  std::vector<kernel::CellRow<float>> rows;
  learned.cells = cells_.table(storage, [&](const Cell& cell) {
    if (cell.rays < least_rays || !cell.anchor) return -1;
    rows.push_back({*cell.anchor, stored(cell.light / glm::max(cell.weight, 1e-6F))});
    return static_cast<std::int32_t>(rows.size()) - 1;
  });
  storage.fill(learned.cell_rows, rows.size(), [&](std::size_t i) { return rows[i]; });
}

}  // namespace raytrace
