// The columns that PDB and mmCIF files share.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "formats/particles/lines/rows.hpp"

namespace raytrace::particles {

/// The fields of one atom, as parts of its line. One that the file lacks is empty.
struct AtomRecord {
  std::string_view serial, name, altloc, resname, chain, resid, x, y, z, occupancy, bfactor, element;
  bool hetero = false;
};

/// Hands atoms to a collector, or to nobody if that is null.
class StructureBuilder {
 public:
  StructureBuilder(const Input& input, Collector* collector, std::size_t line);

  void add(const AtomRecord& atom, const Line& line);
  void finish(const std::optional<Cell>& cell);

 private:
  void flush();

  const Input& input_;
  Collector* collector_;
  std::optional<RowParser> parser_;
};

}  // namespace raytrace::particles
