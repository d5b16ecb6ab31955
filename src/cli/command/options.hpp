#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/system/descriptor.hpp"
#include "raytrace/formats/text/load.hpp"
#include "raytrace/image/output.hpp"
#include "raytrace/scene/scene.hpp"

namespace CLI {
class App;
}

namespace raytrace::cli {

/// The most images that one command draws.
constexpr std::size_t max_images = 1'000'000;

struct Size {
  int width;
  int height;
};

struct FrameRange {
  int first;
  int last;  ///< inclusive

  std::size_t count() const { return static_cast<std::size_t>(last - first) + 1; }
};

struct Shard {
  int index = 0;  ///< from 0, though users count from 1
  int count = 1;
};

struct PassFile {
  Pass pass;
  std::string name;
};

/// The command line, with each value in range. What is unset, the scene or a default decides.
struct Options {
  std::vector<std::string> inputs;  ///< scenes, or parts with `merge`
  std::optional<std::string> output;
  std::optional<ImageFormat> format;
  std::vector<PassFile> passes;

  std::optional<Size> size;
  std::optional<Shading> shading;
  std::optional<int> samples;
  std::optional<int> depth;
  std::optional<float> noise;
  std::optional<double> seconds;
  std::uint32_t seed = 0;

  std::optional<float> exposure;
  bool automatic_exposure = false;
  std::optional<ToneMap> tone_map;
  bool alpha = false;
  bool denoise = false;

  std::vector<std::string> statements;
  Viewpoint viewpoint;
  std::optional<int> turntable;  ///< frames in one turn; `frames` is then set too

  std::vector<Definition> definitions;
  std::optional<FrameRange> frames;
  std::optional<Shard> shard;
  bool skip_existing = false;
  bool merge = false;
  bool check = false;
  bool watch = false;

  std::optional<int> threads;
  std::string instruction_set;
  bool quiet = false;
  bool stats = false;
  bool json = false;

  std::string answer;  ///< the text that `--help` or `--version` asks for, in place of any work

  /// Whether the film needs `RenderOptions::guides`.
  bool wants_guides() const;
};

/// The one list of options, from which the man page and the shells' completions are made too.
void define_options(CLI::App& app, Options& options);

/// Throws UsageError.
Options parse_options(int argc, const char* const* argv);

}  // namespace raytrace::cli
