#include "brick.hpp"

#include <cmath>
#include <limits>

#include "compile/tables/storage.hpp"

namespace raytrace {
namespace {

/// The mean squares of the texels' brightness and of its noise, as densities over the brick.
std::pair<double, double> energies(const std::vector<Texel>& texels) {
  double signal = 0;
  double noise = 0;
  for (const Texel& texel : texels) {
    signal += static_cast<double>(texel.brightness()) * texel.brightness();
    noise += static_cast<double>(texel.difference) * texel.difference;
  }
  return {signal * static_cast<double>(texels.size()), noise * static_cast<double>(texels.size())};
}

}  // namespace

std::size_t Brick::index_of(std::int32_t place, int at_level) const {
  const auto along = [&](int axis) {
    return (place >> ((axis + 1) * kernel::max_brick_level - at_level) & ((1 << at_level) - 1))
           << axis * at_level;
  };
  return along(0) | along(1) | (is_volume() ? along(2) : 0);
}

void Brick::add(const Deposit& deposit, float half, std::size_t& spare_texels) {
  Texel texel{loaded(deposit.light)};
  const float brightness = texel.brightness();
  if (!std::isfinite(brightness)) return;
  texel.heading = loaded(deposit.heading) * brightness;
  texel.difference = half * brightness;
  const auto along = [&](int axis) {
    constexpr int steps = 1 << kernel::max_brick_level;
    return (2 * (deposit.place >> axis * kernel::max_brick_level & (steps - 1)) + 1) * cover_side() /
           (2 * steps);
  };
  cover_ |= 1 << (((is_volume() ? along(2) : 0) * cover_side() + along(1)) * cover_side() + along(0));
  if (!texels_.empty()) return texels_[index_of(deposit.place, level)] += texel;
  few_.push_back({texel, deposit.place});
  const std::size_t kept = pixels > 0 ? 0 : kept_texels;  // those that the camera sees have the first claim
  if (2 * few_.size() < texel_count(level) && spare_texels > kept) {
    --spare_texels;
    return;
  }
  spare_texels += few_.size() - 1;
  while (level > 0 && texel_count(level) + kept > spare_texels) --level;
  spare_texels -= std::min(spare_texels, texel_count(level));
  texels_ = gridded(level);
  few_ = std::vector<Photon>();
}

std::vector<Texel> Brick::gridded(int at_level) const {
  std::vector<Texel> texels(texel_count(at_level));
  for (const Photon& photon : few_) texels[index_of(photon.place, at_level)] += photon.texel;
  return texels;
}

std::vector<Texel> Brick::halved(const std::vector<Texel>& texels, int at_level) const {
  std::vector<Texel> coarse(texel_count(at_level - 1));
  const std::size_t last = (std::size_t{1} << at_level) - 1;
  for (std::size_t i = 0; i < texels.size(); ++i) {
    const auto along = [&](int axis) { return (i >> axis * at_level & last) >> 1 << axis * (at_level - 1); };
    coarse[along(0) | along(1) | along(2)] += texels[i];
  }
  return coarse;
}

Brick::Estimate Brick::estimate() const {
  constexpr double noise_weight = 1.5;  // grain is plainer to the eye than blur
  int at_level = level;
  while (texels_.empty() && at_level > 0 && texel_count(at_level) > few_.size() / 2) --at_level;
  std::vector<Texel> texels = texels_.empty() ? gridded(at_level) : texels_;
  const auto [all_signal, all_noise] = energies(texels);
  const auto cover_share =
      static_cast<float>(std::popcount<std::uint32_t>(cover_) / std::pow(cover_side(), dimensions_));
  Estimate best{};
  double least_risk = std::numeric_limits<double>::infinity();
  for (double finer_noise = 0;; --at_level) {
    // A few texels may agree between the halves by chance, and would then show as a pockmark. So their noise
    // is also judged by that of the finer ones, and counts for more.
    const auto [signal, own_noise] = energies(texels);
    const double noise = finer_noise = std::max(own_noise, finer_noise / (1.25 * texel_count(1)));
    const double doubt = at_level > 0 ? 1 + 4 / std::sqrt(texels.size()) : 1;
    const double lost_detail = std::max((all_signal - signal) - (all_noise - noise), 0.0);
    if (const double risk = lost_detail + noise_weight * doubt * noise; risk <= least_risk) {
      least_risk = risk;
      // The noise of wide texels makes blotches, which no later blur removes.
      best = {at_level,    texels,
              {},          cover_,
              cover_share, static_cast<float>(lost_detail + noise * (at_level < level - 1 ? 4 : 1))};
    }
    if (at_level == 0) break;
    texels = halved(texels, at_level);
  }
  best.whole = texels[0];
  return best;
}

}  // namespace raytrace
