#include "structure.hpp"

#include "formats/particles/frame/elements.hpp"

#include <array>

namespace raytrace::particles {
namespace {

constexpr std::size_t batch_rows = 4096;

constexpr std::array<std::pair<std::string_view, std::string_view AtomRecord::*>, 11> fields{{
    {"serial", &AtomRecord::serial},
    {"name", &AtomRecord::name},
    {"altloc", &AtomRecord::altloc},
    {"resname", &AtomRecord::resname},
    {"chain", &AtomRecord::chain},
    {"resid", &AtomRecord::resid},
    {"x", &AtomRecord::x},
    {"y", &AtomRecord::y},
    {"z", &AtomRecord::z},
    {"occupancy", &AtomRecord::occupancy},
    {"bfactor", &AtomRecord::bfactor},
}};

/// The names of the Protein Data Bank, Amber, GROMACS and CHARMM.
bool is_water(std::string_view resname) {
  return resname.starts_with("TIP") || is_among(resname, {"HOH", "DOD", "H2O", "WAT", "SOL", "SPC", "SPCE"});
}

}  // namespace

StructureBuilder::StructureBuilder(const Input& input, Collector* collector, std::size_t line)
    : input_(input), collector_(collector) {
  if (collector == nullptr) return;
  Layout layout;
  layout.subject = Subject::molecule;
  layout.line = line;
  for (const auto& field : fields) layout.columns.emplace_back(field.first);
  for (const char* name : {"element", "hetero", "water"}) layout.columns.emplace_back(name);
  collector->begin(std::move(layout), input);
  parser_.emplace(input, *collector, Dialect{}, batch_rows);
}

void StructureBuilder::add(const AtomRecord& atom, const Line& line) {
  if (!parser_) return;
  std::size_t column = 0;
  for (const auto& field : fields) parser_->set_cell(column++, line, atom.*field.second);
  parser_->set_value(column++, word_value(symbol_of(element_of(word_value(atom.element)))));
  parser_->set_value(column++, atom.hetero ? 1 : 0);
  parser_->set_value(column, is_water(atom.resname) ? 1 : 0);
  parser_->add_row(line);
  if (parser_->batch().size() == batch_rows) flush();
}

void StructureBuilder::flush() {
  collector_->keep(parser_->batch());
  parser_.emplace(input_, *collector_, Dialect{}, batch_rows);
}

void StructureBuilder::finish(const std::optional<Cell>& cell) {
  if (!parser_) return;
  flush();
  collector_->set_cell(cell);
}

}  // namespace raytrace::particles
