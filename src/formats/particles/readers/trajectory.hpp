#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "readers.hpp"

namespace raytrace::particles {

/// Finds frames as they are asked for, and remembers where each starts. For one thread at a time.
class Trajectory {
 public:
  /// Throws Error if the file cannot be opened.
  Trajectory(std::filesystem::path path, Reader reader);

  /// Nothing if the file has fewer frames.
  std::optional<Frame> read(std::size_t index, Request request);

  /// Known once the last frame has been read or passed.
  std::optional<std::size_t> frame_count() const;

 private:
  /// Reads a frame whose start is known.
  void pass(std::size_t index, Collector* collector);
  Input& input_at(Input::Position position);

  std::filesystem::path path_;
  Reader reader_;
  std::vector<Input::Position> starts_{Input::Position{}};
  bool found_all_ = false;
  /// A gzip file cannot go back without starting over. With a few places held, frames that are asked for a
  /// little out of order each find one just behind them. The one used last is at the back.
  std::vector<std::unique_ptr<Input>> inputs_;
};

}  // namespace raytrace::particles
