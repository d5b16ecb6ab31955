// gemmi's grammar, a line at a time. Its Document would take some 700 bytes an atom, and forget their lines.
#include "cif_tokens.hpp"

#include <gemmi/cif.hpp>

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

}  // namespace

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
