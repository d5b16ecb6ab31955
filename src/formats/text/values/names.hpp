// The names in a scene, which ignore the case of ASCII letters.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text.hpp"
#include "formats/input/words.hpp"

namespace raytrace::language {

constexpr bool is_separator(char c) { return is_blank(c) || c == ','; }

inline constexpr auto word_enders = [] {
  std::array<bool, 256> enders{};
  for (const unsigned char c : std::string_view(" ,\t\r#(\"")) enders[c] = true;
  return enders;
}();

constexpr bool ends_word(char c) { return word_enders[static_cast<unsigned char>(c)]; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

constexpr bool same_word(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a == b) return true;  // far quicker than the loop against a literal, and the usual case
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (to_lower(a[i]) != to_lower(b[i])) return false;
  }
  return true;
}

struct WordHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view word) const {
    std::size_t hash = 0;
    for (const char c : word) hash = hash * 31 + static_cast<unsigned char>(to_lower(c));
    return hash;
  }
};

struct WordEqual {
  using is_transparent = void;
  bool operator()(std::string_view a, std::string_view b) const { return same_word(a, b); }
};

/// Looking a word up makes no copy of it.
template <class T>
using WordMap = std::unordered_map<std::string, T, WordHash, WordEqual>;

/// `did_you_mean` among the keys of a map and any further names. Huge maps are only sampled.
template <class Map>
std::string did_you_mean_key(std::string_view word, const Map& map,
                             std::vector<std::string_view> names = {}) {
  constexpr std::size_t most = 10'000;
  for (auto entry = map.begin(); entry != map.end() && names.size() < most; ++entry) {
    names.push_back(entry->first);
  }
  return did_you_mean(word, names);
}

}  // namespace raytrace::language
