// Formats whose rows can be compressed apart are made a band at a time, so that no step holds a second copy
// of the image.
#pragma once

#include <functional>

#include "raytrace/image/encode.hpp"

namespace raytrace {

/// The bytes for the rows from `first` up to `last`. Several threads may call it at once.
using BandEncoder = std::function<FileBytes(int first, int last)>;

/// Encodes the bands in parallel, and appends them to the file from the top down.
void append_bands(FileBytes& file, int height, int band_rows, const BandEncoder& encode);

/// Unlike `insert`, this is one block copy whatever the vector's allocator.
void append(FileBytes& file, const void* bytes, std::size_t count);

}  // namespace raytrace
