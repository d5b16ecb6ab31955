// Parsing a text file on all cores while it is being read.
#pragma once

#include <atomic>
#include <functional>

#include "input.hpp"

namespace raytrace {

/// Stores what was parsed from one block. It may be empty.
using KeepBlock = std::function<void()>;

/// Reads `most` lines, or all that are left, and returns how many. `parse` runs on several blocks at once;
/// what it returns runs on one at a time, in the file's order, while the block's text is still valid. Of
/// several exceptions the one from the earliest block comes out. Where blocks end never depends on threads.
/// Once `*stop` is true no more is read, and the blocks under way are still parsed and kept.
std::size_t parse_blocks(Input& input, std::size_t most, const std::function<KeepBlock(Lines)>& parse,
                         const std::atomic<bool>* stop = nullptr);

/// Joins a block's values to those of the blocks before it.
template <class Values, class More>
void append(Values& values, const More& more) {
  values.insert(values.end(), more.begin(), more.end());
}

}  // namespace raytrace
