#include "reader.hpp"

#include <fmt/core.h>

#include "formats/input/word_cursor.hpp"
#include "parts.hpp"

namespace raytrace::ply {
namespace {

/// More data means that a count in the header is wrong, and that rows would be lost.
void expect_end(Input& input, Encoding encoding) {
  constexpr auto too_much = "the file holds more than its header announces";
  if (encoding != Encoding::text) {
    constexpr std::size_t padding = 4;
    const std::string_view tail = input.peek(padding);
    if (tail.size() == padding || tail.find_first_not_of(" \r\n") != std::string_view::npos)
      input.fail(0, too_much);
    return;
  }
  if (const auto line = peek_row(input)) input.fail(*line, trim(line->text), too_much);
}

}  // namespace

Reader::Reader(Input& input) : input_(input), header_(read_header(input)) {}

void Reader::read(const std::function<void(const Rows&)>& take) {
  const bool text = header_.encoding == Encoding::text;
  for (const Element& element : header_.elements) {
    std::uint64_t done = 0;
    const auto number_and_take = [&](Rows& rows) {
      rows.first = done;
      done += rows.size;
      take(rows);
    };
    if (text) {
      read_text_rows(input_, element, number_and_take);
    } else {
      read_binary_rows(input_, element, header_.encoding, number_and_take);
    }
    if (done < element.count) {
      input_.fail(text ? input_.last_line() : 0,
                  fmt::format("the file is cut off: it ends after {} of the {} rows of {}", done,
                              element.count, quote(element.name)));
    }
  }
  expect_end(input_, header_.encoding);
}

void Reader::fail(const std::string& message) const { input_.fail(0, message); }

void Reader::fail(const Rows& rows, std::size_t row, const std::string& message) const {
  if (!rows.lines.empty()) input_.fail(rows.lines[row], message);
  fail(
      fmt::format("{} {} of {}: {}", rows.element->name, rows.first + row + 1, rows.element->count, message));
}

}  // namespace raytrace::ply
