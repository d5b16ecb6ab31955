#include "statement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "formats/expression/expression.hpp"
#include "variables.hpp"

namespace raytrace::language {
namespace {

bool starts_number(char c) { return is_digit(c) || c == '-' || c == '+' || c == '.'; }

/// Runs `step` on an expression that starts at `offset` in the line.
template <class Step>
auto within_expression(std::size_t offset, const Step& step) {
  try {
    return step();
  } catch (const ExpressionError& error) {
    throw Fault{offset + error.offset, error.what()};
  }
}

}  // namespace

Statement::Statement(std::string_view line, Variables* variables, const MaterialLibrary* materials)
    : begin_(line.data()),
      end_(begin_ + line.size()),
      at_(begin_),
      value_at_(begin_),
      variables_(variables),
      materials_(materials) {
  at_ = without_byte_order_mark(line).data();  // `cat` leaves one at the start of each file
}

void Statement::start_name(std::string_view name) {
  name_ = name;
  wanted_ = "a number";
  matched_ = false;
  offered_count_ = 0;
}

bool Statement::next_keyword() {
  if (at_end()) return false;
  keyword_ = scan_word();
  if (keyword_.empty()) keyword_ = {at_, 1};
  start_name(keyword_);
  return true;
}

bool Statement::next_name() {
  if (!matched_) fail_unknown_name();
  if (at_end()) return false;
  if (starts_number(*at_) || ends_word(*at_)) fail_stray();
  start_name(scan_word());
  return true;
}

void Statement::finish() {
  if (!at_end()) fail_stray();
}

Variables& Statement::variables() {
  if (variables_ == nullptr) fail("this statement needs variables");
  used_variables_ = true;
  return *variables_;
}

/// Takes `(...)` and returns its inside.
std::string_view Statement::bracketed() {
  const char* open = at_;
  for (std::size_t depth = 0; at_ != end_;) {
    const char c = *at_++;
    if (c == '(') ++depth;
    if (c == ')' && --depth == 0) return {open + 1, at_ - 1};
  }
  fail_at(open, "this bracket is never closed");
}

bool Statement::at_number() {
  if (at_end()) return false;
  if (*at_ != '(') return starts_number(*at_);
  const char* open = at_;
  const std::string_view inside = bracketed();
  at_ = open;
  return !variables().holds_text(inside);
}

double Statement::computed_number() {
  if (at_ == end_ || *at_ != '(') fail_not_a_number();
  const std::string_view inside = bracketed();
  return within_expression(inside.data() - begin_, [&] { return variables().evaluate(inside); });
}

std::pair<glm::dvec3, bool> Statement::number_or_vector() {
  if (at_end() || *at_ != '(') return {glm::dvec3(number()), false};
  value_at_ = at_;
  const std::string_view inside = bracketed();
  return within_expression(inside.data() - begin_, [&] { return variables().evaluate_parts(inside); });
}

glm::dvec3 Statement::computed_triple(const Range& range) {
  auto [parts, is_vector] = number_or_vector();
  if (!range.holds(parts.x) || !range.holds(parts.y) || !range.holds(parts.z)) fail_range(range);
  for (int i = 1; i < 3 && !is_vector; ++i) parts[i] = number(range);
  return parts;
}

std::string_view Statement::rest() {
  skip_separators();
  value_at_ = at_;
  for (bool quoted = false; at_ != end_ && (quoted || *at_ != '#'); ++at_) quoted = quoted != (*at_ == '"');
  return trim({value_at_, at_});
}

int Statement::whole_number(int low, int high) {
  const double value = number();
  if (value != std::floor(value) || value < low || value > high) {
    fail_value(
        fmt::format("{} must be a whole number from {} to {}, not {}", quote(name_), low, high, value));
  }
  return static_cast<int>(value);
}

glm::dvec3 Statement::direction() {
  const glm::dvec3 vector = triple({-1e300, 1e300, "from -1e300 to 1e300"});
  const glm::dvec3 size = glm::abs(vector);
  const double largest = std::max({size.x, size.y, size.z});
  if (largest == 0) {
    if (at_number()) fail_stray();
    fail_name(fmt::format("{} must not be 0 0 0", quote(name_)));
  }
  return glm::normalize(vector / largest);
}

std::string_view Statement::word(const char* what) {
  if (at_end() || ends_word(*at_)) return text(what);
  value_at_ = at_;
  return scan_word();
}

std::string_view Statement::text(const char* what) {
  const bool missing = at_end();
  value_at_ = at_;
  if (missing) {
    const bool hex = end_ - at_ > 3 && std::isxdigit(static_cast<unsigned char>(at_[1])) != 0;
    fail_value(fmt::format("{} needs {}{}", quote(name_), what,
                           hex ? "; '#' starts a comment unless it is in double quotes" : ""));
  }
  if (*at_ == '(') {
    const std::string_view inside = bracketed();
    return within_expression(inside.data() - begin_, [&] { return variables().evaluate_as_text(inside); });
  }
  if (*at_ != '"') fail_value(fmt::format("{} needs {} in straight double quotes", quote(name_), what));
  const std::string_view rest(at_, end_);
  const std::string_view marks = rest.starts_with(R"(""")") ? R"(""")" : "\"";  // spreadsheets triple them
  const std::size_t close = rest.find(marks, marks.size());
  if (close == std::string_view::npos) fail_value("this text has no closing quote");
  const std::string_view inside = rest.substr(marks.size(), close - marks.size());
  at_ += close + marks.size();
  if (inside.find('{') == std::string_view::npos) return inside;
  return within_expression(inside.data() - begin_, [&] { return variables().fill_in(inside); });
}

}  // namespace raytrace::language
