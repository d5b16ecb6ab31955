#include "bricks.hpp"

#include <tbb/task_arena.h>

#include <cmath>
#include <numeric>

namespace raytrace {
namespace {

std::uint64_t key_of(const Deposit& deposit) {
  return std::uint64_t{static_cast<std::uint32_t>(deposit.check)} << 32 |
         static_cast<std::uint32_t>(deposit.hash);
}

/// What an error in the light of a caustic on the brick becomes in sRGB.
double display_slope(const Brick& brick, double light, double gain) {
  if (brick.views == 0) return 0;
  const double albedo = brick.albedo / brick.views;
  const double shown = (albedo * light + brick.other_light / brick.views) * gain + 0.03;
  return 0.44 * std::pow(shown, -0.58) * albedo * gain / std::max(shown, 1.0);
}

}  // namespace

Brick* Bricks::Shelf::find(const Deposit& deposit) {
  if (const auto known = bricks.find(key_of(deposit)); known != bricks.end()) return &known->second;
  if (bricks.size() == most_bricks / shelf_count) return nullptr;
  return &bricks.try_emplace(key_of(deposit), (deposit.check & kernel::volume_brick) != 0).first->second;
}

void Bricks::see(const DepositList& list, float pixels, float texel_pixels) {
  for (std::size_t row = 0; row < list.size(); ++row) {
    const Deposit deposit = list[row];
    Brick* brick = shelves_[shelf_of(deposit.hash)].find(deposit);
    if (brick == nullptr) continue;
    const float width = deposit.light.y;
    const float weight = std::min(deposit.light.x, 1.0F);
    brick->views += weight;
    brick->albedo += weight * weight * deposit.light.z;
    brick->other_light += weight * list.brightness[deposit.slot];
    // Every ray through a brick of fog sees it, and averages along its way, so coarser texels will do.
    brick->pixels =
        brick->is_volume() ? std::max(brick->pixels, width * width) : brick->pixels + pixels * weight;
    const float texel = brick->is_volume() ? 2 * texel_pixels : texel_pixels;
    while (brick->level < kernel::max_brick_level - (brick->is_volume() ? 1 : 0) &&
           width > texel * static_cast<float>(1 << brick->level))
      ++brick->level;
  }
}

double Bricks::variance_from(const Deposit& deposit) {
  constexpr double unseen_weight = 8;  // its light still bounces into view
  const double light = (deposit.light.x + deposit.light.y + deposit.light.z) / 3;
  if (!std::isfinite(light)) return 0;
  auto& bricks = shelves_[shelf_of(deposit.hash)].bricks;
  const auto known = bricks.find(key_of(deposit));
  if (known == bricks.end()) return light * light * unseen_weight;
  Brick& brick = known->second;
  brick.is_lit = true;
  const double texels = std::exp2(2 * brick.level);
  return light * light * (unseen_weight + texels * std::min<double>(brick.pixels, texels));
}

bool Bricks::any_seen() const {
  return std::ranges::any_of(shelves_, [](const Shelf& shelf) { return !shelf.bricks.empty(); });
}

void Bricks::fit_memory() {
  const auto for_each_brick = [&](const auto& visit) {
    for (Shelf& shelf : shelves_) {
      for (auto& [key, brick] : shelf.bricks) visit(brick);
    }
  };
  for (const bool volumes : {false, true}) {
    for (;;) {
      std::size_t texels = 0;
      for_each_brick([&](const Brick& brick) {
        texels += brick.is_lit && brick.is_volume() == volumes ? brick.texel_count(brick.level) : 0;
      });
      if (texels <= most_texels / 2) break;
      for_each_brick(
          [&](Brick& brick) { brick.level -= brick.is_volume() == volumes && brick.level > 0 ? 1 : 0; });
    }
  }
}

void Bricks::add(std::span<const DepositList> lists, float half) {
  const std::size_t tasks =
      std::bit_floor(std::min<std::size_t>(tbb::this_task_arena::max_concurrency(), shelf_count));
  const auto add_share = [&](std::size_t task) {
    std::vector<std::uint32_t> rows;
    for (const DepositList& list : lists) {
      rows.resize(list.size() + 1);
      std::size_t count = 0;
      for (std::size_t row = 0; row < list.size(); ++row) {
        rows[count] = row;
        count += (shelf_of(list.hash(row)) & (tasks - 1)) == task ? 1 : 0;
      }

      for (const std::uint32_t row : std::span(rows).first(count)) {
        const Deposit deposit = list[row];
        Shelf& shelf = shelves_[shelf_of(deposit.hash)];
        auto& [key, brick] = shelf.recent[deposit.hash & (shelf.recent.size() - 1)];
        if (std::exchange(key, key_of(deposit)) != key_of(deposit)) brick = shelf.find(deposit);
        if (brick != nullptr) brick->add(deposit, half, shelf.spare_texels);
      }
    }
  };
  in_parallel(
      tasks,
      [&](std::size_t first, std::size_t last) {
        for (std::size_t task = first; task < last; ++task) add_share(task);
      },
      1);
}

double Bricks::estimate(int passes, float gain, double picture_pixels) {
  passes_ = passes;
  std::array<double, shelf_count> squares{};
  std::array<double, shelf_count> fourths{};
  const auto estimate_shelves = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      shelves_[i].estimates.clear();
      for (const auto& [key, brick] : shelves_[i].bricks) {
        if (brick.is_empty()) continue;
        const Brick::Estimate& estimate = shelves_[i].estimates.emplace_back(key, brick.estimate()).second;
        const double slope =
            display_slope(brick, estimate.whole.brightness() / static_cast<float>(passes), gain) / passes;
        const double square =
            estimate.squared_error * slope * slope / (brick.is_volume() ? 1 << estimate.level : 1);
        squares[i] += brick.pixels * square;
        fourths[i] += brick.pixels * square * square;
      }
    }
  };
  in_parallel(shelf_count, estimate_shelves, 1);
  // The whole picture's error; but where only a part has any, that part may not keep much more.
  const double total = std::accumulate(squares.begin(), squares.end(), 0.0);
  if (!(total > 0)) return 0;
  const double area = total * total / std::accumulate(fourths.begin(), fourths.end(), 0.0);
  return std::sqrt(total / std::clamp(2 * area, picture_pixels / 8, picture_pixels));
}

