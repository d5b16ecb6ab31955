#include "structure.hpp"

namespace raytrace::particles {
namespace {

constexpr std::size_t batch_rows = 4096;

}  // namespace

AtomRows::AtomRows(const Input& input, Collector* collector, Subject subject, std::string_view columns)
    : input_(input), collector_(collector) {
  if (collector == nullptr) return;
  Layout layout;
  layout.subject = subject;
  layout.line = input.position().line;
  for (const auto name : Dialect{}.split(columns)) layout.columns.emplace_back(name);
  collector->begin(std::move(layout), input);
  parser_.emplace(input, *collector, Dialect{}, batch_rows);
}

void AtomRows::add(const Line& line, std::initializer_list<Value> values, std::string_view conformer) {
  ++size_;
  if (!parser_) return;
  for (std::size_t column = 0; column < collector_->layout().columns.size(); ++column) {
    const Value& value = values.begin()[column];
    if (const auto* cell = std::get_if<std::string_view>(&value)) {
      parser_->set_cell(column, line, *cell);
    } else {
      parser_->set_value(column, std::get<double>(value));
    }
  }
  for (int axis = 0; axis < 3 && size_ <= collector_->positions.size(); ++axis)
    parser_->set_value(collector_->layout().find({"x"}).value() + axis,
                       collector_->positions[size_ - 1][axis]);
  parser_->add_row(line);
  if (!conformer.empty()) collector_->set_conformer(size_ - 1, word_value(conformer));
  if (parser_->batch().size() == batch_rows) flush();
}

void AtomRows::flush() {
  collector_->keep(parser_->batch());
  parser_.emplace(input_, *collector_, Dialect{}, batch_rows);
}

void AtomRows::finish(const std::optional<Cell>& cell) {
  if (!parser_) return;
  flush();
  collector_->set_cell(cell);
}

StructureBuilder::StructureBuilder(const Input& input, Collector* collector)
    : rows_(input, collector, Subject::molecule,
            "serial name altloc resname chain resid x y z occupancy bfactor element hetero") {}

void StructureBuilder::add(const AtomRecord& atom, const Line& line) {
  rows_.add(
      line,
      {atom.serial, atom.name, atom.altloc, atom.resname, atom.chain, atom.resid, atom.x, atom.y, atom.z,
       atom.occupancy, atom.bfactor, symbol_value(element_of_label(atom.element)), atom.hetero ? 1.0 : 0.0},
      atom.altloc);
}

}  // namespace raytrace::particles
