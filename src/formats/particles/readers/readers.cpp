// Which reader a file needs.
#include "readers.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {

using namespace particles;

namespace {

enum class Format : std::uint8_t { xyz, lammps, pdb, mmcif, ply, table };

std::optional<Format> format_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Format>, 17> formats{{
      {"xyz", Format::xyz},
      {"extxyz", Format::xyz},
      {"exyz", Format::xyz},
      {"lammpstrj", Format::lammps},
      {"lammps", Format::lammps},
      {"dump", Format::lammps},
      {"pdb", Format::pdb},
      {"pdb1", Format::pdb},
      {"ent", Format::pdb},
      {"cif", Format::mmcif},
      {"mmcif", Format::mmcif},
      {"ply", Format::ply},
      {"csv", Format::table},
      {"tsv", Format::table},
      {"dat", Format::table},
      {"pts", Format::table},
      {"txt", Format::table},
  }};
  const auto* found = std::ranges::find(formats, name, &std::pair<std::string_view, Format>::first);
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Format> format_of(const std::filesystem::path& path) {
  const auto format = format_named(format_extension(path).erase(0, 1));
  // The examples of LAMMPS name their output dump.melt, dump.crack and so on.
  return !format && path.filename().native().starts_with("dump.") ? Format::lammps : format;
}

Reader reader_of(Format format, const std::string& columns) {
  switch (format) {
    case Format::xyz: return read_xyz;
    case Format::lammps: return read_lammps;
    case Format::pdb: return read_pdb;
    case Format::mmcif: return mmcif_reader();
    case Format::ply: return read_ply;
    case Format::table: break;
  }
  // Dumps go by any name, and must not pass for a table with a long title.
  return [columns](Input& input, Collector* collector) {
    const bool is_dump = input.peek(5) == "ITEM:" || input.position().offset > 0;
    return is_dump ? read_lammps(input, collector) : read_table(input, collector, columns);
  };
}

}  // namespace

bool particles::name_tells_format(const std::filesystem::path& path) {
  const auto format = format_of(path);
  return format && format != Format::ply && format_extension(path) != ".txt";
}

Reader particles::reader_for(const std::filesystem::path& path, std::string_view name,
                             const std::string& columns) {
  const auto format = name.empty() ? format_of(path).value_or(Format::table) : format_named(lower_case(name));
  if (!format)
    throw Error("unknown format " + quote(name) + "; there are xyz, lammps, pdb, cif, ply and csv");
  if (!columns.empty() && format != Format::table) {
    throw Error("only a table takes 'columns'; if this file is one, add 'format csv'");
  }
  if (format == Format::ply) return read_ply;
  return [read = reader_of(*format, columns)](Input& input, Collector* collector) {
    if (input.position().offset == 0) input.require_text(Input::first_letters);
    return read(input, collector);
  };
}

}  // namespace raytrace
