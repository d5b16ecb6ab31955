#include "checkpoint.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/command/names.hpp"
#include "cli/system/output_file.hpp"
#include "raytrace/image/encode.hpp"
#include "raytrace/image/filter.hpp"

namespace raytrace::cli {
namespace {

std::string checkpoint_path(const std::string& output) { return output + ".checkpoint"; }

}  // namespace

std::optional<SnapshotLabel> label_of_checkpoint(const std::string& output) {
  const std::string path = checkpoint_path(output);
  if (stamp_of(path).kind != FileStamp::Kind::file) return std::nullopt;
  try {
    return Snapshot(path).label();
  } catch (const Error&) {
    return std::nullopt;  // `resume` says what is wrong with it
  }
}

Checkpoint::Checkpoint(const std::optional<std::string>& output, SnapshotLabel label,
                       Fingerprint& fingerprint, Console& console)
    : is_kept_(output.has_value()), label_(std::move(label)), fingerprint_(fingerprint), console_(console) {
  if (!output) return;
  path_ = checkpoint_path(*output);
  partial_path_ = preview_name(*output);
}

void Checkpoint::give_up(std::string_view cause) {
  console_.warn(fmt::format("going on without checkpoints: {}", cause));
  is_kept_ = false;
}

double Checkpoint::resume(Render& render) {
  if (!is_kept()) return 0;
  const FileStamp stamp = stamp_of(path_);
  if (stamp.kind == FileStamp::Kind::missing) return 0;
  try {
    if (stamp.kind != FileStamp::Kind::file || (stamp.size > 0 && !is_snapshot(path_))) {
      give_up(fmt::format("'{}' is some other file", path_));
      return 0;
    }
    has_files_ = true;
    const Snapshot saved(path_);
    const SnapshotLabel& label = saved.label();
    if (label.kind != label_.kind || label.shard != label_.shard || label.shard_count != label_.shard_count ||
        !saved.fits(render.film()) || label.fingerprint != fingerprint_.value()) {
      throw Error(fmt::format("'{}' comes from another scene or other options", path_));
    }
    saved.copy_to(render.film(), render.tile_states());
    console_.tell(fmt::format("going on from '{}'", path_));
    has_resumed_ = true;
    return label.seconds;
  } catch (const Error& error) {
    console_.warn(fmt::format("starting afresh: {}", error.what()));
    return 0;
  }
}

void Checkpoint::save(Render& render, double seconds) {
  if (!is_kept()) return;
  try {
    const auto fingerprint = fingerprint_.value();
    if (!fingerprint) throw Error("a file of the scene has changed since it was read, or is a pipe");
    label_.fingerprint = *fingerprint;
    label_.seconds = seconds;
    write_snapshot(label_, render, find_destination(path_));
    has_files_ = true;
  } catch (const std::exception&) {
    give_up(current_message());
  }
}

void Checkpoint::save_interrupted(Render& render, double seconds) {
  if (partial_path_.empty()) return;
  save(render, seconds);  // first, since whoever sent the signal may soon kill the process
  std::string message = "interrupted";
  try {
    const Finish& finish = label_.finish;
    const Output output{.exposure = finish.exposure, .tone_map = finish.tone_map, .alpha = finish.alpha};
    filter(render.film());
    write_file(find_destination(partial_path_), encode(render.film(), output), Effort::slight);
    message += fmt::format("; '{}' shows the picture so far", partial_path_);
  } catch (const std::exception&) {
    console_.warn(current_message());
  }
  console_.warn(message + (is_kept() ? "; the same command goes on from here" : ""));
}

void Checkpoint::remove() {
  if (!has_files_) return;
  ::unlink(partial_path_.c_str());
  ::unlink(path_.c_str());
}

}  // namespace raytrace::cli
