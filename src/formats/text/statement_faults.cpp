// The errors of a Statement, with a guess at the cause where there is a likely one.
#include <fmt/core.h>

#include <algorithm>

#include "statement.hpp"
#include "variables.hpp"

namespace raytrace::language {
namespace {

constexpr const char* comma_hint = "; a comma separates values, so write decimals with a point";

/// What word processors, spreadsheets and other languages put where it does not belong.
std::string character_hint(std::string_view word) {
  constexpr std::pair<std::string_view, const char*> hints[] = {
      {"\x1B", "it holds a terminal's colour code"},
      {"\xE2\x88\x92", "write the minus sign as '-'"},
      {"\xE2\x80\x93", "write the dash as '-'"},
      {"\xE2\x80\x9C", "use straight double quotes"},
      {";", "separate values with spaces, tabs or commas, not semicolons, and write one statement a line"},
      {"=", "write a name and its value without '='"},
      {"//", "a comment starts with '#'"},
      {"$", "a variable goes in brackets, without '$'"},
      {"<", "write a vector as three plain numbers"},
      {"[", "write a vector as three plain numbers"},
  };
  for (const auto& [characters, hint] : hints) {
    if (word.find(characters) != std::string_view::npos) return std::string("; ") + hint;
  }
  return "";
}

/// For words that other renderers use.
std::string statement_meant(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> meanings[] = {
      {"cube", "'box'"},
      {"ball", "'sphere'"},
      {"floor", "'plane'"},
      {"ground", "'plane'"},
      {"object", "'mesh'"},
      {"background", "'backdrop' or 'sky'"},
      {"light", "'point' or 'sun'"},
      {"light_source", "'point' or 'sun'"},
      {"lamp", "'point', or a shape with a 'light'"}};
  for (const auto& [typed, meant] : meanings) {
    if (lower_case(word) == typed) return fmt::format("; did you mean {}?", meant);
  }
  return "";
}

}  // namespace

void Statement::fail_at(const char* place, std::string message) const {
  throw Fault{static_cast<std::size_t>(place - begin_), std::move(message)};
}

void Statement::fail_value(std::string message) const { fail_at(value_at_, std::move(message)); }
void Statement::fail_name(std::string message) const { fail_at(name_.data(), std::move(message)); }
void Statement::fail(std::string message) const { fail_at(keyword_.data(), std::move(message)); }

void Statement::fail_repeated() const { fail_name(fmt::format("{} is given twice", quote(name_))); }

void Statement::fail_missing(const char* name) const {
  fail(fmt::format("{} needs '{}'", quote(keyword_), name));
}

bool Statement::has_comma_between_digits() const {
  const char* last = std::min(at_ + 2, end_);
  int depth = 0;
  for (const char* c = name_.data() + name_.size(); c + 1 < last; ++c) {
    if (*c == '(') ++depth;
    if (*c == ')') --depth;
    if (depth == 0 && *c == ',' && is_digit(c[-1]) && is_digit(c[1])) return true;
  }
  return false;
}

void Statement::fail_range(const Range& range) const {
  fail_value(fmt::format("{} must be {}, not {}{}", quote(name_), range.words, value_text(),
                         has_comma_between_digits() ? comma_hint : ""));
}

void Statement::fail_unknown_name() const {
  const std::vector<std::string_view> names(offered_.begin(), offered_.begin() + offered_count_);
  std::string hint = character_hint(name_);
  if (hint.empty()) hint = did_you_mean(name_, names);
  if (name_.data() == keyword_.data()) {
    if (parse_number(name_)) hint = "; to draw a table or molecule, use: particles file \"PATH\" format NAME";
    if (hint.empty()) hint = statement_meant(name_);
    if (hint.empty()) hint = "; if this line is a remark, start it with '#'";
    fail(fmt::format("unknown statement {}{}", quote(name_), hint));
  }
  if (hint.empty()) {
    for (const auto name : names) hint += fmt::format("{}{}", hint.empty() ? "; it takes " : ", ", name);
  }
  fail_name(fmt::format("{} has no value called {}{}", quote(keyword_), quote(name_), hint));
}

void Statement::fail_stray() {
  const char* place = at_;
  const bool number = at_number();
  const std::string_view word = ends_word(*at_) ? std::string_view(at_, end_) : scan_word();
  if (number && value_at_ > name_.data()) {
    fail_at(place, fmt::format("too many numbers after {}{}", quote(name_),
                               has_comma_between_digits() ? comma_hint : ""));
  }
  const bool unnamed = value_at_ < keyword_.data() + keyword_.size() && !same_word(keyword_, "end");
  fail_at(place, fmt::format("unexpected {} after {}{}", quote(word), quote(name_),
                             unnamed ? "; each value needs its name before it" : character_hint(word)));
}

void Statement::fail_not_a_number() {
  const std::string needs = fmt::format("{} needs {}", quote(name_), wanted_);
  if (at_end()) fail_value(needs + ", but the line ends");
  if (*at_ == '"') fail_value(needs + ", not quoted text");
  const std::string_view word = scan_word();
  std::string hint = character_hint(word);
  if (hint.empty() && variables_ != nullptr && variables_->has(word)) {
    hint = fmt::format("; a variable goes in brackets: ({})", word);
  } else if (hint.empty() && ((at_ != end_ && *at_ == '(') || word.find_first_of("*/^") != word.npos)) {
    hint = "; put a whole expression in brackets";
  }
  fail_value(fmt::format("{}, and {} is not a finite number{}", needs, quote(word), hint));
}

}  // namespace raytrace::language
