// Molecules, simulation frames and point clouds, as spheres and cylinders.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "formats/particles/drawing/style.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

constexpr std::string_view particle_format_names =
    "XYZ, PDB, CIF, POSCAR, GRO, SDF, MOL2, cube, DCD, LAMMPS dumps and data, PLY and tables";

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
                        const std::string& columns = {}, const std::filesystem::path& topology = {});
  ~ParticleFile();

  /// Puts a frame's shapes into `group`, which must be empty, and adds their materials to `scene`. Objects
  /// are numbered on from `scene.object_count`. Frames count from 0, and a file with a single frame shows it
  /// in all.  Where each frame has a
  /// file of its own, automatic choices come from the file `first`.
  Drawn add_frame(std::int64_t frame, const ParticleStyle& style, Scene& scene, Group& group,
                  const ParticleFile* first = nullptr) const;

  /// Reads and checks the whole file.
  std::size_t frame_count() const;

  /// Turns the camera to the side from which the first frame shows best, or to a direction of its lattice.
  void aim(Camera& camera, const std::optional<glm::dvec3>& along = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace raytrace
