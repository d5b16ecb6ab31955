#include "windows.hpp"

#include <algorithm>

namespace raytrace {
namespace {

constexpr std::size_t most_windows = 1 << 16;
constexpr int first_pilot = 1 << 30;  // among a window's points

}  // namespace

std::array<Windows::Window, 4> Windows::Window::quarters() const {
  const auto quarter = [&](double x, double y) {
    return Window{source, center + u * x + v * y, u / 2.0, v / 2.0, score() / 16};
  };
  return {quarter(-0.5, -0.5), quarter(0.5, -0.5), quarter(0.5, 0.5), quarter(-0.5, 0.5)};
}

Windows::Windows(const CompiledScene& scene, std::uint32_t seed) : seed_(seed) {
  const kernel::List<kernel::PhotonSource>& sources = scene.data.photons.sources;
  const int depth = sources.size < 4 ? 3 : sources.size < 16 ? 2 : 1;
  for (std::int32_t source = 0; source < sources.size; ++source) {
    const PhotonTargets& targets = scene.photon_targets[source];
    if (sources.items[source].kind == kernel::PhotonSource::lamps) {
      add_cube(source, targets, depth);
      continue;
    }
    const ViewAxes axes(loaded(sources.items[source].axis), {0.31, 0.83, 0.47});  // askew, as few shapes are
    std::vector<Disc> discs;
    for (const auto& [center, radius] : targets.balls)
      discs.push_back({center - axes.forward * glm::dot(center, axes.forward), radius});
    add_cut({source, glm::dvec3(0), axes.right * targets.reach, axes.up * targets.reach}, discs, depth + 1);
  }
}

void Windows::add_cube(std::int32_t source, const PhotonTargets& targets, int depth) {
  const glm::dmat3 axes(1);
  for (int face = 0; face < 6; ++face) {
    const glm::dvec3 out = axes[face / 2] * (face % 2 == 0 ? 1.0 : -1.0);
    std::vector<Disc> discs;
    for (const auto& [center, radius] : targets.balls) {
      const double ahead = glm::dot(center, out);
      if (ahead > radius) discs.push_back({center / ahead, radius / ahead});
    }
    add_cut({source, out, axes[(face / 2 + 1) % 3], axes[(face / 2 + 2) % 3]}, discs, depth);
  }
}

/// Cuts it `depth` times, and further until it is no wider than any disc near it.
void Windows::add_cut(Window window, std::vector<Disc> discs, int depth) {
  const double half = glm::length(window.u);
  std::erase_if(discs, [&](const Disc& disc) {
    return glm::distance(disc.center, window.center) > 1.5 * half + disc.radius;
  });
  window.is_aimed = !discs.empty();
  std::erase_if(discs, [&](const Disc& disc) { return disc.radius >= half; });
  if (depth <= 0 && (discs.empty() || windows_.size() > most_windows)) return windows_.push_back(window);
  for (const Window& quarter : window.quarters()) add_cut(quarter, discs, depth - 1);
}

kernel::PhotonRun Windows::run_of(std::size_t index, double margin, int first, int count) const {
  const Window& window = windows_[index];
  const glm::dvec3 u = window.u * margin;
  const glm::dvec3 v = window.v * margin;
  return {.source = window.source,
          .corner = stored(window.center - u - v),
          .u = stored(2.0 * u),
          .v = stored(2.0 * v),
          .seed = (static_cast<std::uint32_t>(index) * 0x9E3779B9U) ^ (seed_ * 0x85EBCA6BU),
          .first = first,
          .count = count,
          .share = static_cast<float>(1 / (count * margin * margin))};
}

/// A window's best share of the photons goes with the root of the variance that one of them brings.
bool Windows::score_new(PhotonTracer& tracer, Bricks& bricks, int pilots, const std::atomic<bool>* stop) {
  constexpr double margin = 1.25;  // so that a window notices a sliver of what its neighbour holds
  std::vector<std::size_t> unscored;
  std::vector<kernel::PhotonRun> runs;
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    if (windows_[i].own) continue;
    unscored.push_back(i);
    runs.push_back(run_of(i, margin, first_pilot, pilots));
  }
  std::vector<double> variances(runs.size());
  const bool is_whole = tracer.trace(runs, stop, [&](std::span<const DepositList> lists) {
    for (const DepositList& list : lists) {
      for (std::size_t row = 0; row < list.size(); ++row) {
        const Deposit deposit = list[row];
        variances[(list.first_photon + deposit.slot) / pilots] += bricks.variance_from(deposit);
      }
    }
  });
  for (std::size_t i = 0; is_whole && i < unscored.size(); ++i)
    windows_[unscored[i]].own = std::sqrt(variances[i] * pilots);
  return is_whole;
}

