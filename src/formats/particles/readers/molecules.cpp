// Molecules that list their bonds: MDL's molfile, in V2000 and V3000, and Tripos MOL2. Each molecule of a
// file is a frame.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "readers.hpp"
#include "structure.hpp"

namespace raytrace::particles {
namespace {

/// Bonds between atoms that go by the file's numbers, which may have gaps.
class BondList {
 public:
  void add_atom(const Fields& fields, std::string_view number) {
    if (!indices_.try_emplace(fields.count_in(number, "an atom's number"), indices_.size()).second) {
      fields.expected(number, "a number that no other atom has");
    }
  }
  void add_next_atom() { indices_.try_emplace(indices_.size() + 1, indices_.size()); }

  void add(const Fields& fields, std::string_view first, std::string_view second) {
    const std::uint32_t from = index_of(fields, first);
    const std::uint32_t to = index_of(fields, second);
    if (from == to) fields.expected(second, "two different atoms");
    bonds_.push_back({std::min(from, to), std::max(from, to)});
  }
  std::size_t size() const { return bonds_.size(); }

  void hand_to(Collector* collector) {
    if (collector != nullptr) collector->set_bonds(std::move(bonds_));
  }

 private:
  std::uint32_t index_of(const Fields& fields, std::string_view number) const {
    const auto found = indices_.find(fields.count_in(number, "an atom's number"));
    if (found == indices_.end()) fields.expected(number, "the number of an atom above");
    return found->second;
  }

