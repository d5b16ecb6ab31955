#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace raytrace::particles {

struct CifToken {
  enum class Kind : std::uint8_t { tag, keyword, value };

  Kind kind = Kind::value;
  std::string_view text;  ///< without quotes; empty for the values `?` and `.`
};

/// Replaces `tokens` with those of a line outside any text field. Returns null, or the place of a quote that
/// is never closed.
[[nodiscard]] const char* split_cif_line(std::string_view line, std::vector<CifToken>& tokens);

}  // namespace raytrace::particles
