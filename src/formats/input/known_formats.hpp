#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace raytrace {

/// One that people are likely to bring, and that no reader takes.
struct KnownFormat {
  enum class Kind { model, particles, image, scene };

  std::string_view name;  ///< with its article
  Kind kind;
};

/// By the path's extension.
std::optional<KnownFormat> unreadable_format(const std::filesystem::path& path);

}  // namespace raytrace
