// gemmi's grammar, a line at a time. Its Document would take some 700 bytes an atom, and forget their lines.
#include "cif_tokens.hpp"

#include <algorithm>
#include <cmath>
#include <gemmi/cif.hpp>
#include <gemmi/symmetry.hpp>

namespace raytrace::particles {
namespace {

namespace pegtl = tao::pegtl;
namespace rules = gemmi::cif::rules;

using Text = pegtl::memory_input<pegtl::tracking_mode::eager, pegtl::eol::lf_crlf, const char*>;

struct Keyword : pegtl::seq<rules::keyword, pegtl::star<rules::nonblank_ch>> {};
struct Quoted : pegtl::sor<rules::singlequoted, rules::doublequoted> {};
// Wider than the standard, which has only ASCII: authors' names are no reason to refuse a structure.
struct Bare : pegtl::plus<pegtl::not_one<' ', '\t', '\r'>> {};

CifToken pop_token(Text& text) {
  const char* first = text.current();
  const auto taken = [&] { return std::string_view(first, text.current() - first); };
  if (pegtl::parse<rules::tag>(text)) return {CifToken::Kind::tag, taken()};
  if (pegtl::parse<Keyword>(text)) return {CifToken::Kind::keyword, taken()};
  if (pegtl::parse<Quoted>(text)) return {CifToken::Kind::value, taken().substr(1, taken().size() - 2)};
  pegtl::parse<Bare>(text);
  return {CifToken::Kind::value, taken() == "?" || taken() == "." ? taken().substr(0, 0) : taken()};
}

/// gemmi takes only fractions, where many programs write `x+0.5`, and does not check its integers' range.
std::optional<std::string> with_fractions(std::string_view triplet) {
  std::string text;
  while (!triplet.empty()) {
    const std::string digits(triplet.substr(0, triplet.find_first_not_of("0123456789.")));
    const std::size_t point = std::min(digits.find('.'), digits.size());
    if (point > 2) return std::nullopt;
    if (point == digits.size()) {
      text += triplet.substr(0, std::max<std::size_t>(point, 1));
    } else {
      const std::string thousandths =
          digits.substr(0, point) + (digits.substr(point + 1) + "000").substr(0, 3);
      const double parts = std::stoi("0" + thousandths) * gemmi::Op::DEN / 1000.0;
      if (std::abs(parts - std::round(parts)) > 0.2) return std::nullopt;
      text += std::to_string(std::lround(parts)) + '/' + std::to_string(gemmi::Op::DEN);
    }
    triplet.remove_prefix(std::max<std::size_t>(digits.size(), 1));
  }
  return text;
}

std::vector<Symmetry> operations_of(const gemmi::SpaceGroup& group) {
  std::vector<Symmetry> operations;
  for (const gemmi::Op operation : group.operations()) operations.push_back(operation.float_seitz());
  return operations;
}

}  // namespace

std::optional<Symmetry> parse_symmetry(std::string_view triplet) {
  constexpr std::size_t longest = 100;
  const auto text = triplet.size() <= longest ? with_fractions(triplet) : std::nullopt;
  if (!text) return std::nullopt;
  try {
    return gemmi::parse_triplet(*text).float_seitz();
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<Symmetry> hall_group(std::string_view symbol) {
  for (const gemmi::SpaceGroup& group : gemmi::spacegroup_tables::main) {
    if (symbol == group.hall) return operations_of(group);
  }
  return {};
}

std::vector<Symmetry> named_group(std::string_view name, double alpha, double gamma) {
  std::string plain(name);
  plain.erase(std::remove(plain.begin(), plain.end(), '_'), plain.end());  // as in P2_1/c
  const gemmi::SpaceGroup* group = gemmi::find_spacegroup_by_name(plain, alpha, gamma);
  return group != nullptr ? operations_of(*group) : std::vector<Symmetry>();
}

const char* split_cif_line(std::string_view line, std::vector<CifToken>& tokens) {
  tokens.clear();
  Text text(line.data(), line.size(), "");
  while (pegtl::parse<pegtl::opt<rules::whitespace>>(text) && !text.empty()) {
    const char* first = text.current();
    try {
      tokens.push_back(pop_token(text));
    } catch (const pegtl::parse_error&) {
      return first;
    }
  }
  return nullptr;
}

}  // namespace raytrace::particles
