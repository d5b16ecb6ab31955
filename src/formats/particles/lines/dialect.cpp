#include "dialect.hpp"

#include "base/text.hpp"
#include "formats/particles/frame/layout.hpp"

namespace raytrace::particles {
namespace {

/// The quote that closes the one at `at`, or `end`. Two in a row stand for one in the text.
const char* closing_quote(const char* at, const char* end) {
  for (++at; at != end; ++at) {
    if (*at != '"') continue;
    if (at + 1 == end || at[1] != '"') break;
    ++at;
  }
  return at;
}

/// A spreadsheet's stand-in for a value, such as `#N/A`, `#DIV/0!`, `#NAME?`, or `#NV` in German.
bool is_failed_formula(std::string_view cell) {
  const bool is_code =
      cell.size() >= 5 && cell.find_first_not_of("#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") == cell.size() - 1;
  return cell == "#N/A" || cell == "#NV" || (is_code && (cell.ends_with('!') || cell.ends_with('?')));
}

bool is_hash_label(std::string_view cell) {
  const char* digits = cell.size() == 7 ? "0123456789abcdefABCDEF" : "0123456789";
  return cell.size() > 1 && cell.find_first_not_of(digits, 1) == std::string_view::npos;
}

}  // namespace

std::string_view Dialect::pop_cell(std::optional<std::string_view>& rest) const {
  const char* end = rest->data() + rest->size();
  const char* first = skip_padding(rest->data(), end);
  const char* at = first != end && *first == '"' ? closing_quote(first, end) : first;
  while (at != end && !ends_cell(*at)) ++at;
  rest = after_cell(at, end);
  const std::string_view cell = trim({first, at});
  const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return is_quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

std::vector<std::string_view> Dialect::split(std::string_view line) const {
  std::vector<std::string_view> cells;
  for (std::optional rest = line; rest && cells.size() <= max_columns;) cells.push_back(pop_cell(rest));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool Dialect::is_empty(std::string_view line) const {
  constexpr char dos_end_of_file = 0x1A;
  for (const char& c : line) {
    if (is_blank(c) || c == separator || c == '"' || c == dos_end_of_file) continue;
    if (!comments || c != '#') return false;
    std::optional rest = line.substr(&c - line.data());
    std::string_view cell = pop_cell(rest);
    if (cell.ends_with('"')) cell.remove_suffix(1);
    return !is_failed_formula(cell) && !(hash_labels && is_hash_label(cell));
  }
  return true;
}

std::optional<double> Dialect::number(std::string_view cell) const {
  std::string plain(cell);
  if (plain.starts_with("\u2212")) plain.replace(0, 3, "-");
  for (char& c : plain) {
    if (decimal_comma && c == '.') return std::nullopt;
    if (decimal_comma && c == ',') c = '.';
    if (c == 'D' || c == 'd') c = 'e';  // Fortran's exponent
  }
  return parse_number(plain);
}

bool is_missing(std::string_view cell) {
  return cell.size() <= 4 && is_among(lower_case(cell), {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "?",
                                                         ".", "none", "inf", "-inf"});
}

}  // namespace raytrace::particles