void Bricks::fill(kernel::PhotonMap& map, Storage& storage) const {
  std::size_t brick_count = 0;
  std::size_t texel_count = 0;
  for (const Shelf& shelf : shelves_) {
    brick_count += shelf.estimates.size();
    for (const auto& [key, estimate] : shelf.estimates) texel_count += 1 + estimate.texels.size();
  }
  if (brick_count == 0) return;
  const std::size_t size = std::bit_ceil(8 * brick_count);  // so empty that a search seldom takes two steps
  std::int32_t* checks = storage.keep(std::vector<std::int32_t>(size));
  std::int32_t* entries = storage.keep(std::vector<std::int32_t>(size));
  std::int32_t* covers = storage.keep(std::vector<std::int32_t>(size));
  const auto light = storage.allocate(map.light, texel_count);
  const auto headings = storage.allocate(map.headings, texel_count);
  std::size_t row = 0;
  const auto append = [&](const Texel& texel, float among) {
    light.set(row, {stored(texel.light * (among / static_cast<float>(passes_)))});
    headings.set(row++, {stored(texel.heading / std::max(texel.brightness(), 1e-30F))});
  };
  for (const Shelf& shelf : shelves_) {
    for (const auto& [key, estimate] : shelf.estimates) {
      std::size_t index = key & (size - 1);
      while (checks[index] != 0) index = (index + 1) & (size - 1);
      checks[index] = static_cast<std::int32_t>(key >> 32);
      entries[index] = static_cast<std::int32_t>(row << kernel::brick_level_bits | estimate.level);
      covers[index] = estimate.cover;
      append(estimate.whole, 1 / estimate.cover_share);
      for (const Texel& texel : estimate.texels) append(texel, static_cast<float>(estimate.texels.size()));
    }
  }
  map.checks = checks;
  map.entries = entries;
  map.covers = covers;
  map.index_mask = static_cast<std::int32_t>(size - 1);
}

}  // namespace raytrace
