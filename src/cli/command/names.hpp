// The names of outputs: the fields in them, and the formats that they stand for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "options.hpp"

namespace raytrace::cli {

constexpr std::string_view name_field = "{name}";

/// In any letter case. `extension` is in lower case, with its dot.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// Whether the name is that of an image, a video or a folder, and so of no input.
bool looks_like_output(const std::string& name);

std::string extension_of(ImageFormat format);

/// The format that a name's extension picks, or else `given`, which is that of `--format`. Throws UsageError.
ImageFormat format_for(const std::string& name, std::optional<ImageFormat> given, Pass pass);

/// Fills in `{name}`, `{ext}`, `{folder}` and `{dir}` from the input's path. With a frame, `%d`, `%0Nd` and
/// `%%` have a meaning too.
std::string expand(std::string_view pattern, const std::string& input, std::optional<int> frame);

/// Where an interrupted render leaves its picture so far.
std::string preview_name(const std::string& output);

/// Text that `expand` gives back as it is, though there is a frame.
std::string with_percent_signs_doubled(std::string_view text);

}  // namespace raytrace::cli
