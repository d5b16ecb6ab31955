#include "plan.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/file_stamp.hpp"
#include "cli/system/failure.hpp"
#include "names.hpp"

namespace raytrace::cli {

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
  for (const std::string& input : options.inputs) {
    if (options.output || scenes_ == 1 || !looks_like_output(input)) continue;
    throw UsageError(fmt::format("'{}' is not a scene; to write there, put -o before it", input));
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
  if (name.empty() || name.ends_with('/') || kind == FileStamp::Kind::folder) name = pattern_in(name, pass);
  if (!tile_shard_) return {name, pass, format_for(name, options_.format, pass)};

  // Shards that are all given the picture's name must not write one file.
  if (kind != FileStamp::Kind::other && !has_extension(name, ".part")) {
    name = std::filesystem::path(name).replace_extension().string() +
           fmt::format(".{}-of-{}.part", tile_shard_->index + 1, tile_shard_->count);
  }
  return {name, pass, std::nullopt};
}

/// Also notes the folder, if it is to be made.
std::string Plan::pattern_in(const std::string& folder, Pass pass) {
  for (std::size_t scene = 0; folder.ends_with('/') && scene < scenes_; ++scene) {
    folders_.insert(expand(folder, options_.inputs[scene], std::nullopt));
  }
  std::string file(name_field);
  if (pass != Pass::picture) file += fmt::format("_{}", pass_names[static_cast<int>(pass)]);
  if (options_.frames) file += "_%04d";
  file += extension_of(options_.format.value_or(ImageFormat::png));
  return std::filesystem::path(options_.frames ? with_percent_signs_doubled(folder) : folder) / file;
}

Job Plan::operator[](std::size_t index) const {
  const std::size_t step = index % frames_;
  Job job{.scene = index / frames_, .targets = patterns_};
  if (options_.frames) job.frame = options_.frames->first + static_cast<int>(step);
  if (frames_ > 1) job.time = static_cast<double>(step) / static_cast<double>(frames_ - 1);
  const auto frame = options_.frames ? std::optional(job.frame) : std::nullopt;
  for (auto& target : job.targets) target.name = expand(target.name, options_.inputs[job.scene], frame);
  return job;
}

bool Plan::takes(std::size_t index) const {
  // Taking turns spreads a costly stretch of a film over all the shards.
  const Shard shard = tile_shard_ ? Shard{} : options_.shard.value_or(Shard{});
  return static_cast<int>(index % shard.count) == shard.index;
}

std::vector<std::size_t> Plan::share() const {
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < size(); ++index) {
    if (takes(index)) indices.push_back(index);
  }
  return indices;
}

}  // namespace raytrace::cli
