// What every text format means by a blank, a digit and a word. The locale has no say.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace raytrace {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Without blanks at either end. What is left of a blank text lies at its end.
constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// In single quotes for a message, and cut short if it is long.
inline std::string quote(std::string_view word) {
  constexpr std::size_t longest = 60;
  return "'" + std::string(word.substr(0, longest)) + (word.size() > longest ? "...'" : "'");
}

}  // namespace raytrace
