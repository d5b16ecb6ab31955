#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "raytrace/image/film.hpp"
#include "raytrace/render/tiles.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// The instruction sets that this build has and this machine runs, fastest first.
std::vector<std::string_view> instruction_sets();

class TableCache;

/// Lets the frames and scenes of a batch build each model, texture and sky map once. It changes no picture.
/// A mesh or bitmap is known by its address, so it must not change while the cache lives. What the last three
/// scenes did not use is let go. Threads may share one.
class RenderCache {
 public:
  /// What the last two scenes did not use takes at most this much memory.
  explicit RenderCache(std::size_t most_idle_bytes = std::size_t{512} << 20);
  ~RenderCache();

  std::size_t bytes() const;

 private:
  friend class Render;
  std::unique_ptr<TableCache> tables_;
};

struct RenderOptions {
  static constexpr float default_noise = 0.006F;

  std::uint32_t seed = 0;
  /// Without a sample count, sampling stops where the filter leaves this RMS error in sRGB. Zero goes on
  /// until the time is up.
  float noise = default_noise;
  float exposure = 0;           ///< stops; tells adaptive sampling how bright the picture will be shown
  bool background = false;      ///< keep the background in a layer of its own, for transparent output
  bool guides = false;          ///< fill the albedo, normal, depth and object channels
  std::string instruction_set;  ///< one of `instruction_sets()`; the fastest if empty
  int shard = 0;                ///< take only the tiles with `shard_of(tile) == shard`
  int shard_count = 1;
  RenderCache* cache = nullptr;  ///< needed only while the Render is constructed

  /// How many times the default's samples `noise` calls for, and at least 1.
  float strictness() const {
    return noise > 0 && noise < default_noise ? default_noise * default_noise / (noise * noise) : 1;
  }
};

/// How far a tile has come. With the film's pixels, it is all that a render needs in order to go on.
struct TileState {
  std::uint32_t samples = 0;   ///< of its most sampled pixel
  std::uint32_t finished = 0;  ///< 0 or 1
};

struct RunControl {
  /// No tile starts a round after this. The picture is whole all the same: a tile that has had no round holds
  /// a sketch, as fine as the time allowed. Only the roughest, of a sample for 8 x 8 pixels, may run late.
  std::optional<std::chrono::steady_clock::time_point> deadline = std::nullopt;
  /// Once true, rounds under way are dropped within milliseconds. A signal handler may set it.
  const std::atomic<bool>* stop = nullptr;
  /// Gets the estimated share of the work that is done. Called often, from one thread at a time.
  std::function<void(double)> progress = nullptr;
  /// No work at all starts after this, so the picture may have gaps. It is for saving a checkpoint.
  std::optional<std::chrono::steady_clock::time_point> pause = std::nullopt;
};

struct RenderCounts {
  std::uint64_t samples = 0;
  std::uint64_t rays = 0;
  std::uint64_t preparing_rays = 0;  ///< those of them that served no sample: photons, and looks ahead
};

/// One picture in the making. Tiles gain samples in rounds, on the threads of the caller's TBB arena.
/// The result does not depend on the threads, nor on where `run` was stopped and called again; but a deadline
/// also cuts short the photons for caustics, which get a third of the time before it.
class Render {
 public:
  /// Applies the scene's defaults and compiles it. Throws Error for one that is past a limit.
  Render(Scene scene, const RenderOptions& options);
  ~Render();
  Render(Render&&) noexcept;
  Render& operator=(Render&&) noexcept;

  /// Returns whether the picture, or this shard of it, is finished. Tiles with neither a round nor a
  /// sketch are left black.
  bool run(const RunControl& control = {});

  /// To go on from a checkpoint, fill the film and the tile states before `run`.
  Film& film();
  std::span<TileState> tile_states();

  std::string_view instruction_set() const;
  RenderCounts counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace raytrace
