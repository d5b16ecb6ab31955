// For formats that are read an atom at a time, and the columns that PDB and mmCIF files share.
#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "formats/particles/frame/elements.hpp"
#include "formats/particles/lines/rows.hpp"

namespace raytrace::particles {

/// Hands rows to a collector, or to nobody if that is null.
class AtomRows {
 public:
  /// A part of the line that is yet to be read, or a finished value.
  using Value = std::variant<std::string_view, double>;

  /// `columns` has their names, with spaces between them.
  AtomRows(const Input& input, Collector* collector, Subject subject, std::string_view columns);

  /// Values beyond the last column are left out. Atoms of different `conformer` are never bonded.
  void add(const Line& line, std::initializer_list<Value> values, std::string_view conformer = {});
  std::size_t size() const { return size_; }
  void finish(const std::optional<Cell>& cell = {});

 private:
  void flush();

  const Input& input_;
  Collector* collector_;
  std::optional<RowParser> parser_;
  std::size_t size_ = 0;
};

/// The value for a column `element`.
inline double symbol_value(Element element) { return word_value(symbol_of(element)); }

/// The fields of one atom, as parts of its line. One that the file lacks is empty.
struct AtomRecord {
  std::string_view serial, name, altloc, resname, chain, resid, x, y, z, occupancy, bfactor, element;
  bool hetero = false;
};

class StructureBuilder {
 public:
  StructureBuilder(const Input& input, Collector* collector);

  void add(const AtomRecord& atom, const Line& line);
  void finish(const std::optional<Cell>& cell) { rows_.finish(cell); }

 private:
  AtomRows rows_;
};

}  // namespace raytrace::particles
