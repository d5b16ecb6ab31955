#include "raytrace/image/format.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {

ImageFormat image_format_of(std::string_view path) {
  constexpr std::array<std::pair<std::string_view, ImageFormat>, 7> extensions{{{"", ImageFormat::png},
                                                                                {".png", ImageFormat::png},
                                                                                {".jpg", ImageFormat::jpeg},
                                                                                {".jpeg", ImageFormat::jpeg},
                                                                                {".hdr", ImageFormat::hdr},
                                                                                {".pfm", ImageFormat::pfm},
                                                                                {".exr", ImageFormat::exr}}};
  // The stand-in stem gives ".exr", which a script makes from an empty variable, its extension.
  const std::filesystem::path name = "x" + std::filesystem::path(path).filename().string();
  const std::string extension = lower_case(name.extension().string());
  for (const auto& [known, format] : extensions) {
    if (extension == known) return format;
  }
  throw Error(fmt::format("unknown image format '{}' in '{}'; use .png, .jpg, .exr, .hdr or .pfm",
                          printable(extension), printable(path)));
}

std::string_view name_of(ImageFormat format) {
  constexpr std::array<std::string_view, 5> names{"PNG", "JPEG", "HDR", "PFM", "EXR"};
  return names[static_cast<int>(format)];
}

}  // namespace raytrace