/// A few pilots can meet a caster and still all miss a small thing that it lights. So the dark windows that
/// are aimed get more, and then all do for as long as no light is found.
bool Windows::look_again(PhotonTracer& tracer, Bricks& bricks, const std::atomic<bool>* stop,
                         const std::function<bool()>& should_end) {
  constexpr std::ptrdiff_t first_pilots = 1 << 15;
  constexpr std::ptrdiff_t most_pilots = 1 << 21;
  for (std::ptrdiff_t pilots = first_pilots; pilots <= most_pilots && bricks.any_seen(); pilots *= 8) {
    if (should_end() || (pilots > first_pilots && carry_light())) break;
    const auto is_doubtful = [&](const Window& window) {
      return window.is_dark() && (window.is_aimed || pilots > first_pilots);
    };
    const std::ptrdiff_t count = std::ranges::count_if(windows_, is_doubtful);
    const auto packets = static_cast<int>(count > 0 ? pilots / count / kernel::max_lanes : 0);
    if (packets < 4) continue;
    for (Window& window : windows_) {
      if (is_doubtful(window)) window.own.reset();
    }
    if (!score_new(tracer, bricks, packets * kernel::max_lanes, stop)) return false;
  }
  return true;
}

/// A thin strip of light, as through a slit, may go on in a larger neighbour whose pilots all missed it.
bool Windows::borders_finer_light(const Window& window, std::span<const Window* const> lit) {
  const double half = glm::length(window.u);
  return std::ranges::any_of(lit, [&](const Window* other) {
    const glm::dvec3 offset = other->center - window.center;
    if (other->source != window.source || glm::dot(offset, offset) > 4 * half * half) return false;
    const double other_half = glm::length(other->u);
    const double gap =
        std::max(std::abs(glm::dot(offset, window.u)), std::abs(glm::dot(offset, window.v))) / half - half;
    return other_half < half / 3 && gap < 1.5 * other_half;
  });
}

bool Windows::steer(PhotonTracer& tracer, Bricks& bricks, std::size_t wanted, const std::atomic<bool>* stop,
                    const std::function<bool()>& should_end) {
  constexpr int most_rounds = 20;
  for (int round = 0;; ++round) {
    std::vector<const Window*> newly_lit;
    for (const Window& window : windows_) {
      if (!window.own) newly_lit.push_back(&window);
    }
    if (!score_new(tracer, bricks, static_cast<int>(wanted / 12 / kernel::max_lanes + 2) * kernel::max_lanes,
                   stop))
      return false;
    if (round == 0 && !look_again(tracer, bricks, stop, should_end)) return false;
    std::erase_if(newly_lit, [](const Window* window) { return window->is_dark(); });
    if (round == most_rounds || windows_.size() > most_windows || should_end()) return true;
    const double most = total_score() / static_cast<double>(wanted);
    std::vector<Window> cut;
    for (const Window& window : windows_) {
      if (window.score() > most || (window.is_dark() && borders_finer_light(window, newly_lit))) {
        std::ranges::copy(window.quarters(), std::back_inserter(cut));
      } else {
        cut.push_back(window);
      }
    }
    if (cut.size() == windows_.size()) return true;
    windows_ = std::move(cut);
  }
}

double Windows::total_score() const {
  double total = 0;
  for (const Window& window : windows_) total += window.score();
  return total;
}

std::vector<kernel::PhotonRun> Windows::runs(int pass, double photons) const {
  const double total = total_score();
  std::vector<kernel::PhotonRun> runs;
  for (std::size_t i = 0; i < windows_.size(); ++i) {
    const double share = total > 0 ? windows_[i].score() / total : 0;
    const int count =
        kernel::max_lanes * std::max(1, static_cast<int>(std::lround(photons * share / kernel::max_lanes)));
    // Past the last number that a photon can have, the points start again with another scramble.
    const int passes = first_pilot / count;
    runs.push_back(run_of(i, 1, pass % passes * count, count));
    runs.back().seed += static_cast<std::uint32_t>(pass / passes);
  }
  return runs;
}

}  // namespace raytrace
