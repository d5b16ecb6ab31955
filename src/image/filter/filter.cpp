#include "raytrace/image/filter.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "film_planes.hpp"
#include "kernel/dispatch.hpp"

namespace raytrace {
namespace {

constexpr int side = kernel::max_filter_side;

/// Rows that are filtered, and wait until their neighbours have read the film as it was.
class Strip {
 public:
  Strip(const Film& film, int top, int height)
      : top_(top),
        height_(height),
        width_(film.width()),
        channels_{Channel::red, Channel::green, Channel::blue} {
    if (film.has(Channel::catcher_blocked)) channels_.push_back(Channel::catcher_blocked);
    values_ = room_for<float>(channels_.size() * plane_size());
  }

  kernel::FilteredRows rows_from(int x, int y) {
    const auto start = [&](std::size_t plane) {
      return plane < channels_.size() ? &values_[plane * plane_size() + (y - top_) * width_ + x] : nullptr;
    };
    return {{start(0), start(1), start(2)}, start(3), width_};
  }

  void copy_to(Film& film) const {
    for (std::size_t i = 0; i < channels_.size(); ++i)
      std::copy_n(&values_[i * plane_size()], plane_size(), &film.plane(channels_[i])[top_ * width_]);
  }

 private:
  std::size_t plane_size() const { return height_ * width_; }

  std::size_t top_, height_, width_;
  std::vector<Channel> channels_;
  BigVector<float> values_;
};

using Scratches = tbb::enumerable_thread_specific<BigVector<float>>;

Strip filtered_strip(const kernel::FilmKernel& kernel, Film& film, int top, int bottom,
                     Scratches& scratches) {
  const kernel::FilmPlanes planes = planes_of(film);
  std::vector<kernel::Area> areas;
  for (int y = top; y < bottom; y += side) {
    for (int x = 0; x < film.width(); x += side)
      areas.push_back({x, y, std::min(side, film.width() - x), std::min(side, bottom - y)});
  }
  Strip strip(film, top, bottom - top);
  const auto filter_some = [&](std::size_t first, std::size_t last) {
    BigVector<float>& scratch = scratches.local();
    scratch.resize(kernel.scratch_size(side));
    for (std::size_t i = first; i < last; ++i)
      kernel.filter(planes, areas[i], scratch.data(), strip.rows_from(areas[i].x, areas[i].y));
  };
  in_parallel(areas.size(), filter_some, 1);
  return strip;
}

}  // namespace

bool awaits_filter(const Film& film) { return film.has(Channel::signal_noise) && !film.is_filtered; }

void filter(Film& film, std::string_view instruction_set) {
  if (!awaits_filter(film)) return;
  const kernel::FilmKernel& kernel = kernel::named(instruction_set).film;
  constexpr int strip_pixels = 1 << 22;
  const int rows = std::max(strip_pixels / film.width() / side, 1) * side;
  Scratches scratches;
  Strip waiting = filtered_strip(kernel, film, 0, std::min(rows, film.height()), scratches);
  for (int top = rows; top < film.height(); top += rows) {
    Strip next = filtered_strip(kernel, film, top, std::min(top + rows, film.height()), scratches);
    std::exchange(waiting, std::move(next)).copy_to(film);
  }
  waiting.copy_to(film);
  film.is_filtered = true;
}

}  // namespace raytrace
