// The few things that every reader of text needs.
#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace raytrace {

/// Reads the finite number that starts at `first`. Returns its end, or null if there is none.
inline const char* scan_number(const char* first, const char* last, double& value) {
  if (last - first > 1 && first[0] == '+' && first[1] != '-') ++first;  // fast_float takes no plus sign
  const auto [end, problem] = fast_float::from_chars(first, last, value);
  return problem == std::errc() && std::isfinite(value) ? end : nullptr;
}

/// The finite number that the whole word spells.
inline std::optional<double> parse_number(std::string_view word) {
  double value = 0;
  const char* last = word.data() + word.size();
  if (word.empty() || scan_number(word.data(), last, value) != last) return std::nullopt;
  return value;
}

/// Only ASCII letters change.
std::string lower_case(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// The text with each control character but tab as `?`, so that it cannot drive a terminal.
std::string printable(std::string_view text);

/// "; did you mean 'NAME'?" for the name that `word` is likely a slip for, or nothing.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> names);

}  // namespace raytrace
