#include "names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/system/failure.hpp"
#include "formats/particles/particles.hpp"

namespace raytrace::cli {
namespace {

namespace fs = std::filesystem;

/// In "T0.5", "run.100" and LAMMPS's "dump.melt", what follows the dot tells one file from the next.
bool ends_in_format(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension.find_first_of("0123456789") == 1) return has_extension(path, ".3mf");
  return !is_particle_file(path) || is_particle_file("any" + extension);
}

/// "water" for "data/water.xyz.gz".
std::string name_of_scene(const std::string& input) {
  if (input == standard_stream) return "stdin";
  const fs::path path = has_extension(input, ".gz") ? fs::path(input).stem() : fs::path(input).filename();
  return ends_in_format(path) ? path.stem() : path;
}

/// What a field stands for, if the text starts with one.
std::optional<std::pair<std::string_view, std::string>> field_at(std::string_view text,
                                                                 const std::string& input) {
  if (text.starts_with(name_field)) return {{name_field, name_of_scene(input)}};
  if (text.starts_with("{ext}")) {
    const std::string rest = fs::path(input).filename().string().substr(
        input == standard_stream ? 1 : name_of_scene(input).size());
    return {{"{ext}", rest.substr(rest.empty() ? 0 : 1)}};
  }
  const fs::path folder = fs::path(input).parent_path();
  if (text.starts_with("{dir}")) return {{"{dir}", folder.empty() ? "." : folder}};
  if (text.starts_with("{folder}"))
    return {{"{folder}", fs::absolute(input).lexically_normal().parent_path().filename()}};
  return std::nullopt;
}

/// The length of the `%d` or `%0Nd` that the text starts with, or 0.
std::size_t frame_field_length(std::string_view text) {
  if (text.starts_with("%d")) return 2;
  const bool is_padded = text.size() >= 4 && text.starts_with("%0") && text[2] >= '1' && text[2] <= '9';
  return is_padded && text[3] == 'd' ? 4 : 0;
}

bool names_video(const fs::path& path) {
  constexpr std::array extensions{".mp4", ".m4v",  ".mov", ".mkv", ".webm", ".avi",
                                  ".mpg", ".mpeg", ".wmv", ".ogv", ".gif"};
  return std::ranges::any_of(extensions,
                             [&](const char* extension) { return has_extension(path, extension); });
}

}  // namespace

bool looks_like_output(const std::string& name) {
  if (name.ends_with('/') || names_video(name)) return true;
  try {
    image_format_of(name);
  } catch (const Error&) {
    return false;
  }
  return fs::path(name).has_extension();
}

bool has_extension(const fs::path& path, std::string_view extension) {
  return lower_case(path.extension().native()) == extension;
}

std::string extension_of(ImageFormat format) {
  return format == ImageFormat::jpeg ? ".jpg" : "." + lower_case(name_of(format));
}

ImageFormat format_for(const std::string& name, std::optional<ImageFormat> given, Pass pass) {
  if (given && !fs::path(name).has_extension()) return *given;
  ImageFormat format{};
  try {
    format = image_format_of(name);
  } catch (const Error& error) {
    if (given) return *given;
    if (names_video(name)) {
      throw UsageError(
          fmt::format("raytrace writes images, not video; pipe the frames to ffmpeg: raytrace SCENE --frames "
                      "0:99 -o - | ffmpeg -f image2pipe -i - VIDEO{}",
                      fs::path(name).extension().string()));
    }
    throw UsageError(error.what());
  }
  if (pass == Pass::picture && given && format != *given) {
    throw UsageError(
        fmt::format("--format asks for {}, but '{}' names {}", name_of(*given), name, name_of(format)));
  }
  return format;
}

std::string expand(std::string_view pattern, const std::string& input, std::optional<int> frame) {
  std::string name;
  while (!pattern.empty()) {
    std::size_t length = 1;
    if (const auto field = pattern.starts_with('{') ? field_at(pattern, input) : std::nullopt) {
      name += field->second;
      length = field->first.size();
    } else if (frame && frame_field_length(pattern) > 0) {
      length = frame_field_length(pattern);
      name += fmt::format("{:0{}}", *frame, length == 4 ? pattern[2] - '0' : 1);
    } else {
      name += pattern.front();
      if (frame && pattern.starts_with("%%")) length = 2;
    }
    pattern.remove_prefix(length);
  }
  return name;
}

std::string preview_name(const std::string& output) { return output + ".partial.png"; }

std::string with_percent_signs_doubled(std::string_view text) {
  std::string doubled;
  for (const char letter : text) doubled.append(letter == '%' ? 2 : 1, letter);
  return doubled;
}

}  // namespace raytrace::cli
