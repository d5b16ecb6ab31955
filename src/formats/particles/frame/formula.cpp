#include "formula.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "elements.hpp"
#include "formats/input/words.hpp"

namespace raytrace::particles {
namespace {

std::optional<std::size_t> find_axis(std::string_view name) {
  if (name.size() != 1 || name[0] < 'x' || name[0] > 'z') return std::nullopt;
  return name[0] - 'x';
}

/// The labels of a file with a single column for them go by both names.
std::optional<std::size_t> find_column(const std::string& name, const Layout& layout) {
  if (name == "type") return layout.find({"type", "element", "typelabel"});
  if (name == "element") return layout.find({"element", "typelabel", "type"});
  for (std::size_t i = 0; i < layout.columns.size(); ++i) {
    if (layout.columns[i].name == name || lower_case(layout.columns[i].title) == name) return i;
  }
  return std::nullopt;
}

bool is_compared_with_word(std::string text, const std::string& name) {
  std::erase_if(text, is_blank);
  std::ranges::replace(text, '"', '\'');
  const auto has = [&](const std::string& part) { return text.find(part) != std::string::npos; };
  return has(name + "=='") || has(name + "!='") || has("'==" + name) || has("'!=" + name);
}

std::string explain(const ExpressionError& error, std::string_view text, const Layout& layout) {
  if (error.unknown_name.empty()) return error.what();
  std::vector<std::string_view> names;
  names.reserve(layout.columns.size());
  for (const auto& column : layout.columns) names.push_back(column.name);
  const std::string_view before = trim(text.substr(0, error.offset));
  const std::string hint = before.ends_with("==") || before.ends_with("!=")
                               ? fmt::format("; a word goes in single quotes: '{}'", error.unknown_name)
                               : did_you_mean(error.unknown_name, names);
  return fmt::format("'{}' is not among the columns ({}){}", error.unknown_name, layout.list(), hint);
}

}  // namespace

Formula::Formula(std::string text, std::string_view purpose, const Layout& layout, const Variables& variables)
    : text_(std::move(text)),
      organic_labels_(layout.organic_labels),
      elements_(layout.elements),
      residue_column_(layout.find({"resname"})) {
  if (const std::string name = lower_case(text_); !find_axis(name)) column_ = find_column(name, layout);
  if (column_) return;
  const double unused = 0;
  const auto note = [&](std::string_view name) -> const double* {
    auto operand = resolve(name, layout, variables);
    if (!operand) return nullptr;
    operands_.push_back(std::move(*operand));
    return &unused;
  };
  try {
    const Expression trial(text_, note);
  } catch (const ExpressionError& error) {
    throw Error(fmt::format("in {} \"{}\": {}", purpose, text_, explain(error, text_, layout)));
  }
}

Formula::Formula(const Formula& other)
    : text_(other.text_),
      column_(other.column_),
      operands_(other.operands_),
      organic_labels_(other.organic_labels_),
      elements_(other.elements_),
      residue_column_(other.residue_column_) {}

std::optional<Formula::Operand> Formula::resolve(std::string_view name, const Layout& layout,
                                                 const Variables& variables) const {
  using Source = Operand::Source;
  const std::string typed(name);
  if (name.starts_with('\'') || name.starts_with('"')) {
    return Operand{typed, Source::constant, 0, label_value(name.substr(1, name.size() - 2))};
  }
  const std::string lower = lower_case(name);
  if (const auto axis = find_axis(lower)) return Operand{typed, Source::axis, *axis};
  if (const auto column = find_column(lower, layout)) {
    if (lower == "element") return Operand{typed, Source::element, *column};
    // T and F are truth values, except as names, such as that of a chain, and in `fixed == 'T'`.
    const Column& found = layout.columns[*column];
    const bool is_flag =
        found.takes_words && !is_category(found.name) && !is_compared_with_word(text_, typed);
    return Operand{typed, is_flag ? Source::flag : Source::column, *column};
  }
  if (const auto value = variables ? variables(name) : std::nullopt) {
    return Operand{typed, Source::constant, 0, *value};
  }
  if (!residue_column_) return std::nullopt;
  if (const auto names = layout.find({"name"}); names && lower == "backbone")
    return Operand{typed, Source::backbone, *names};
  constexpr std::array<std::string_view, 4> roles{"ligand", "protein", "nucleic", "water"};
  if (const auto* role = std::ranges::find(roles, lower); role != roles.end())
    return Operand{typed, Source::role, 0, 0, static_cast<Role>(role - roles.begin())};
  return std::nullopt;
}

/// The label as the expression spells it, so that `element == 'Zn'` and `element == 'ZN'` both find Zn, ZN,
/// Zn2 and 30.
double Formula::symbol_for(double label) {
  const std::uint32_t index = labels_.index_of(label);
  if (index == symbols_.size()) {
    const Element element = element_of(label, organic_labels_);
    const double symbol = element == 0 ? label : word_value(symbol_of(element));
    std::vector<double> spellings;
    for (const Operand& operand : operands_) {
      if (operand.source != Operand::Source::constant || !is_word(operand.value)) continue;
      const bool is_symbol = element != 0 && element_with_symbol(word_of(operand.value)) == element;
      if (is_symbol || operand.value == label) spellings.push_back(operand.value);
    }
    const bool is_usual = spellings.empty() || std::ranges::count(spellings, symbol) > 0;
    symbols_.push_back(is_usual ? symbol : spellings.front());
  }
  return symbols_[index];
}

Role Formula::role_in(std::span<const double> row) {
  const double name = row[residue_column_.value()];
  if (name != last_residue_.first) last_residue_ = {name, role_of(name)};
  return last_residue_.second;
}

double Formula::evaluate(std::span<const double> row, const glm::dvec3& position) {
  if (!expression_) {
    expression_.emplace(text_, [&](std::string_view name) -> const double* {
      const auto operand = std::ranges::find(operands_, name, &Operand::name);
      return operand == operands_.end() ? nullptr : &operand->value;
    });
  }
  for (auto& operand : operands_) {
    switch (operand.source) {
      case Operand::Source::constant: break;
      case Operand::Source::column: operand.value = row[operand.index]; break;
      case Operand::Source::flag: operand.value = truth_value(row[operand.index]); break;
      case Operand::Source::axis: operand.value = position[static_cast<int>(operand.index)]; break;
      case Operand::Source::element: operand.value = symbol_for(elements_(row[operand.index])); break;
      case Operand::Source::role: operand.value = role_in(row) == operand.role ? 1 : 0; break;
      case Operand::Source::backbone:
        operand.value = is_backbone(row[operand.index], role_in(row)) ? 1 : 0;
        break;
    }
  }
  return expression_->evaluate();
}

}  // namespace raytrace::particles
