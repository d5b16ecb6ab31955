#include "plan.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "raytrace/base/text.hpp"
#include "raytrace/formats/particles/particles.hpp"
#include "system/failure.hpp"
#include "system/file_stamp.hpp"

namespace raytrace::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_field = "{name}";

bool has_extension(const fs::path& path, std::string_view extension) {
  return lower_case(path.extension().native()) == extension;
}

/// In "T0.5", "run.100" and LAMMPS's "dump.melt", what follows the dot tells one file from the next.
bool ends_in_format(const fs::path& path) {
  const std::string extension = path.extension();
  if (extension.find_first_of("0123456789") == 1) return false;
  return !is_particle_file(path) || is_particle_file("any" + extension);
}

/// "water" for "data/water.xyz.gz".
std::string name_of_scene(const std::string& input) {
  if (input == standard_stream) return "stdin";
  const fs::path path = has_extension(input, ".gz") ? fs::path(input).stem() : fs::path(input).filename();
  return ends_in_format(path) ? path.stem() : path;
}

std::string extension_of(ImageFormat format) {
  return format == ImageFormat::jpeg ? ".jpg" : "." + lower_case(name_of(format));
}

/// The format that a name's extension, or else `--format`, picks.
ImageFormat format_for(const std::string& name, const Options& options, Pass pass) {
  if (options.format && !fs::path(name).has_extension()) return *options.format;
  ImageFormat format{};
  try {
    format = image_format_of(name);
  } catch (const Error& error) {
    if (options.format) return *options.format;
    throw UsageError(error.what());
  }
  if (pass == Pass::picture && options.format && format != *options.format) {
    throw UsageError(fmt::format("--format asks for {}, but '{}' names {}", name_of(*options.format), name,
                                 name_of(format)));
  }
  return format;
}

/// The length of the `%d` or `%0Nd` that the text starts with, or 0.
std::size_t frame_field_length(std::string_view text) {
  if (text.starts_with("%d")) return 2;
  return text.size() >= 4 && text.starts_with("%0") && text[2] >= '1' && text[2] <= '9' && text[3] == 'd' ? 4
                                                                                                          : 0;
}

std::string with_percent_signs_doubled(std::string_view text) {
  std::string doubled;
  for (const char letter : text) doubled.append(letter == '%' ? 2 : 1, letter);
  return doubled;
}

}  // namespace

Plan::Plan(const Options& options)
    : options_(options),
      scenes_(options.merge ? 1 : options.inputs.size()),
      frames_(options.frames ? options.frames->count() : 1) {
  if (size() > max_images) {
    throw UsageError(fmt::format("{} images are past the limit of {} for one command", size(), max_images));
  }
  if (options.check) return;
  if (!options.output && (options.merge || options.inputs.front() == standard_stream)) {
    throw UsageError("name the image with -o");
  }
  const bool names_part = options.output && has_extension(*options.output, ".part");
  if (options.shard && size() == 1 && (!options.frames || names_part)) tile_shard_ = options.shard;
  if (names_part && !tile_shard_) throw UsageError("a .part file holds a --shard of a single image");

  if (!tile_shard_) {  // a part holds its passes, for the merge to write
    for (const auto& [pass, name] : options.passes) patterns_.push_back(pattern_for(name, pass));
  }
  patterns_.push_back(pattern_for(options.output.value_or(""), Pass::picture));
}

/// An empty name stands for the current folder.
Target Plan::pattern_for(std::string name, Pass pass) {
  const auto kind = name == standard_stream ? FileStamp::Kind::other : stamp_of(name).kind;
  const bool makes_folder = name.ends_with('/');
  if (name.empty() || makes_folder || kind == FileStamp::Kind::folder) {
    std::string file(name_field);
    if (pass != Pass::picture) file += fmt::format("_{}", pass_names[static_cast<int>(pass)]);
    if (options_.frames) {
      file += "_%04d";
      name = with_percent_signs_doubled(name);
    }
    for (std::size_t scene = 0; makes_folder && scene < scenes_; ++scene) {
      folders_.insert(expand(name, {.scene = scene, .targets = {}}));
    }
    name = (fs::path(name) / file).string() + extension_of(options_.format.value_or(ImageFormat::png));
  }
  if (!tile_shard_) return {name, pass, format_for(name, options_, pass)};

  // Shards that are all given the picture's name must not write one file.
  if (kind != FileStamp::Kind::other && !has_extension(name, ".part")) {
    name = fs::path(name).replace_extension().string() +
           fmt::format(".{}-of-{}.part", tile_shard_->index + 1, tile_shard_->count);
  }
  return {name, pass, std::nullopt};
}

std::string Plan::expand(std::string_view pattern, const Job& job) const {
  std::string name;
  while (!pattern.empty()) {
    std::size_t length = 1;
    if (pattern.starts_with(name_field)) {
      name += name_of_scene(options_.inputs[job.scene]);
      length = name_field.size();
    } else if (options_.frames && frame_field_length(pattern) > 0) {
      length = frame_field_length(pattern);
      name += fmt::format("{:0{}}", job.frame, length == 4 ? pattern[2] - '0' : 1);
    } else {
      name += pattern.front();
      if (options_.frames && pattern.starts_with("%%")) length = 2;
    }
    pattern.remove_prefix(length);
  }
  return name;
}

Job Plan::operator[](std::size_t index) const {
  const std::size_t step = index % frames_;
  Job job{.scene = index / frames_, .targets = patterns_};
  if (options_.frames) job.frame = options_.frames->first + static_cast<int>(step);
  if (frames_ > 1) job.time = static_cast<double>(step) / static_cast<double>(frames_ - 1);
  for (auto& target : job.targets) target.name = expand(target.name, job);
  return job;
}

std::vector<std::size_t> Plan::share() const {
  // Taking turns spreads a costly stretch of a film over all the shards.
  const Shard shard = tile_shard_ ? Shard{} : options_.shard.value_or(Shard{});
  std::vector<std::size_t> indices;
  for (std::size_t index = shard.index; index < size(); index += shard.count) indices.push_back(index);
  return indices;
}

}  // namespace raytrace::cli
