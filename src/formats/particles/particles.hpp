// Molecules, simulation frames and point clouds, as spheres and cylinders.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// How particles are drawn. Whatever is left unset is chosen from the file's first frame.
struct ParticleStyle {
  Material material = plastic();
  bool keep_color = false;  ///< all particles take the material's colour
  std::string color_by;     ///< a column or an expression; types and words each get their own colour
  std::string color_map;    ///< for a column of numbers
  std::optional<std::pair<double, double>> range;  ///< the values at the two ends of the colour map

  std::optional<double> radius;
  std::string radius_by;  ///< a column or an expression
  double radius_scale = 1;
  /// Radii for single types or elements, and colours for those or for single values of `color_by`.
  std::vector<std::pair<std::string, double>> radii;
  std::vector<std::pair<std::string, Color>> colors;

  std::string filter;  ///< an expression over the columns; a particle stays where it is not zero
  /// The value of a name in `filter` or `radius_by` that is no column.
  std::function<std::optional<double>(std::string_view name)> variables;

  std::optional<bool> bonds;  ///< ball-and-stick
  std::optional<double> bond_radius;
  std::optional<double> bond_length;  ///< the longest; if unset, from covalent radii or the spacing
  std::optional<bool> cell;

  /// A `coat` that is 1, or 0 for particles so many that their highlights would be too small to see.
  static constexpr float automatic_coat = -1;
  static Material plastic() { return {.coat = automatic_coat, .coat_roughness = 0.25F}; }
};

/// Whether the name ends as those of particle files do, with or without `.gz`. `.ply` and `.txt` do not
/// count, since they may as well hold a mesh or a scene.
bool is_particle_file(const std::filesystem::path& path);

/// A file of one or more frames. It remembers where frames start and a few facts about the first, and
/// none of their particles. Any number of threads may use it at once, for frames in any order.
/// Faults in the file are InputErrors; a missing file, or a style that does not fit the file, is an Error.
class ParticleFile {
 public:
  /// `format` is an extension without its dot, and overrides that of the path. `columns` names the columns
  /// of a table, with spaces between them.
  explicit ParticleFile(const std::filesystem::path& path, std::string_view format = {},
                        const std::string& columns = {});
  ~ParticleFile();

  /// Puts a frame's shapes into `group`, which must be empty, and adds their materials to `scene`. Objects
  /// are numbered on from `scene.object_count`. Frames count from 0, and a file with a single frame shows it
  /// in all. Returns the number of particles that the frame holds, before the filter. Where each frame has a
  /// file of its own, automatic choices come from the file `first`.
  std::size_t add_frame(std::int64_t frame, const ParticleStyle& style, Scene& scene, Group& group,
                        const ParticleFile* first = nullptr) const;

  /// Reads and checks the whole file.
  std::size_t frame_count() const;

  /// Turns the camera to the side from which the first frame shows best.
  void aim(Camera& camera) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace raytrace
