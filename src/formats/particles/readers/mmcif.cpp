// CIF. In PDBx/mmCIF, the `_atom_site` loop of the first data block that has one is streamed, with a frame
// for each model. A crystal has fractional coordinates instead, and a frame for each data block.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "crystals.hpp"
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

bool starts_block(const CifToken& token) {
  return token.kind == Kind::keyword && lower_case(token.text).starts_with("data_");
}

/// Passes over lines up to the first for whose start, in lower case, `is_wanted` holds. That stays unread.
template <class IsWanted>
bool find_line(Input& input, const IsWanted& is_wanted) {
  bool in_text = false;
  const auto is_other = [&](std::string_view text) {
    in_text = in_text != text.starts_with(';');
    return in_text || !is_wanted(lower_case(trim(text).substr(0, 20)));
  };
  return input.peek_line(is_other).has_value();
}

/// The cell among what is left of the data block.
std::optional<Cell> find_cell(Input& input) {
  CifItems items;
  Tokens tokens;
  const auto is_wanted = [](const std::string& start) {
    return start.starts_with("_cell.") || start.starts_with("data_");
  };
  while (find_line(input, is_wanted)) {
    const Line line = *input.line();
    split(input, line, tokens);
    if (starts_block(tokens.front())) break;
    items.add(input, line, tokens);
  }
  return items.cell();
}

bool has_another_crystal(Input& input) {
  const Input::Position start = input.position();
  const bool found = find_line(input, [](const std::string& text) {
    return text.starts_with("_atom_site_fract_x") || text.starts_with("_atom_site.fract_x");
  });
  if (found) input.seek(start);
  return found;
}

class CifReader {
 public:
  bool operator()(Input& input, Collector* collector) {
    if (input.position().offset == 0 || is_crystal_) {
      const CifItems items = read_header(input);
      is_crystal_ = fields_.empty();
      if (is_crystal_) {
        if (collector != nullptr) read_crystal(input, items, *collector);
        return has_another_crystal(input);
      }
      if (!has_sought_cell_) cell_ = items.cell();
    }
    return read_model(input, collector);
  }

 private:
  using Index = std::optional<std::size_t>;

  bool read_model(Input& input, Collector* collector) {
    StructureBuilder builder(input, collector);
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
    if (!cell_ && !has_sought_cell_) seek_cell(input, has_more);
    builder.finish(cell_);
    return has_more;
  }

  /// The cell may come after the atoms. A pipe cannot come back from there to its next model.
  void seek_cell(Input& input, bool has_more) {
    if (has_more && !input.identity()) return;
    const Input::Position start = input.position();
    cell_ = find_cell(input);
    has_sought_cell_ = true;
    if (has_more) input.seek(start);
  }

  bool has_cartesian_loop() const { return find({"cartn_x"}) && find({"cartn_y"}) && find({"cartn_z"}); }

  /// Reads up to the first row of an mmCIF's atoms, and chooses their fields, or to the end of a crystal.
  CifItems read_header(Input& input) {
    CifItems items;
    tags_.clear();
    while (const auto line = peek_tokens(input, row_)) {
      if (!is_crystal_ && row_.front().kind == Kind::value && has_cartesian_loop()) {
        choose_fields();
        return items;
      }
      if (starts_block(row_.front())) {
        if (items.has_sites()) break;
        items = {};
      }
      for (const CifToken& token : row_) {
        if (token.kind == Kind::keyword) tags_.clear();
        const std::string tag = token.kind == Kind::tag ? lower_case(token.text) : "";
        if (!tag.starts_with(atom_prefix)) continue;
        if (tags_.size() == max_columns) input.fail(*line, token.text, "the atoms have too many columns");
        tags_.push_back(tag.substr(atom_prefix.size()));
      }
      items.add(input, *line, row_);
      input.line();
    }
    if (!items.has_sites()) {
      input.fail(input.last_line(), "found no loop of atoms with _atom_site_fract_x or _atom_site.Cartn_x");
    }
    return items;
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
  bool has_sought_cell_ = false;
  bool is_crystal_ = false;
  Tokens row_;
  std::string joined_;
};

}  // namespace

Reader cif_reader() { return CifReader(); }

}  // namespace raytrace::particles
