#include <limits>

#include "formats/input/blocks.hpp"
#include "formats/input/word_cursor.hpp"
#include "parts.hpp"

namespace raytrace::ply {
namespace {

double read_value(WordCursor& words, const Element& element, const Property& property) {
  double value = 0;
  if (words.try_number(value)) return value;
  if (!is_among(lower_case(words.peek()), {"nan", "-nan", "inf", "-inf"})) {
    words.fail_for_want_of("a number for " + quote(property.name) + " of " + quote(element.name));
  }
  words.word();
  return std::numeric_limits<double>::quiet_NaN();
}

void read_row(WordCursor& words, Rows& rows) {
  const Element& element = *rows.element;
  for (const Property& property : element.properties) {
    const std::string_view place = words.unread();
    const double value = read_value(words, element, property);
    if (!property.is_list()) {
      rows.cells.push_back(value);
      continue;
    }
    if (!is_list_length(value)) words.fail(place, "this is not the length of a list");
    rows.cells.push_back(static_cast<double>(rows.lists.size()));
    rows.lists.push_back(value);
    for (auto left = static_cast<std::size_t>(value); left > 0; --left) {
      rows.lists.push_back(read_value(words, element, property));
    }
  }
  if (words.more()) words.fail_for_want_of("the end of a row of " + quote(element.name));
  rows.lines.push_back(words.line().number);
  ++rows.size;
}

Rows read_rows(const Input& input, const Element& element, Lines lines) {
  Rows rows;
  rows.element = &element;
  rows.cells.reserve(std::min(lines.count * element.properties.size(), lines.text.size()));
  rows.lines.reserve(lines.count);
  while (lines.count > 0) {
    WordCursor words(input, lines.pop());
    if (words.more()) read_row(words, rows);
  }
  return rows;
}

}  // namespace

std::optional<Line> peek_row(Input& input) {
  return input.peek_line([&](std::string_view text) { return !WordCursor(input, {text}).more(); });
}

void read_text_rows(Input& input, const Element& element, const std::function<void(Rows&)>& take) {
  std::uint64_t left = element.count;
  const auto parse = [&](Lines lines) -> KeepBlock {
    return [&, rows = read_rows(input, element, lines)]() mutable {
      left -= rows.size;
      if (rows.size > 0) take(rows);
    };
  };
  // Empty lines hold no rows, so they take another round.
  while (left > 0 && peek_row(input)) parse_blocks(input, left, parse);
}

}  // namespace raytrace::ply
