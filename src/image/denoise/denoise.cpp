#include "raytrace/image/denoise.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "base/module.hpp"
#include "image/develop/layers.hpp"
#include "image/develop/rows.hpp"
#include "image/filter/film_planes.hpp"
#include "kernel/dispatch.hpp"
#include "oidn.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

constexpr std::array<Channel, 3> lit_channels{Channel::red, Channel::green, Channel::blue};

void require_module() {
#ifndef RAYTRACE_HAS_OIDN
  throw Error(
      "this build of raytrace has no denoiser; install Open Image Denoise 2 with "
      "'scripts/install-denoiser.sh PREFIX', then build again with 'cmake -DOpenImageDenoise_ROOT=PREFIX'");
#endif
}

void smooth(const NoisyImage& image) {
  require_module();
  RAYTRACE_IMPORT(oidn, run_oidn)(image, tbb::this_task_arena::max_concurrency());
}

/// The three channels from `first` on, as triples.
BigVector<float> interleaved(const Film& film, Channel first, float low, float high) {
  const std::size_t count = film.plane(first).size();
  BigVector<float> triples(3 * count);
  for (int c = 0; c < 3; ++c) {
    const float* values = row_of(film, first, 0, c);
    for (std::size_t i = 0; i < count; ++i) triples[3 * i + c] = bounded(values[i], low, high);
  }
  return triples;
}

/// The passes show the first surface; the film's guides show what lies beyond mirrors and glass.
void see_through_glass(Film& film, std::span<float> albedo, std::span<float> normal) {
  const kernel::FilmKernel& kernel = kernel::named("").film;
  const kernel::FilmPlanes planes = planes_of(film);
  for (int y = 0; y < film.height(); ++y) {
    const std::size_t row = std::size_t{3} * y * film.width();
    kernel.read_guides(planes, y, &albedo[row], &normal[row]);
  }
}

/// Whether the pixel holds no surface, and has shown no noise from fog.
bool is_plain_sky(const Film& film, std::size_t place) {
  return std::ranges::all_of(
      std::array{Channel::normal_x, Channel::normal_y, Channel::normal_z, Channel::signal_noise},
      [&](Channel channel) {
        return !film.has(channel) || std::bit_cast<std::uint32_t>(film.plane(channel)[place]) == 0;
      });
}

/// The layer goes in premultiplied, like its guides, so its edges look like any other smooth edge.
void denoise_lit(Film& film, std::span<float> albedo, std::span<float> normal) {
  BigVector<float> color = interleaved(film, Channel::red, 0, std::numeric_limits<float>::max());
  smooth({film.width(), film.height(), color, albedo, normal});
  std::vector<float> cover(film.width());
  for (int y = 0; y < film.height(); ++y) {
    read_lit_cover(film, y, cover);
    for (int x = 0; x < film.width(); ++x) {
      // Nothing may bleed into the other layers, and a sky that shares this one has no noise to remove.
      const std::size_t i = static_cast<std::size_t>(y) * film.width() + x;
      if (is_plain_sky(film, i) || cover[x] < least_cover) continue;
      for (int c = 0; c < 3; ++c) film.plane(lit_channels[c])[i] = color[3 * i + c];
    }
  }
}

/// Turns a row's shade into its share of the cover. Where there is no cover it takes the mean of the nearest
/// few pixels that have some, since one pixel's noise drawn out along the row would pass for a feature.
void spread_behind(std::span<const float> cover, std::vector<float>& shade) {
  constexpr std::size_t few = 8;
  std::vector<std::size_t> seen;
  for (std::size_t x = 0; x < cover.size(); ++x) {
    if (cover[x] <= 0) continue;
    shade[x] /= cover[x];
    seen.push_back(x);
  }
  for (std::size_t x = 0, next = 0; x < cover.size() && !seen.empty(); ++x) {
    if (cover[x] > 0) {
      ++next;
      continue;
    }
    const bool from_left = next == seen.size() || (next > 0 && x - seen[next - 1] < seen[next] - x);
    const std::size_t first = from_left ? next - std::min(next, few) : next;
    const std::size_t last = from_left ? next : std::min(next + few, seen.size());
    shade[x] = 0;
    for (std::size_t i = first; i < last; ++i) shade[x] += shade[seen[i]] / static_cast<float>(last - first);
  }
}

/// The shadow is denoised as a grey picture of itself, and stored as a share of an open light of 1.
/// Where something hides the catcher, the shadow goes on behind it, so that the outline is no edge to ring
/// at.
void denoise_shadow(Film& film) {
  const std::span<const float> cover = film.plane(Channel::catcher_cover);
  const int width = film.width();
  BigVector<float> color(3 * cover.size());
  BigVector<float> albedo(3 * cover.size(), 1);
  BigVector<float> normal(3 * cover.size(), 0);
  for (std::size_t i = 0; i < cover.size(); ++i) normal[3 * i + 1] = 1;
  std::vector<float> shade(width);
  for (int y = 0; y < film.height(); ++y) {
    read_shade(film, y, shade);
    const std::size_t row = static_cast<std::size_t>(y) * width;
    spread_behind(cover.subspan(row, width), shade);
    for (int x = 0; x < width; ++x) std::fill_n(&color[3 * (row + x)], 3, shade[x]);
  }
  smooth({width, film.height(), color, albedo, normal});
  for (std::size_t i = 0; i < cover.size(); ++i) {
    film.plane(Channel::catcher_open)[i] = 1;
    film.plane(Channel::catcher_blocked)[i] =
        bounded((color[3 * i] + color[3 * i + 1] + color[3 * i + 2]) / 3, 0, 1);
  }
}

}  // namespace

void require_denoiser() {
  require_module();
  RAYTRACE_IMPORT(oidn, check_oidn)(tbb::this_task_arena::max_concurrency());
}

void denoise(Film& film) {
  if (!film.has(Channel::albedo_red) || !film.has(Channel::normal_x)) {
    throw Error("the render holds no albedo and normals to guide the denoiser");
  }
  // With so few neighbours to go by, the network changes even a flat colour.
  constexpr int shortest_side = 16;
  if (std::min(film.width(), film.height()) < shortest_side) return;
  BigVector<float> albedo = interleaved(film, Channel::albedo_red, 0, 1);
  BigVector<float> normal = interleaved(film, Channel::normal_x, -1, 1);
  if (film.has(Channel::guide_normal)) see_through_glass(film, albedo, normal);
  film.is_filtered = true;
  denoise_lit(film, albedo, normal);
  if (film.has(Channel::catcher_cover)) denoise_shadow(film);
}

}  // namespace raytrace
