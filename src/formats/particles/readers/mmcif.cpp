// PDBx/mmCIF: the `_atom_site` loop of the first data block that has one, with a frame for each model.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "formats/particles/lines/cif_tokens.hpp"
#include "readers.hpp"
#include "structure.hpp"

namespace raytrace::particles {
namespace {

using Kind = CifToken::Kind;
using Tokens = std::vector<CifToken>;

constexpr std::string_view atom_prefix = "_atom_site.";

void split(const Input& input, const Line& line, Tokens& tokens) {
  const char* quote = split_cif_line(line.text, tokens);
  if (quote != nullptr) input.fail(line, {quote, 1}, "this quote is never closed");
}

/// The next line that has tokens, which stays unread. A text field gives none: no atom needs one.
std::optional<Line> peek_tokens(Input& input, Tokens& tokens) {
  bool in_text = false;
  while (const auto line = peek_line(input)) {
    if (line->text.starts_with(';')) {
      in_text = !in_text;
    } else if (!in_text) {
      split(input, *line, tokens);
      if (!tokens.empty()) return line;
    }
    input.line();
  }
  return std::nullopt;
}

class MmcifReader {
 public:
  bool operator()(Input& input, Collector* collector) {
    if (input.position().offset == 0) read_header(input);
    StructureBuilder builder(input, collector, input.position().line);
    std::optional<std::string> model;
    bool has_more = false;
    while (!has_more) {
      const Input::Position start = input.position();
      const auto line = read_row(input);
      if (!line) break;
      if (!model) model = cell(model_);
      has_more = cell(model_) != *model;
      if (has_more) {
        input.seek(start);
      } else {
        builder.add(atom(), *line);
      }
    }
    builder.finish(cell_);
    return has_more;
  }

 private:
  using Index = std::optional<std::size_t>;

  /// Reads up to the first row of atoms.
  void read_header(Input& input) {
    std::map<std::string, double, std::less<>> cell_values;
    std::string tag;
    tags_.clear();
    while (const auto line = peek_tokens(input, row_)) {
      if (!tags_.empty() && row_.front().kind == Kind::value) break;
      for (const CifToken& token : row_) {
        if (token.kind == Kind::value && tag.starts_with("_cell.")) {
          // A standard uncertainty may follow in brackets.
          cell_values[tag] = parse_number(token.text.substr(0, token.text.find('('))).value_or(0);
        }
        tag = token.kind == Kind::tag ? lower_case(token.text) : "";
        if (tag.starts_with(atom_prefix)) tags_.push_back(tag.substr(atom_prefix.size()));
        if (tag == "_atom_site_fract_x") {
          input.fail(*line, token.text,
                     "a small-molecule CIF needs its symmetry applied; save it as XYZ or PDB");
        }
      }
      input.line();
    }
    if (!find({"cartn_x"}) || !find({"cartn_y"}) || !find({"cartn_z"}) || input.at_end()) {
      input.fail(input.last_line(), "found no loop of atoms with _atom_site.Cartn_x, Cartn_y and Cartn_z");
    }
    const auto value = [&](const std::string& name) {
      return std::min(cell_values["_cell." + name], max_coordinate);
    };
    cell_ = Cell::from_parameters({value("length_a"), value("length_b"), value("length_c")},
                                  {value("angle_alpha"), value("angle_beta"), value("angle_gamma")});
    choose_fields();
  }

  /// The author's names come first, since they are those of the PDB file and of papers.
  void choose_fields() {
    fields_ = {{&AtomRecord::serial, find({"id"})},
               {&AtomRecord::name, find({"auth_atom_id", "label_atom_id"})},
               {&AtomRecord::altloc, find({"label_alt_id"})},
               {&AtomRecord::resname, find({"auth_comp_id", "label_comp_id"})},
               {&AtomRecord::chain, find({"auth_asym_id", "label_asym_id"})},
               {&AtomRecord::resid, find({"auth_seq_id", "label_seq_id"})},
               {&AtomRecord::x, find({"cartn_x"})},
               {&AtomRecord::y, find({"cartn_y"})},
               {&AtomRecord::z, find({"cartn_z"})},
               {&AtomRecord::occupancy, find({"occupancy"})},
               {&AtomRecord::bfactor, find({"b_iso_or_equiv"})},
               {&AtomRecord::element, find({"type_symbol"})}};
    group_ = find({"group_pdb"});
    model_ = find({"pdbx_pdb_model_num"});
  }

  Index find(std::initializer_list<std::string_view> names) const {
    for (const auto name : names) {
      if (const auto tag = std::ranges::find(tags_, name); tag != tags_.end()) return tag - tags_.begin();
    }
    return std::nullopt;
  }

  /// Fills `row_`, or returns nothing at the end of the loop. The lines of a wrapped row are joined.
  std::optional<Line> read_row(Input& input) {
    auto line = peek_tokens(input, row_);
    if (!line || row_.front().kind != Kind::value) return std::nullopt;
    input.line();
    if (row_.size() < tags_.size()) {
      line->text = joined_.assign(line->text);
      std::size_t count = row_.size();
      while (const auto next = peek_tokens(input, row_)) {
        if (row_.front().kind != Kind::value || count + row_.size() > tags_.size()) break;
        count += row_.size();
        line->text = joined_.append(" ").append(next->text);
        input.line();
      }
      split(input, *line, row_);
    }
    if (row_.size() != tags_.size()) {
      input.fail(*line, {}, fmt::format("this atom has {} values for {} columns", row_.size(), tags_.size()));
    }
    return line;
  }

  std::string_view cell(Index index) const { return index ? row_[*index].text : std::string_view(); }

  AtomRecord atom() const {
    AtomRecord atom;
    for (const auto& [member, index] : fields_) atom.*member = cell(index);
    if (atom.element.empty()) atom.element = atom.name.substr(0, 1);
    atom.hetero = cell(group_) == "HETATM";
    return atom;
  }

  std::vector<std::string> tags_;
  std::vector<std::pair<std::string_view AtomRecord::*, Index>> fields_;
  Index group_;
  Index model_;
  std::optional<Cell> cell_;
  Tokens row_;
  std::string joined_;
};

}  // namespace

Reader mmcif_reader() { return MmcifReader(); }

}  // namespace raytrace::particles
