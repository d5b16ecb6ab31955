#include "raytrace/formats/input/word_cursor.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace raytrace {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool has_decimal_comma(std::string_view word) {
  std::string with_point(word);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  return with_point != word && parse_number(with_point);
}

}  // namespace

bool ends_with_backslash(std::string_view line) { return trimmed(line).ends_with('\\'); }

std::string quoted_word(std::string_view word) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", word.substr(0, longest), word.size() > longest ? "..." : "");
}

bool WordCursor::continue_line() {
  while (following_ != nullptr && trimmed(unread()) == "\\") {
    if (following_->count == 0) fail(unread(), "the file ends in the middle of a continued line");
    start(following_->pop());
  }
  at_ = trimmed(unread()).data();
  return at_ != end_ && *at_ != '#';
}

std::string_view WordCursor::rest() {
  more();
  const std::string_view text = trimmed(unread());
  at_ = end_;
  return text;
}

void WordCursor::fail(std::string_view place, std::string message) const {
  if (line_.text.find('\0') != std::string_view::npos) {
    input_->fail(line_.number, "this is binary data or UTF-16, where ASCII or UTF-8 text should be");
  }
  input_->fail(line_, place, std::move(message));
}

void WordCursor::fail_for_want_of(std::string_view wanted) {
  const std::string_view found = word();
  fail(found, fmt::format("expected {}, found {}{}", wanted,
                          found.empty() ? "the end of the line" : quoted_word(found),
                          has_decimal_comma(found) ? "; numbers take a decimal point, not a comma" : ""));
}

}  // namespace raytrace
