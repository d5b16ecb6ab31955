// The entry to every reader: a scene, mesh or particle file becomes a Scene.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "raytrace/formats/text/assets.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// `-D NAME=VALUE`. The value is a number if it spells one, and text otherwise.
struct Definition {
  std::string name;
  std::string value;
};

/// Changes to the camera that keep the rest of it. With `angles`, the subject is framed anew.
struct Viewpoint {
  std::optional<glm::dvec2> angles = {};  ///< as `view_direction` takes them
  std::optional<glm::dvec3> up = {};      ///< an axis
  bool orthographic = false;
};

struct LoadOptions {
  std::vector<Definition> definitions;  ///< of two with one name, the later wins
  int frame = 0;
  double time = 0;            ///< from 0 to 1 over an animation
  bool count_frames = false;  ///< read particle files to their end, to fill `LoadReport::frames`
  /// `LoadReport::particle_series` of a film's first frame. Automatic colours and radii come from those
  /// files.
  std::vector<std::filesystem::path> first_of_series = {};
  bool skip_particles = false;  ///< only name their files in the report; for learning what a frame reads
  std::uint64_t max_steps = 100'000'000;     ///< the most lines that loops and includes may run
  std::vector<std::string> statements = {};  ///< lines that follow the file's, whatever its kind
  Viewpoint viewpoint = {};
  std::optional<glm::ivec2> size = {};  ///< of the picture, in place of the scene's
  bool is_still = false;  ///< so a filter that keeps no particle is an error, which in a film it is not
};

/// What a load met on its way. After a failed load it holds what was met until then.
struct LoadReport {
  /// Each file that was read or looked for, once, in order: the scene itself unless it came as text or from
  /// standard input, then includes, meshes and their side files, bitmaps and particles.
  std::vector<std::filesystem::path> files;
  std::set<std::string> used_definitions;  ///< the names among `LoadOptions::definitions` that the scene has
  std::optional<std::size_t> particles;    ///< in this frame, if there is a particle file
  std::optional<std::size_t> frames;       ///< of the shortest trajectory, with `count_frames`
  std::optional<glm::dvec2> color_range;   ///< the ends of the last particles' colour map
  /// The particle files whose names may change with the frame, in the order of their statements.
  std::vector<std::filesystem::path> particle_series;
  bool is_animated = false;           ///< it reads `frame` or `time`
  std::vector<std::string> warnings;  ///< of what a model that is shown by itself is drawn without
};

/// Whether `set`, `for` and `-D` may give this name to a variable.
bool is_variable_name(std::string_view name);

/// Reads a scene file, or a mesh or particle file as a scene of its own. A scene streams, so it may be a
/// pipe; the path `-` is standard input. Throws InputError. Big files use the threads of the caller's arena.
Scene load_scene(const std::filesystem::path& path, const LoadOptions& options, Assets& assets,
                 LoadReport& report);

/// The same for a scene that is already in memory. Errors call it `name`, and its paths are relative to the
/// current folder.
Scene load_scene_text(std::string_view text, const std::string& name, const LoadOptions& options,
                      Assets& assets, LoadReport& report);

/// The existing files that a scene, mesh or MTL file names, whether or not a load would read them: a skipped
/// branch and an unused material count too. Paths with variables in them do not. Faults are passed over, and
/// a pipe is left unread.
std::vector<std::filesystem::path> files_named_in(const std::filesystem::path& path);

/// The same for a scene that is already in memory.
std::vector<std::filesystem::path> files_named_in_text(std::string_view text);

}  // namespace raytrace
