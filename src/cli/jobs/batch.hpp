#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "cli/command/preflight.hpp"
#include "cli/loading/loader.hpp"
#include "cli/loading/named_files.hpp"
#include "cli/report/console.hpp"
#include "cli/report/reporter.hpp"
#include "deliver.hpp"

namespace raytrace::cli {

/// Takes jobs through loading, drawing and reporting. Loading and reporting go in order, and small images
/// are drawn several at a time, so that no core waits for a parser or a disk.
class Batch {
 public:
  /// Throws for what can be found wrong before any work. `listener` hears of every load.
  Batch(const Options& options, const Plan& plan, Console& console, Loader::Listener listener = {});

  /// A job that fails spares the rest, unless it shows wrong usage or a stream breaks.
  ExitStatus run(std::span<const std::size_t> jobs);

  /// Before running again: the scenes may have changed, and more outputs exist.
  void refresh();

 private:
  struct Work;
  using WorkPointer = std::shared_ptr<Work>;

  void protect_inputs(std::size_t scene, const Sources& sources);
  void survey_scenes();
  void survey_frames();
  void refuse_unused_definitions() const;

  void load(Work& work);
  WorkPointer load_next();
  std::size_t overlap_for(const Work& work) const;
  WorkPointer run_wave(WorkPointer first, Reporter& reporter);
  void draw(Work& work);
  void report(Work& work, Reporter& reporter);

  const Options& options_;
  const Plan& plan_;
  Console& console_;
  Preflight preflight_;
  NamedFiles named_files_;
  Loader loader_;
  Streams streams_;

  std::span<const std::size_t> waiting_;
  std::atomic<bool> abandoned_ = false;
  std::atomic<bool> images_are_quick_ = false;
};

}  // namespace raytrace::cli
