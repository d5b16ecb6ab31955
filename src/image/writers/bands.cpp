#include "bands.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

namespace raytrace {

void append_bands(FileBytes& file, int height, int band_rows, const BandEncoder& encode) {
  int next_row = 0;
  const auto take_band = [&](tbb::flow_control& control) {
    if (next_row >= height) control.stop();
    return std::exchange(next_row, next_row + band_rows);
  };
  const auto encode_band = [&](int first) { return encode(first, std::min(first + band_rows, height)); };
  const auto append_band = [&](const FileBytes& band) { append(file, band.data(), band.size()); };
  tbb::parallel_pipeline(
      2 * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, take_band) &
          tbb::make_filter<int, FileBytes>(tbb::filter_mode::parallel, encode_band) &
          tbb::make_filter<FileBytes, void>(tbb::filter_mode::serial_in_order, append_band));
}

void append(FileBytes& file, const void* bytes, std::size_t count) {
  file.resize(file.size() + count);
  std::copy_n(static_cast<const char*>(bytes), count, file.data() + file.size() - count);
}

}  // namespace raytrace
