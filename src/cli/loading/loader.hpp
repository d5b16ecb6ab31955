#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "cli/command/plan.hpp"
#include "framing.hpp"
#include "raytrace/base/big_vector.hpp"
#include "raytrace/formats/text/load.hpp"
#include "raytrace/render/render.hpp"
#include "sources.hpp"

namespace raytrace::cli {

/// A scene with the command line's settings in it, ready to render.
struct Loaded {
  Scene scene;
  LoadReport report;
  Sources sources;
  std::uint64_t piped_hash = 0;  ///< of a scene that came through a pipe, and so is not among the sources
  float exposure = 0;
  RenderCache* cache = nullptr;  ///< the loader's, if this is not the only render
};

/// Loads the scenes of a batch, one at a time.
class Loader {
 public:
  /// Hears which files a scene has read, also when it failed. It may throw to refuse the scene.
  using Listener = std::function<void(std::size_t scene, const Sources&)>;

  Loader(const Options& options, Listener listener);

  /// Automatic framing, exposure and colour ranges come from frame 0, so that they hold still, and agree
  /// between a film, its shards and a still.
  Loaded load(const Job& job);

  /// Without them, and without any rendering.
  Loaded read(std::size_t scene, int frame, double time);

  /// Only lets the listener hear of the job's files, and spares the reading of particles. Faults in the scene
  /// are passed over. Returns whether another frame may read other files.
  bool list_files(const Job& job);

  /// The first `-D` that none of the scenes read so far has.
  std::optional<std::string> unused_definition() const;

  /// Empty unless the scene has been read from a pipe.
  std::string_view held_text(std::size_t scene) const;

  /// Lets go of the text of piped scenes, which cannot be loaded afterwards.
  void forget_pipes() { piped_.clear(); }
  /// The next `load` takes framing and exposure afresh.
  void forget_anchor() { anchor_.reset(); }

 private:
  struct Piped {
    BigVector<char> text;
    std::uint64_t hash = 0;
  };
  struct Anchor {
    std::size_t scene;
    Framing framing;
    std::vector<std::filesystem::path> particle_series;
    float exposure = 0;
  };

  const Piped* piped_text(std::size_t scene);
  void read_into(Loaded& loaded, std::size_t scene, LoadOptions settings);
  Framing framing_for(std::size_t scene, Loaded& first);
  Anchor anchor_for(std::size_t scene);

  const Options& options_;
  Listener listener_;
  Assets assets_;
  RenderCache cache_;
  std::map<std::size_t, Piped> piped_;
  std::optional<Anchor> anchor_;
  std::set<std::string> used_definitions_;
};

}  // namespace raytrace::cli
