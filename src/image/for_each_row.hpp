#pragma once

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include "rows.hpp"

namespace raytrace {

/// Calls `use(y, row)` for every row, in parallel.
template <class Use>
void for_each_row(const RowSource& source, Use use) {
  tbb::parallel_for(tbb::blocked_range<int>(0, source.height, 16), [&](const auto& band) {
    Row row(source.width);
    for (int y = band.begin(); y < band.end(); ++y) {
      source.fill(y, row);
      use(y, row);
    }
  });
}

}  // namespace raytrace
