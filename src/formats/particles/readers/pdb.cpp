// The fixed columns of the wwPDB format, version 3.3. A frame ends with ENDMDL or, as simulation programs
// write it, with END. gemmi's reader is no use here: it holds all models at once and reads a word as 0.
#include <algorithm>

#include "base/text.hpp"
#include "formats/particles/frame/elements.hpp"
#include "readers.hpp"
#include "structure.hpp"

namespace raytrace::particles {
namespace {

enum class Record : std::uint8_t { atom, hetero_atom, cell, model, end, other };

/// Columns count from 1, as in the specification.
std::string_view field(std::string_view line, std::size_t first, std::size_t last) {
  return trim(line.substr(std::min(first - 1, line.size()), last - first + 1));
}

Record record_of(const Input& input, const Line& line) {
  const std::string name = lower_case(trim(line.text).substr(0, 6));
  const bool is_atom = name.starts_with("atom") || name.starts_with("heta");
  const std::string_view start = line.text.substr(0, 12);
  const std::size_t shift = std::min(start.find("ATOM  "), start.find("HETATM"));
  const bool is_shifted = is_atom ? start.front() <= ' ' : shift != std::string_view::npos;
  if (is_shifted && !name.starts_with('#')) {
    input.fail(line, {}, "an atom's record must start in column 1");
  }
  if (is_atom) return name.front() == 'a' ? Record::atom : Record::hetero_atom;
  if (name == "cryst1") return Record::cell;
  if (name.starts_with("model")) return Record::model;
  if (name == "endmdl" || trim(name) == "end") return Record::end;
  const auto has_coordinate = [&](std::size_t first) {
    return field(line.text, first + 4, first + 4) == "." && parse_number(field(line.text, first, first + 7));
  };
  if (name != "remark" && !name.starts_with('#') && name != "sigatm" && has_coordinate(31) &&
      has_coordinate(39) && has_coordinate(47)) {
    input.fail(line, {}, "this line has coordinates, but does not start with ATOM or HETATM");
  }
  return Record::other;
}

/// For files without the element's column. By the specification a symbol ends in column 14, so that " CA " is
/// a carbon and "CA  " calcium, but many programs start every name in column 13.
std::string_view element_from_name(const AtomRecord& atom, std::string_view line) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> charmm_ions{
      {{"SOD", "Na"}, {"POT", "K"}, {"CLA", "Cl"}, {"CAL", "Ca"}, {"CES", "Cs"}}};
  for (const auto& [name, symbol] : charmm_ions) {
    if (atom.name == name && atom.resname == name) return symbol;
  }
  const std::string_view name =
      atom.name.substr(std::min(atom.name.find_first_not_of("0123456789"), atom.name.size()));
  const std::string_view two = name.substr(0, 2);
  if (two.size() == 2 && element_with_symbol(two) != 0) {
    const bool is_ion = atom.resname.starts_with(two) &&
                        atom.resname.find_first_not_of("0123456789+-", 2) == std::string_view::npos;
    const bool is_aligned = atom.hetero && name.data() == &line[12] && name.front() != 'H';
    const bool is_organic = name.find_first_of("HCNOSP") == 0 && two != "CL" && two != "SE";
    if (is_ion || two[1] >= 'a' || !is_organic || (is_aligned && name.size() == 2)) return two;
  }
  return name.substr(0, 1);
}

AtomRecord parse_atom(const Input& input, const Line& line, bool hetero) {
  const std::string_view text = line.text;
  if (text.size() < 54) {
    input.fail(line, text.substr(text.size()), "the line ends early; coordinates fill columns 31 to 54");
  }
  AtomRecord atom{.serial = field(text, 7, 11),
                  .name = field(text, 13, 16),
                  .altloc = field(text, 17, 17),
                  .resname = field(text, 18, 21),
                  .chain = field(text, 22, 22),
                  .resid = field(text, 23, 26),
                  .x = field(text, 31, 38),
                  .y = field(text, 39, 46),
                  .z = field(text, 47, 54),
                  .occupancy = field(text, 55, 60),
                  .bfactor = field(text, 61, 66),
                  .element = field(text, 77, 78),
                  .hetero = hetero};
  if (element_with_symbol(atom.element) == 0) atom.element = element_from_name(atom, text);
  return atom;
}

std::optional<Cell> parse_cell(const Input& input, const Line& line) {
  const auto number = [&](std::size_t first, std::size_t last) {
    const std::string_view text = field(line.text, first, last);
    const auto value = parse_number(text);
    if (!value || std::abs(*value) > max_coordinate)
      input.fail(line, text, "expected a length or angle of the cell");
    return *value;
  };
  return Cell::from_parameters({number(7, 15), number(16, 24), number(25, 33)},
                               {number(34, 40), number(41, 47), number(48, 54)});
}

/// Passes over what trails a frame, such as CONECT and END. Returns whether another follows.
bool find_next_frame(Input& input) {
  while (const auto line = peek_line(input)) {
    const Record record = record_of(input, *line);
    if (record != Record::end && record != Record::other) return true;
    input.line();
  }
  return false;
}

}  // namespace

bool read_pdb(Input& input, Collector* collector) {
  StructureBuilder builder(input, collector, input.position().line);
  std::optional<Cell> cell;
  bool needs_end = input.position().offset > 0;
  bool has_atoms = false;
  bool ended = false;
  while (const auto line = peek_line(input)) {
    const Record record = record_of(input, *line);
    ended = has_atoms && (record == Record::end || record == Record::model);
    if (ended) break;
    if (record == Record::atom || record == Record::hetero_atom) {
      if (collector != nullptr) builder.add(parse_atom(input, *line, record == Record::hetero_atom), *line);
      has_atoms = true;
    }
    if (record == Record::cell) cell = parse_cell(input, *line);
    if (record == Record::model) needs_end = true;
    input.line();
  }
  const std::size_t last_line = input.last_line();
  if (!has_atoms) input.fail(last_line, "the file ends before any ATOM or HETATM record of this frame");
  if (needs_end && !ended) input.fail(last_line, "the file is cut off: its last frame has no ENDMDL or END");
  builder.finish(cell);
  return find_next_frame(input);
}

}  // namespace raytrace::particles
