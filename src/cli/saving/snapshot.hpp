// The one container behind checkpoints and parts: a header, then for each of a shard's tiles its state and
// its pixels in every channel, then a checksum of all that. Numbers are little-endian.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "cli/system/destination.hpp"
#include "finish.hpp"
#include "formats/input/input.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace::cli {

struct SnapshotLabel {
  enum class Kind : std::uint8_t { checkpoint, part };

  Kind kind = Kind::checkpoint;
  std::uint64_t fingerprint = 0;  ///< of the scene, its files and the options that change the film
  int shard = 0;
  int shard_count = 1;
  double seconds = 0;  ///< spent on the film so far
  Finish finish;
};

/// To a file, which is replaced whole, or to a stream.
void write_snapshot(const SnapshotLabel& label, Render& render, const Destination& destination);

/// Whether the file starts as a snapshot of any version does.
bool is_snapshot(const std::filesystem::path& path);

/// A snapshot in memory, whole and undamaged.
class Snapshot {
 public:
  /// Throws Error for a file of another kind or version, or one that is cut off or damaged.
  explicit Snapshot(const std::filesystem::path& path);

  const SnapshotLabel& label() const { return label_; }

  /// A film of its size and channels, with the pixels unset.
  Film blank_film() const;
  /// The film may have statistics that an earlier version did not store; its pixels then stay unfiltered.
  bool fits(const Film& film) const;
  /// Gives a film that came from an earlier version the statistics that this one has.
  void widen(Film& film) const;

  /// Copies its tiles into a film that it fits, and their states unless `tiles` is empty.
  void copy_to(Film& film, std::span<TileState> tiles) const;

 private:
  Input input_;
  SnapshotLabel label_;
  int width_ = 0;
  int height_ = 0;
  ChannelSet channels_;
  bool backdrop_ = false;
  std::string_view body_;  ///< lies in the input's buffer
};

}  // namespace raytrace::cli
