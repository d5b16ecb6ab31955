#include "watch.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "base/letter_case.hpp"
#include "batch.hpp"
#include "cli/system/signals.hpp"

namespace raytrace::cli {
namespace {

/// Asking for files' times works on network file systems, and however an editor saves.
void wait_a_moment() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

/// One scene's files, as they were when it was last loaded.
class SceneFiles {
 public:
  void add(const Sources& sources) {
    sources_.absorb(sources);
    for (const auto& [path, stamp] : sources.files()) {
      if (stamp.kind == FileStamp::Kind::missing && !missing_.contains(path))
        missing_[path] = in_any_case({}, path);
    }
  }

  bool have_changed() const {
    const auto is_respelt = [](const auto& file) { return in_any_case({}, file.first) != file.second; };
    return sources_.have_changed() || std::ranges::any_of(missing_, is_respelt);
  }

 private:
  Sources sources_;
  /// A mesh's side file may turn up in another letter case. Each path is kept with what it came to at the
  /// load.
  std::map<std::filesystem::path, std::filesystem::path> missing_;
};

/// The files of each scene. Threads may share one.
class Watched {
 public:
  void add(std::size_t scene, const Sources& sources) {
    const std::lock_guard lock(mutex_);
    scenes_[scene].add(sources);
  }

  bool any_changed() {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(scenes_, [](const auto& entry) { return entry.second.have_changed(); });
  }

  /// Forgets the scenes that have changed, and adds them to `stale`.
  void take_changed(std::set<std::size_t>& stale) {
    const std::lock_guard lock(mutex_);
    for (const auto& [scene, files] : scenes_) {
      if (files.have_changed()) stale.insert(scene);
    }
    for (const std::size_t scene : stale) scenes_.erase(scene);
  }

 private:
  std::mutex mutex_;
  std::map<std::size_t, SceneFiles> scenes_;
};

/// Returns whether it came to the end.
bool run_until_changed(Batch& batch, std::span<const std::size_t> jobs, Watched& watched) {
  stop_flag() = false;
  const std::jthread lookout([&](const std::stop_token& over) {
    for (; !over.stop_requested(); wait_a_moment()) {
      if (watched.any_changed()) stop_flag() = true;
    }
  });
  batch.run(jobs);
  return !stop_flag();
}

}  // namespace

void watch(const Options& options, const Plan& plan, Console& console) {
  Watched watched;
  Batch batch(options, plan, console,
              [&](std::size_t scene, const Sources& files) { watched.add(scene, files); });
  std::set<std::size_t> stale;
  for (std::vector<std::size_t> jobs = plan.share();;) {
    if (run_until_changed(batch, jobs, watched)) {
      stale.clear();
      console.tell("watching for changes; Ctrl-C stops");
    } else {
      for (const std::size_t job : jobs) stale.insert(plan[job].scene);
    }
    while (stale.empty() && !watched.any_changed()) wait_a_moment();
    wait_a_moment();  // for the writer to finish
    watched.take_changed(stale);
    batch.refresh();
    jobs = plan.share();
    std::erase_if(jobs, [&](std::size_t job) { return !stale.contains(plan[job].scene); });
  }
}

}  // namespace raytrace::cli
