// What the reader of CIF needs for a crystal.
#pragma once

#include <list>
#include <map>
#include <span>
#include <string>

#include "formats/particles/frame/collector.hpp"
#include "formats/particles/lines/cif_tokens.hpp"

namespace raytrace::particles {

/// The items of a data block that describe a crystal. They come in any order, so all are held with their
/// lines.
class CifItems {
 public:
  struct Value {
    Line line;
    std::string_view text;
  };

  /// Takes the block's next line.
  void add(const Input& input, const Line& line, std::span<const CifToken> tokens);

  /// The values of the first of these tags that has any. A tag is in lower case, with `_` for its dot.
  std::span<const Value> operator[](std::initializer_list<std::string_view> tags) const;
  bool has_sites() const { return !(*this)[{"_atom_site_fract_x"}].empty(); }
  /// NaN if the item is missing or no number.
  double number(std::string_view tag) const;
  std::optional<Cell> cell() const;

 private:
  std::map<std::string, std::vector<Value>, std::less<>> values_;
  std::list<std::string> lines_;
  std::vector<std::string> tags_;  ///< of the current loop, or the one of a single item; empty if not needed
  std::size_t taken_ = 0;          ///< values since the last tag
  bool in_loop_header_ = false;
};

/// Fills the cell with all images of the sites.
void read_crystal(const Input& input, const CifItems& items, Collector& collector);

}  // namespace raytrace::particles
