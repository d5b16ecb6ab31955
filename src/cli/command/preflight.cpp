#include "preflight.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/system/destination.hpp"
#include "cli/system/failure.hpp"
#include "cli/system/output_file.hpp"
#include "names.hpp"
#include "raytrace/image/denoise.hpp"
#include "raytrace/image/encode.hpp"

namespace raytrace::cli {
namespace {

/// Tells when two outputs, however they are spelt, lead to one place.
class Claims {
 public:
  explicit Claims(const Options& options) : options_(options) {}

  /// `role` is the target's position in its job. A stream takes the same role of any number of jobs.
  void add(const Destination& destination, std::size_t scene, std::size_t role) {
    const bool stream = destination.is_stream();
    if (stream && destination.stamp.id == stamp_of("/dev/null").id) return;
    const auto place = stream ? Place(destination.stamp.id, "")
                              : Place(stamp_of(destination.folder()).id, destination.path.filename());
    const auto [entry, is_new] = owners_.try_emplace(place, scene, role);
    const auto [owner, owner_role] = entry->second;
    if (is_new || (stream && owner_role == role)) return;
    if (owner_role != role) throw UsageError(fmt::format("two outputs would go to '{}'", destination.name));
    if (owner == scene) {
      throw UsageError(fmt::format("every frame would go to '{}'; put %04d in the name", destination.name));
    }
    throw UsageError(
        fmt::format("'{}' and '{}' would both go to '{}'; give -o a folder/ or a name with {{name}}, and "
                    "tell like names apart by {{ext}} or {{folder}}, as in -o 'out/{{name}}.{{ext}}.png'",
                    options_.inputs[owner], options_.inputs[scene], destination.name));
  }

 private:
  using Place = std::pair<FileId, std::string>;

  const Options& options_;
  std::map<Place, std::pair<std::size_t, std::size_t>> owners_;
};

void check_stream(const Destination& destination, const Options& options) {
  if (!destination.descriptor) return;
  if (destination.stamp.kind == FileStamp::Kind::missing) fail_to("write", destination.name, EBADF);
  if (::isatty(*destination.descriptor) == 1) {
    throw UsageError("an image would go to the terminal; send it to a pipe or a file");
  }
  if (options.json && destination.descriptor == STDOUT_FILENO) {
    throw UsageError("--json and an image cannot share standard output");
  }
}

void check_writable(const Destination& destination, std::set<std::filesystem::path>& proven_folders) {
  if (destination.descriptor) return;
  if (destination.stamp.kind != FileStamp::Kind::missing && ::access(destination.path.c_str(), W_OK) != 0) {
    fail_to("write", destination.name);
  }
  // Only trying tells: permission bits know nothing of quotas, mounts and servers.
  if (!destination.is_stream() && proven_folders.insert(destination.folder()).second) {
    const OutputFile trial(destination);
  }
}

void check_features(const Options& options, const Target& picture) {
  if (options.denoise && picture.format) require_denoiser();
  if (!options.alpha || !picture.format) return;
  try {
    check_output({.format = *picture.format, .alpha = true}, 1, 1);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

void make_folders(const Plan& plan) {
  for (const auto& folder : plan.folders()) {
    std::error_code problem;
    std::filesystem::create_directories(folder, problem);
    if (problem) fail_to("make the folder", folder, problem.value());
  }
}

}  // namespace

Preflight::Preflight(const Options& options, const Plan& plan) {
  if (options.check) return;
  check_features(options, plan[0].picture());
  make_folders(plan);

  Claims claims(options);
  std::set<std::filesystem::path> proven_folders;
  for (std::size_t index = 0; index < plan.size(); ++index) {
    const Job job = plan[index];
    const bool skipped = options.skip_existing && is_drawn_already(job);
    for (std::size_t role = 0; role < job.targets.size(); ++role) {
      const Destination destination = find_destination(job.targets[role].name);
      check_stream(destination, options);
      if (!skipped) check_writable(destination, proven_folders);
      claims.add(destination, job.scene, role);
      if (!skipped) note_output(job.targets[role].name, destination.stamp, plan.takes(index));
    }
    const std::string preview = preview_name(job.picture().name);
    if (!skipped) note_output(preview, stamp_of(preview), plan.takes(index));
  }
  for (const auto& input : options.inputs) {
    protect(input, input == standard_stream ? stamp_of(STDIN_FILENO) : stamp_of(input));
  }
}

void Preflight::note_output(const std::string& name, const FileStamp& stamp, bool is_ours) {
  if (stamp.kind != FileStamp::Kind::file) return;
  existing_[stamp.id] = name;
  overwrites_files_ |= is_ours;
}

void Preflight::protect(const std::filesystem::path& input, const FileStamp& stamp) const {
  const auto found = existing_.find(stamp.id);
  if (found == existing_.end()) return;
  // Once an output has been replaced, a new file may get its number.
  if (find_destination(found->second).stamp.id == stamp.id) {
    throw UsageError(
        fmt::format("an output would overwrite the input '{}'; choose another name with -o", input.string()));
  }
}

bool is_drawn_already(const Job& job) {
  return std::ranges::all_of(job.targets, [](const Target& target) {
    const Destination destination = find_destination(target.name);
    return !destination.is_stream() && destination.stamp.size > 0;
  });
}

}  // namespace raytrace::cli
