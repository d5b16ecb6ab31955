#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "names.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::language {

class MaterialLibrary;
class Variables;

/// What is wrong with one statement. The interpreter adds the file and the line, and goes on with the next.
struct Fault {
  std::size_t offset;  ///< in the line
  std::string message;
  std::vector<Diagnostic> causes = {};  ///< in a file that the statement names
};

/// A Fault after which reading on would only take time.
struct LimitFault : Fault {};

/// The numbers that a value takes, and how an error says so.
struct Range {
  double low;
  double high;
  const char* words;

  bool holds(double value) const { return value >= low && value <= high; }
};

// Squares of these lengths, and products of a light and a colour, stay finite as floats.
inline constexpr Range coordinates{-1e15, 1e15, "from -1e15 to 1e15"};
inline constexpr Range lengths{1e-15, 1e15, "above 0 (from 1e-15 to 1e15)"};
inline constexpr Range lengths_or_zero{0, 1e15, "from 0 to 1e15"};
inline constexpr Range lights{0, 1e30, "from 0 to 1e30"};
inline constexpr Range shares{0, 1, "from 0 to 1"};

/// One line, read from left to right. Whatever is wrong throws a Fault. Named values are read like this:
///
///     while (s.next_name()) {
///       if (s.is("center")) center = s.position();
///       if (s.is("radius")) radius = s.number(lengths);
///     }
///
/// Each turn must offer the same names in the same order. From them come the errors for a name that is
/// unknown, misspelt or repeated.
class Statement {
 public:
  /// Without `variables`, a statement that needs them is a Fault. `materials` only makes errors clearer.
  Statement(std::string_view line, Variables* variables, const MaterialLibrary* materials = nullptr);

  /// Reads the first word, for `is` to match. False for a blank line or a comment.
  bool next_keyword();
  /// Reads the next name, for `is` to match. False at the end of the line.
  bool next_name();
  /// For a statement without named values: nothing may follow.
  void finish();

  /// `name` is a lower-case literal.
  bool is(std::string_view name) {
    if (matched_) return false;
    offered_[offered_count_++] = name.data();
    return same_word(name_, name) && match();
  }
  bool is(std::string_view name, std::string_view alias) {
    return is(name) || (!matched_ && same_word(name_, alias) && match());
  }
  /// For a name that may be given any number of times.
  bool is_again(std::string_view name) {
    seen_[offered_count_] = seen_[offered_count_] && matched_;
    return is(name);
  }
  bool matched() const { return matched_; }
  [[noreturn]] void fail_unknown_name() const;

  bool at_end() {
    skip_separators();
    return at_ == end_ || *at_ == '#';
  }
  /// Whether a number comes next, plain or as an expression.
  bool at_number();
  bool at_text() { return !at_end() && *at_ == '"'; }

  double number() {
    skip_separators();
    value_at_ = at_;
    double value = 0;
    const char* after = scan_number(at_, end_, value);
    if (after == nullptr || (after != end_ && !ends_word(*after))) return computed_number();
    at_ = after;
    return value;
  }
  double number(const Range& range) {
    const double value = number();
    if (!range.holds(value)) fail_range(range);
    return value;
  }
  int whole_number(int low, int high);
  /// Three numbers, or one expression that is a vector.
  glm::dvec3 triple(const Range& range) {
    wanted_ = "3 numbers";
    skip_separators();
    if (at_ != end_ && *at_ == '(') [[unlikely]]
      return computed_triple(range);
    const double x = number(range);
    const double y = number(range);
    return {x, y, number(range)};
  }
  /// One number, which is then in all parts, or a vector. With whether it is a vector.
  std::pair<glm::dvec3, bool> number_or_vector();
  glm::dvec3 position() { return triple(coordinates); }
  /// Three numbers that are not all zero, scaled to unit length.
  glm::dvec3 direction();

  /// A bare word, or anything that `text` takes. `what` is for errors: "a name". Valid until the next call.
  std::string_view word(const char* what);
  /// Quoted text with its `{variables}` filled in, or an `(expression)` as text. Valid until the next call.
  std::string_view text(const char* what);

  /// What is left of the line before any comment.
  std::string_view rest();

  template <class T>
  const T& required(const std::optional<T>& value, const char* name) const {
    if (!value) fail_missing(name);
    return *value;
  }

  /// The caret goes to the latest value, the latest name, or the keyword.
  [[noreturn]] void fail_value(std::string message) const;
  [[noreturn]] void fail_name(std::string message) const;
  [[noreturn]] void fail(std::string message) const;

  std::string_view name() const { return name_; }
  std::size_t keyword_offset() const { return keyword_.data() - begin_; }
  std::size_t name_offset() const { return name_.data() - begin_; }
  std::size_t value_offset() const { return value_at_ - begin_; }
  /// Whether the value that was just read has an expression or a `{NAME}` in it.
  bool value_is_computed() const {
    return std::string_view(name_.data(), at_).find_first_of("({") != std::string_view::npos;
  }
  /// The line from the start of the latest value to where reading has come.
  std::string_view value_text() const { return {value_at_, at_}; }
  /// Whether a comma stands between two digits in the numbers after the latest name.
  bool has_comma_between_digits() const;
  bool used_variables() const { return used_variables_; }

 private:
  void skip_separators() {
    while (at_ != end_ && is_separator(*at_)) ++at_;
  }
  std::string_view scan_word() {
    const char* first = at_;
    while (at_ != end_ && !ends_word(*at_)) ++at_;
    return {first, at_};
  }
  bool match() {
    if (name_.data() != keyword_.data()) {
      if (seen_[offered_count_ - 1]) fail_repeated();
      seen_[offered_count_ - 1] = true;
    }
    return matched_ = true;
  }
  void start_name(std::string_view name);
  std::string_view bracketed();
  double computed_number();
  glm::dvec3 computed_triple(const Range& range);
  Variables& variables();

  [[noreturn]] void fail_at(const char* place, std::string message) const;
  [[noreturn]] void fail_not_a_number();
  [[noreturn]] void fail_stray();
  [[noreturn]] void fail_range(const Range& range) const;
  [[noreturn]] void fail_missing(const char* name) const;
  [[noreturn]] void fail_repeated() const;

  const char* begin_;
  const char* end_;
  const char* at_;
  const char* value_at_;
  Variables* variables_;
  const MaterialLibrary* materials_;
  bool used_variables_ = false;

  std::string_view keyword_;
  std::string_view name_;
  const char* wanted_ = nullptr;
  bool matched_ = true;
  static constexpr std::size_t most_names = 96;
  std::bitset<most_names> seen_;  ///< a bit for each place among the offered names
  std::size_t offered_count_ = 0;
  std::array<const char*, most_names> offered_;
};

}  // namespace raytrace::language