  std::unordered_map<std::size_t, std::uint32_t> indices_;
  std::vector<Bond> bonds_;
};

bool has_word(const Line& line, std::string_view word) {
  return lower_case(line.text).find(word) != std::string::npos;
}

/// Three lines of titles come first. They may be empty, and editors lose or add empty ones, so the version
/// at the end of the line counts for more than its place. Old files have none.
Fields read_counts_line(Input& input) {
  for (int titles = 0, lines = 0; const auto line = input.line(); ++lines) {
    Fields fields(input, *line);
    const std::string text = lower_case(trim(line->text));
    const bool has_counts = parse_number(fields.columns(1, 3)) && parse_number(fields.columns(4, 6));
    if (has_counts && (lines == 3 || text.ends_with("v2000") || text.ends_with("v3000"))) return fields;
    if (!text.empty() && ++titles > 3) fields.expected(trim(line->text), "the numbers of atoms and bonds");
  }
  input.fail(input.last_line(), "the file ends before the numbers of atoms and bonds");
}

/// What is no symbol stands for a group or a query, such as `R#` or `*`.
double element_value(std::string_view symbol) {
  return symbol_value(element_with_symbol(symbol == "T" ? "H" : symbol));
}

void read_v2000(Input& input, const Fields& counts, AtomRows& rows, BondList& bonds) {
  const std::size_t atom_count = counts.count_in(counts.columns(1, 3), "the number of atoms");
  const std::size_t bond_count = counts.count_in(counts.columns(4, 6), "the number of bonds");
  while (rows.size() < atom_count) {
    const Fields atom = Fields::next(input, "the last of the atoms that it announces");
    const std::string_view symbol = atom.columns(32, 34);
    if (symbol.empty()) atom.expected(symbol, "an atom's symbol in columns 32 to 34");
    rows.add(atom.line(), {rows.size() + 1.0, element_value(symbol), atom.columns(1, 10),
                           atom.columns(11, 20), atom.columns(21, 30)});
    bonds.add_next_atom();
  }
  while (bonds.size() < bond_count) {
    const Fields bond = Fields::next(input, "the last of the bonds that it announces");
    bonds.add(bond, bond.columns(1, 3), bond.columns(4, 6));
  }
  if (const auto line = peek_line(input); line && line->text.size() > 30 && line->text[5] == '.') {
    input.fail(*line, {}, fmt::format("the file announces {} atoms, but here is another", atom_count));
  }
}

/// Each line starts with `M  V30`, and one that ends in `-` goes on in the next.
void read_v3000(Input& input, AtomRows& rows, BondList& bonds) {
  std::string block;
  std::string text;
  while (true) {
    const Line first = Fields::next(input, "'M  V30 END CTAB'").line();
    text = trim(first.text);
    while (text.ends_with('-')) {
      const std::string_view more = trim(Fields::next(input, "the rest of the line").line().text);
      text.pop_back();
      text += more.substr(std::min<std::size_t>(7, more.size()));
    }
    const Fields fields(input, {text, first.number});
    if (lower_case(fields[1]) != "v30") fields.expected(fields[0], "a line that starts with 'M  V30'");
    const std::string word = lower_case(fields[2]);
    if (word == "end" && lower_case(fields[3]) == "ctab") return;
    if (word == "begin" || word == "end") {
      block = word == "begin" ? lower_case(fields[3]) : "";
    } else if (block == "atom") {
      bonds.add_atom(fields, fields[2]);
      rows.add(fields.line(), {fields[2], element_value(fields[3]), fields[4], fields[5], fields[6]});
    } else if (block == "bond") {
      bonds.add(fields, fields[4], fields[5]);
    }
  }
}

/// The name of the MOL2 section that the line starts, in lower case.
std::optional<std::string> section_of(std::string_view line) {
  line = trim(line);
  if (lower_case(line.substr(0, 9)) != "@<tripos>") return std::nullopt;
  return lower_case(line.substr(9));
}

constexpr Dialect mol2_lines{.comments = true};

/// Passes over what comes before the next molecule. Returns whether there is one.
bool find_molecule(Input& input) {
  return input.peek_line([](std::string_view text) { return section_of(text) != "molecule"; }).has_value();
}

/// SYBYL's types, such as `C.ar` and `Cl`, start with a symbol. Those of AMBER and GAFF, such as `CA` and
/// `os`, are like the names of atoms.
void add_mol2_atom(const Fields& atom, AtomRows& rows) {
  const std::string_view type = atom[5];
  if (type.empty()) atom.expected(type, "an atom's number, name, position and type");
  const bool is_symbol = type.size() > 1 && type[0] < 'a' && type[1] >= 'a';
  const Element element = is_symbol ? element_of_label(type) : element_of_atom(type, atom[7]);
  rows.add(atom.line(), {atom[0], atom[1], atom[2], atom[3], atom[4], type, atom[6], atom[7], atom[8],
                         symbol_value(element)});
}

}  // namespace

bool read_sdf(Input& input, Collector* collector) {
  const Fields counts = read_counts_line(input);
  AtomRows rows(input, collector, Subject::molecule, "serial element x y z");
  BondList bonds;
  if (has_word(counts.line(), "v3000")) {
    read_v3000(input, rows, bonds);
  } else {
    read_v2000(input, counts, rows, bonds);
  }
  rows.finish();
  bonds.hand_to(collector);

  input.peek_line([](std::string_view text) { return !trim(text).starts_with("$$$$"); });
  input.line();
  const Input::Position start = input.position();
  if (!peek_line(input)) return false;
  input.seek(start);  // an empty line may be the next title
  return true;
}

bool read_mol2(Input& input, Collector* collector) {
  if (!find_molecule(input)) input.fail(input.last_line(), "found no @<TRIPOS>MOLECULE");
  input.skip_lines(2);  // the second is the name, which may be empty
  const Fields counts = Fields::next(input, "the number of atoms");
  const std::size_t count_line = counts.line().number;
  const std::size_t atom_count = counts.count(0, "the number of atoms, two lines below MOLECULE");
  const std::size_t bond_count = counts.size() > 1 ? counts.count(1, "the number of bonds") : 0;

  AtomRows rows(input, collector, Subject::molecule, "serial name x y z type resid resname charge element");
  BondList bonds;
  std::string section;
  std::optional<Line> line;
  for (; (line = peek_line(input, mol2_lines)) && section_of(line->text) != "molecule"; input.line()) {
    const Fields fields(input, *line);
    if (const auto name = section_of(line->text)) {
      section = *name;
    } else if (section == "atom") {
      bonds.add_atom(fields, fields[0]);
      add_mol2_atom(fields, rows);
    } else if (section == "bond") {
      bonds.add(fields, fields[1], fields[2]);
    }
  }
  if (rows.size() != atom_count || bonds.size() < bond_count) {
    input.fail(count_line, fmt::format("this line announces {} atoms and {} bonds, but {} and {} follow",
                                       atom_count, bond_count, rows.size(), bonds.size()));
  }
  rows.finish();
  if (bonds.size() > 0) bonds.hand_to(collector);  // the section is optional
  return line.has_value();
}

}  // namespace raytrace::particles
