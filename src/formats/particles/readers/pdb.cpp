// The fixed columns of the wwPDB format, version 3.3. A frame ends with ENDMDL or, as simulation programs
// write it, with END. gemmi's reader is no use here: it holds all models at once and reads a word as 0.
#include <algorithm>
#include <charconv>
#include <set>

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

/// Hybrid-36 counts on from 9999 with A000 to ZZZZ, and then with a000 to zzzz. Returns the decimal number,
/// which is held in `digits`, or any other text as it is.
std::string_view from_hybrid36(std::string_view text, std::size_t width, std::string& digits) {
  if (text.size() != width || !is_letter(text.front())) return text;
  std::int64_t value = 0;
  if (std::from_chars(text.data(), text.data() + width, value, 36).ptr != text.data() + width) return text;
  const std::int64_t place = std::llround(std::pow(36, width - 1));
  return digits = std::to_string(value + (text.front() >= 'a' ? 16 : -10) * place +
                                 std::llround(std::pow(10, width)));
}

/// By the specification a symbol ends in column 14, so that " CA " is a carbon and "CA  " calcium. But many
/// programs start every name in column 13, which a name such as "C1  " gives away.
bool has_misplaced_name(std::string_view line) {
  return line.size() >= 54 && (line.starts_with("ATOM") || line.starts_with("HETATM")) &&
         is_letter(line[12]) && line[15] == ' ' &&
         (!is_letter(line[13]) || element_with_symbol(line.substr(12, 2)) == 0);
}

/// Whether column 21 cannot belong to the residue's name, as it does in TIP3 and POPC, and in the names of
/// force fields for amino acids with a proton more or less.
bool has_short_residue(std::string_view line) {
  const std::string_view name = field(line, 18, 20);
  if (is_among(field(line, 18, 21), {"ARGN", "ASPH", "ASPP", "CYS2", "CYSH", "GLUH", "GLUP", "HIS1", "HISA",
                                     "HISB", "HISD", "HISE", "HISH", "HISP", "LYSH", "LYSN"})) {
    return false;
  }
  return name.size() < 3 || is_among(name, {"ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY", "HIS",
                                            "ILE", "LEU", "LYS", "MET", "MSE", "PHE", "PRO", "SER", "THR",
                                            "TRP", "TYR", "VAL", "UNK", "HOH", "DOD", "WAT", "SOL"});
}

/// Reads the atoms of one frame, and learns from them how the file bends the format.
class AtomParser {
 public:
  /// Looks at the first few hundred lines, so that the first names are read like the later ones.
  explicit AtomParser(Input& input) : input_(input) {
    std::string_view text = input.peek(std::size_t{16} << 10);
    while (!text.empty() && !misplaces_names_) {
      const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
      misplaces_names_ = has_misplaced_name(text.substr(0, end + 1));
      text.remove_prefix(end + 1);
    }
  }

  /// The record is valid until the next call.
  AtomRecord parse(const Line& line, bool hetero) {
    const std::string_view text = line.text;
    if (text.size() < 54) {
      input_.fail(line, text.substr(text.size()), "the line ends early; coordinates fill columns 31 to 54");
    }
    const std::size_t chain_column = has_long_chain(text) ? 21 : 22;
    AtomRecord atom{.serial = from_hybrid36(field(text, 7, 11), 5, serial_),
                    .name = field(text, 13, 16),
                    .altloc = field(text, 17, 17),
                    .resname = field(text, 18, chain_column - 1),
                    .chain = field(text, chain_column, 22),
                    .resid = from_hybrid36(field(text, 23, 26), 4, resid_),
                    .x = field(text, 31, 38),
                    .y = field(text, 39, 46),
                    .z = field(text, 47, 54),
                    .occupancy = field(text, 55, 60),
                    .bfactor = field(text, 61, 66),
                    .element = field(text, 77, 78),
                    .hetero = hetero};
    if (element_with_symbol(atom.element) == 0) atom.element = symbol_of(element_from_name(atom, text));
    return atom;
  }

 private:
  bool has_long_chain(std::string_view line) {
    if (line[20] == ' ' || line[21] == ' ') return false;
    const std::string chain(line.substr(20, 2));
    if (long_chains_.contains(chain)) return true;
    return has_short_residue(line) && long_chains_.insert(chain).second;
  }

  Element element_from_name(const AtomRecord& atom, std::string_view line) {
    misplaces_names_ = misplaces_names_ || has_misplaced_name(line);
    // A name of four letters has no choice of place.
    const bool is_symbol = misplaces_names_ ? atom.name.size() == 2 && line[12] != 'H' : atom.name.size() < 4;
    return element_of_atom(atom.name, atom.resname, atom.hetero && is_letter(line[12]) && is_symbol);
  }

  const Input& input_;
  bool misplaces_names_ = false;
  std::set<std::string> long_chains_;
  std::string serial_;
  std::string resid_;
};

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

/// Returns whether another model follows. Without a builder it only passes over this one.
bool read_model(Input& input, StructureBuilder* builder, std::optional<Cell>& cell) {
  std::optional<AtomParser> parser;
  bool needs_end = input.position().offset > 0;
  bool has_atoms = false;
  bool ended = false;
  while (const auto line = peek_line(input)) {
    const Record record = record_of(input, *line);
    ended = has_atoms && (record == Record::end || record == Record::model);
    if (ended) break;
    if (record == Record::atom || record == Record::hetero_atom) {
      if (builder != nullptr && !parser) {
        parser.emplace(input);
        continue;  // looking ahead may have moved the line
      }
      if (parser) builder->add(parser->parse(*line, record == Record::hetero_atom), *line);
      has_atoms = true;
    }
    if (record == Record::cell) cell = parse_cell(input, *line);
    if (record == Record::model) needs_end = true;
    input.line();
  }
  const std::size_t last_line = input.last_line();
  if (!has_atoms) input.fail(last_line, "the file ends before any ATOM or HETATM record of this frame");
  if (needs_end && !ended) input.fail(last_line, "the file is cut off: its last frame has no ENDMDL or END");
  return find_next_frame(input);
}

bool read_frame(Input& input, Collector* collector, bool joins_models) {
  StructureBuilder builder(input, collector);
  std::optional<Cell> cell;
  bool has_more = true;
  do {
    has_more = read_model(input, collector != nullptr ? &builder : nullptr, cell);
  } while (has_more && joins_models);
  builder.finish(cell);
  return has_more;
}

}  // namespace

bool read_pdb(Input& input, Collector* collector) { return read_frame(input, collector, false); }

bool read_pdb_assembly(Input& input, Collector* collector) { return read_frame(input, collector, true); }

}  // namespace raytrace::particles
