#pragma once

#include <optional>
#include <string>

#include "cli/report/console.hpp"
#include "fingerprint.hpp"
#include "snapshot.hpp"

namespace raytrace::cli {

/// Unset if the output has no checkpoint that can be read.
std::optional<SnapshotLabel> label_of_checkpoint(const std::string& output);

/// The two files beside an output that is not finished: OUT.checkpoint, from which the same command goes
/// on, and OUT.partial.png to look at. Trouble with them is a warning, and never stops a render.
class Checkpoint {
 public:
  /// Keeps nothing if `output` is unset. The label's fingerprint and seconds are filled in later.
  Checkpoint(const std::optional<std::string>& output, SnapshotLabel label, Fingerprint& fingerprint,
             Console& console);

  bool is_kept() const { return is_kept_; }
  bool has_resumed() const { return has_resumed_; }

  /// Fills the render from a checkpoint of the same film. Returns the seconds that went into it, or 0.
  double resume(Render& render);
  void save(Render& render, double seconds);
  /// Saves a viewable picture afterwards, and says where both are. The render cannot go on after that.
  void save_interrupted(Render& render, double seconds);
  /// For when the output has been written.
  void remove();

 private:
  void give_up(std::string_view cause);

  std::string path_;
  std::string partial_path_;
  bool is_kept_;
  bool has_files_ = false;
  bool has_resumed_ = false;
  SnapshotLabel label_;
  Fingerprint& fingerprint_;
  Console& console_;
};

}  // namespace raytrace::cli
