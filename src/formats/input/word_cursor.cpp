#include "word_cursor.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace raytrace {
namespace {

bool has_decimal_comma(std::string_view word) {
  std::string with_point(word);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  return with_point != word && parse_number(with_point);
}

}  // namespace

bool ends_with_backslash(std::string_view line) { return trim(line).ends_with('\\'); }

bool WordCursor::continue_line() {
  while (following_ != nullptr && trim(unread()) == "\\") {
    if (following_->count == 0) fail(unread(), "the file ends in the middle of a continued line");
    start(following_->pop());
  }
  at_ = trim(unread()).data();
  return at_ != end_ && *at_ != '#';
}

std::string_view WordCursor::rest() {
  more();
  const std::string_view text = trim(unread());
  at_ = end_;
  return text;
}

void WordCursor::fail(std::string_view place, std::string message) const {
  input_->fail(line_, place, std::move(message));
}

void WordCursor::fail_for_want_of(std::string_view wanted) {
  const std::string_view found = word();
  fail(found,
       fmt::format("expected {}, found {}{}", wanted, found.empty() ? "the end of the line" : quote(found),
                   has_decimal_comma(found) ? "; numbers take a decimal point, not a comma" : ""));
}

}  // namespace raytrace
