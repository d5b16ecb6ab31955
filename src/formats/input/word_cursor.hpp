// Walks along one line of a format whose values are separated by blanks.
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "input.hpp"
#include "words.hpp"

namespace raytrace {

/// A `#` where a word would start ends the line. Faults are InputErrors that point at the word.
class WordCursor {
 public:
  /// With `following`, a backslash at the end of the line takes the next line from there.
  WordCursor(const Input& input, Line line, Lines* following = nullptr)
      : input_(&input), following_(following) {
    start(line);
  }

  const Line& line() const { return line_; }

  /// Moves to the next word, if there is one.
  bool more() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    if (at_ == end_ || *at_ == '#') return false;
    return *at_ != '\\' || continue_line();
  }

  /// The next word, which is empty at the end of the line.
  std::string_view word() {
    const bool found = more();
    const char* first = at_;
    while (found && !ends_word(at_)) ++at_;
    return {first, at_};
  }

  /// The next word without moving past it.
  std::string_view peek() {
    const std::string_view next = word();
    at_ = next.data();
    return next;
  }

  /// The next word as a finite number.
  double number() {
    double value = 0;
    if (!try_number(value)) fail_for_want_of("a number");
    return value;
  }

  /// Moves on only if the next word is a finite number.
  bool try_number(double& value) {
    const char* last = more() ? scan_number(at_, end_, value) : nullptr;
    if (last == nullptr || !ends_word(last)) return false;
    at_ = last;
    return true;
  }

  /// All that is left, `#` included, without blanks around it: for names, which may hold anything.
  std::string_view rest();

  /// For words with a grammar of their own: look at `unread`, then `move_to` where the word ends.
  std::string_view unread() const { return {at_, end_}; }
  void move_to(const char* place) { at_ = place; }
  bool ends_word(const char* place) const {
    return place == end_ || is_blank(*place) || *place == '#' || (*place == '\\' && place + 1 == end_);
  }

  void expect_end() {
    if (more()) fail_for_want_of("the end of the line");
  }
  /// `place` is a part of the current line.
  [[noreturn]] void fail(std::string_view place, std::string message) const;
  /// "expected WANTED, found ..." at the next word.
  [[noreturn]] void fail_for_want_of(std::string_view wanted);

 private:
  void start(Line line) {
    line_ = line;
    at_ = line.text.data();
    end_ = at_ + line.text.size();
  }
  bool continue_line();

  const Input* input_;
  Lines* following_;
  Line line_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
};

/// Whether the last thing on the line is a backslash.
bool ends_with_backslash(std::string_view line);

}  // namespace raytrace
