// The notations of CIF: its tokens, and those for symmetry.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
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

/// The rows of an affine map of fractional coordinates.
using Symmetry = std::array<std::array<double, 4>, 4>;

/// From a triplet such as `-x, y+1/2, -z`.
std::optional<Symmetry> parse_symmetry(std::string_view triplet);

/// All operations of the group with this Hall symbol, or none if there is no such group.
std::vector<Symmetry> hall_group(std::string_view symbol);
/// The same by Hermann-Mauguin symbol or number. The cell's angles tell rhombohedral axes from hexagonal
/// ones.
std::vector<Symmetry> named_group(std::string_view name, double alpha, double gamma);

}  // namespace raytrace::particles
