// One reader for each format.
#pragma once

#include <functional>
#include <string>

#include "formats/input/input.hpp"
#include "formats/particles/frame/collector.hpp"

namespace raytrace::particles {

/// Reads the frame that starts at the input's position, or with a null collector only passes over it.
/// Returns whether another frame follows, and leaves the input at its start. The first call is for the
/// first frame, and calls never overlap.
using Reader = std::function<bool(Input& input, Collector* collector)>;

/// Whether the name is that of a particle file, and of no other kind.
bool name_tells_format(const std::filesystem::path& path);

/// `name` is that of a format, or empty to go by the path. `columns` names those of a table. Throws Error.
Reader reader_for(const std::filesystem::path& path, std::string_view name, const std::string& columns,
                  const std::filesystem::path& topology = {});

bool read_xyz(Input& input, Collector* collector);
bool read_lammps(Input& input, Collector* collector);
bool read_pdb(Input& input, Collector* collector);
bool read_ply(Input& input, Collector* collector);
/// A biological assembly, whose models are its parts and so make one frame.
bool read_pdb_assembly(Input& input, Collector* collector);
Reader cif_reader();
/// The topology, if there is one, gives all of each atom but its position.
Reader dcd_reader(const std::filesystem::path& topology, Reader read_topology);
bool read_poscar(Input& input, Collector* collector);
bool read_cube(Input& input, Collector* collector);
bool read_gro(Input& input, Collector* collector);
bool read_lammps_data(Input& input, Collector* collector);
bool read_sdf(Input& input, Collector* collector);
bool read_mol2(Input& input, Collector* collector);

/// CSV and other columns of text. `names`, if there are any, replace those of the header.
bool read_table(Input& input, Collector* collector, const std::string& names = {});

}  // namespace raytrace::particles
