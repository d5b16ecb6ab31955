#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "raytrace/formats/input/input.hpp"

namespace raytrace::particles {

struct CifToken {
  enum class Kind : std::uint8_t { tag, keyword, value };

  Kind kind = Kind::value;
  std::string_view text;  ///< without quotes; empty for the values `?` and `.`
};

/// Replaces `tokens` with those of a line outside any text field. Throws InputError.
void split_cif_line(const Input& input, const Line& line, std::vector<CifToken>& tokens);

}  // namespace raytrace::particles
