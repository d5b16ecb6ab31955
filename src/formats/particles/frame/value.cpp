#include "value.hpp"

#include <bit>
#include <cstdint>

#include "base/text.hpp"

namespace raytrace::particles {
namespace {

// The 52 bits of the fraction hold six bytes, then four bits that are zero unless the word is longer.
constexpr std::size_t whole_bytes = 6;
constexpr std::size_t kept_bytes = 3;
constexpr int shift_of(std::size_t byte) { return 44 - 8 * static_cast<int>(byte); }

std::uint64_t fnv1a(std::string_view word) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : word) hash = (hash ^ byte) * 0x100000001B3;
  return hash ^ (hash >> 32);
}

}  // namespace

double word_value(std::string_view word) {
  auto bits = std::bit_cast<std::uint64_t>(first_word);
  if (word.size() > whole_bytes) {
    bits |= fnv1a(word) << 1 & 0xFFFFFFF;
    bits |= 1;
    word = word.substr(0, kept_bytes);
  }
  for (std::size_t i = 0; i < word.size(); ++i) {
    bits |= std::uint64_t{static_cast<unsigned char>(word[i])} << shift_of(i);
  }
  return std::bit_cast<double>(bits);
}

double label_value(std::string_view label) {
  if (!label.empty() && label.front() <= '9') {
    if (const auto number = parse_number(label)) return *number;
  }
  return word_value(label);
}

double truth_value(double value) {
  if (!is_word(value)) return value;
  const std::string word = lower_case(word_of(value));
  if (word == "t" || word == "true") return 1;
  return word == "f" || word == "false" ? 0 : value;
}

std::string word_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const bool is_long = (bits & 1) != 0;
  std::string word;
  for (std::size_t i = 0; i < (is_long ? kept_bytes : whole_bytes); ++i) {
    if (const auto byte = static_cast<char>(bits >> shift_of(i))) word += byte;
  }
  return is_long ? word + "..." : word;
}

}  // namespace raytrace::particles
