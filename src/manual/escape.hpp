#pragma once

#include <map>
#include <string>
#include <string_view>

namespace raytrace::manual {

/// The text, with each of the given characters spelled as another language needs it.
inline std::string escape(std::string_view text, const std::map<char, std::string_view>& spellings) {
  std::string escaped;
  for (const char character : text) {
    const auto found = spellings.find(character);
    escaped += found == spellings.end() ? std::string_view(&character, 1) : found->second;
  }
  return escaped;
}

}  // namespace raytrace::manual
