// From a finished film to files and streams.
#pragma once

#include <map>
#include <string>

#include "cli/command/plan.hpp"
#include "cli/report/outcome.hpp"
#include "cli/saving/snapshot.hpp"

namespace raytrace::cli {

Output output_for(const Target& target, const Finish& finish);

/// Denoises the film if asked, and writes the job's files. What goes to streams is left in the outcome.
void deliver_images(Film& film, const Job& job, const Finish& finish, Outcome& outcome);

/// The same for a shard's part.
void deliver_part(Render& render, const Job& job, const SnapshotLabel& label, Outcome& outcome);

/// Pipes and devices stay open from image to image, since their readers stop at the first end of file.
class Streams {
 public:
  /// Writes what the outcome holds for them, and closes those that it does not name.
  void send(Outcome& outcome);

 private:
  std::map<std::string, Descriptor> open_;
};

}  // namespace raytrace::cli
