// A look at the picture before its first round, which decides what is worth learning and how much grain
// pixels may keep. Every shard, and a resumed render, takes the same look.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "render/learning/trials.hpp"
#include "tile_worker.hpp"

namespace raytrace {

using TileWorkers = tbb::enumerable_thread_specific<TileWorker>;

class Pilot {
 public:
  Pilot(const RenderJob& job, kernel::SceneData& scene, SamplingPlan& plan, TileWorkers& workers)
      : job_(job), scene_(scene), plan_(plan), workers_(workers), is_done_(!plan.is_measured()) {}

  /// Returns false if it was stopped, and then starts afresh next time. It takes a quarter of the time until
  /// a deadline at most.
  bool prepare(const RunControl& control);
  std::uint64_t rays() const { return rays_; }

 private:
  Forecast look(const RunControl& control);
  Trials trials_for(const Forecast& forecast) const;

  const RenderJob& job_;
  kernel::SceneData& scene_;
  Storage learned_tables_;
  SamplingPlan& plan_;
  TileWorkers& workers_;
  bool is_done_;
  std::uint64_t rays_ = 0;
};

}  // namespace raytrace
