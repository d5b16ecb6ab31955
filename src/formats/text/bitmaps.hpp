#pragma once

#include <memory>

#include "context.hpp"
#include "raytrace/formats/bitmap/read_bitmap.hpp"

namespace raytrace::language {

/// Reads a path, and loads the picture that it names.
inline std::shared_ptr<const Bitmap> read_bitmap_file(Statement& s, Context& context) {
  const std::filesystem::path path = context.read_path(s);
  const auto read = [&](Assets::Paths& /*side_files*/) {
    return std::make_shared<const Bitmap>(read_bitmap(path));
  };
  return reading_file(s.value_offset(), path, [&] { return context.asset<const Bitmap>(path, read); });
}

}  // namespace raytrace::language
