#include "deliver.hpp"

#include <algorithm>

#include "cli/system/output_file.hpp"
#include "cli/system/stopwatch.hpp"
#include "raytrace/image/denoise.hpp"
#include "raytrace/image/filter.hpp"

namespace raytrace::cli {
namespace {

constexpr double great_effort_seconds = 1;

}  // namespace

Output output_for(const Target& target, const Finish& finish) {
  return {target.format.value_or(ImageFormat::png), target.pass, finish.exposure, finish.tone_map,
          finish.alpha && target.pass == Pass::picture};
}

void deliver_images(Film& film, const Job& job, const Finish& finish, Outcome& outcome) {
  auto& seconds = outcome.costs.seconds;
  const Effort effort = outcome.costs.total_seconds() < great_effort_seconds ? Effort::slight : Effort::great;
  Stopwatch watch;
  if (finish.denoise) denoise(film);
  filter(film, finish.instruction_set);
  seconds[Costs::denoise] += watch.lap();
  for (const Target& target : job.targets) {
    FileBytes bytes = encode(film, output_for(target, finish));
    seconds[Costs::encode] += watch.lap();
    Destination destination = find_destination(target.name);
    if (destination.is_stream()) {
      outcome.piped.push_back({std::move(destination), std::move(bytes)});
    } else {
      write_file(std::move(destination), bytes, effort);
    }
    seconds[Costs::write] += watch.lap();
  }
}

void deliver_part(Render& render, const Job& job, const SnapshotLabel& label, Outcome& outcome) {
  const Stopwatch watch;
  // A part is its command's only output, so in a stream it need not wait its turn.
  write_snapshot(label, render, find_destination(job.picture().name));
  outcome.costs.seconds[Costs::write] += watch.seconds();
}

void Streams::send(Outcome& outcome) {
  if (outcome.piped.empty()) return;
  const Stopwatch watch;
  std::erase_if(open_, [&](const auto& stream) {
    return std::ranges::none_of(outcome.piped,
                                [&](auto& piped) { return piped.destination.name == stream.first; });
  });
  for (const auto& [destination, bytes] : outcome.piped) {
    auto stream = open_.find(destination.name);
    if (stream == open_.end()) stream = open_.emplace(destination.name, open_stream(destination)).first;
    stream->second.write(bytes);
  }
  outcome.piped.clear();
  outcome.costs.seconds[Costs::write] += watch.seconds();
}

}  // namespace raytrace::cli
