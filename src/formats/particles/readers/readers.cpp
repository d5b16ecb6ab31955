// Which reader a file needs.
#include "readers.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {

using namespace particles;

namespace {

enum class Format : std::uint8_t {
  xyz,
  lammps,
  lammps_data,
  pdb,
  assembly,
  cif,
  poscar,
  cube,
  gro,
  sdf,
  mol2,
  dcd,
  ply,
  table
};

bool is_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::optional<Format> format_named(std::string_view name) {
  if (is_among(name, {"xyz", "extxyz", "exyz"})) return Format::xyz;
  if (is_among(name, {"lammpstrj", "lammps", "dump"})) return Format::lammps;
  if (name == "lmp") return Format::lammps_data;
  if (is_among(name, {"pdb", "ent"})) return Format::pdb;
  if (name.starts_with("pdb") && is_number(name.substr(3))) return Format::assembly;
  if (is_among(name, {"cif", "mmcif"})) return Format::cif;
  if (is_among(name, {"poscar", "contcar", "vasp"})) return Format::poscar;
  if (is_among(name, {"cube", "cub"})) return Format::cube;
  if (name == "gro") return Format::gro;
  if (is_among(name, {"sdf", "sd", "mol"})) return Format::sdf;
  if (name == "mol2") return Format::mol2;
  if (name == "dcd") return Format::dcd;
  if (name == "ply") return Format::ply;
  if (is_among(name, {"csv", "tsv", "dat", "data", "pts", "txt"})) return Format::table;
  return std::nullopt;
}

std::optional<Format> format_of(const std::filesystem::path& path) {
  const std::string extension = format_extension(path).erase(0, 1);
  if (const auto format = format_named(extension)) return format;
  // The examples of LAMMPS name their output dump.melt, dump.crack and so on.
  if (path.filename().native().starts_with("dump.")) return Format::lammps;
  // CONTCAR_relaxed and POSCAR.2 are structures, but POSCAR.scene is not.
  const std::string name = lower_case(path.filename().native());
  const bool is_vasp = name.find("poscar") != name.npos || name.find("contcar") != name.npos;
  return is_vasp && (extension.empty() || is_number(extension)) ? std::optional(Format::poscar)
                                                                : std::nullopt;
}

/// The files of LAMMPS go by any name, and must not pass for a table with a long title, or for each other.
Reader or_lammps(Reader otherwise) {
  return [read = std::move(otherwise)](Input& input, Collector* collector) {
    if (input.position().offset > 0 || input.peek(5) == "ITEM:") return read_lammps(input, collector);
    const std::string_view head = input.peek(4096);
    const bool is_data = head.find(" atom types") != head.npos && head.find("xlo xhi") != head.npos;
    return is_data ? read_lammps_data(input, collector) : read(input, collector);
  };
}

Reader reader_of(Format format, const std::string& columns) {
  switch (format) {
    case Format::xyz: return read_xyz;
    case Format::lammps: return or_lammps(read_lammps);
    case Format::lammps_data: return or_lammps(read_lammps_data);
    case Format::pdb: return read_pdb;
    case Format::assembly: return read_pdb_assembly;
    case Format::cif: return cif_reader();
    case Format::poscar: return read_poscar;
    case Format::cube: return read_cube;
    case Format::gro: return read_gro;
    case Format::sdf: return read_sdf;
    case Format::mol2: return read_mol2;
    case Format::ply: return read_ply;
    case Format::dcd: return dcd_reader({}, {});
    case Format::table: break;
  }
  return or_lammps(
      [columns](Input& input, Collector* collector) { return read_table(input, collector, columns); });
}

}  // namespace

bool particles::name_tells_format(const std::filesystem::path& path) {
  const auto format = format_of(path);
  return format && format != Format::ply && format_extension(path) != ".txt";
}

Reader particles::reader_for(const std::filesystem::path& path, std::string_view name,
                             const std::string& columns, const std::filesystem::path& topology) {
  const auto format = name.empty() ? format_of(path).value_or(Format::table) : format_named(lower_case(name));
  if (!format)
    throw Error(
        "unknown format " + quote(name) +
        "; there are xyz, lammps, lmp, pdb, pdb1, cif, poscar, cube, gro, sdf, mol2, dcd, ply and csv");
  if (!columns.empty() && format != Format::table) {
    throw Error("only a table takes 'columns'; if this file is one, add 'format csv'");
  }
  if (!topology.empty()) {
    constexpr std::array usable{Format::pdb, Format::cif, Format::gro, Format::sdf, Format::mol2};
    if (format != Format::dcd) throw Error("only a DCD file takes a 'topology'");
    if (std::ranges::count(usable, format_of(topology).value_or(Format::table)) == 0)
      throw Error("a 'topology' is a PDB, mmCIF, GRO, SDF or MOL2 file");
    return dcd_reader(topology, reader_for(topology, "", ""));
  }
  if (format == Format::ply || format == Format::dcd) return reader_of(*format, "");
  return [read = reader_of(*format, columns)](Input& input, Collector* collector) {
    if (input.position().offset == 0) input.require_text(Input::first_letters);
    return read(input, collector);
  };
}

}  // namespace raytrace
