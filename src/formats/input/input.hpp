// The one way in for a file's bytes: plain or gzip, from a disk or a pipe.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "raytrace/base/big_vector.hpp"

struct gzFile_s;

namespace raytrace {

/// One line, without its line end.
struct Line {
  std::string_view text;
  std::size_t number = 0;  ///< from 1
};

/// A run of whole lines. Only the last line of a file can lack its line end.
struct Lines {
  std::string_view text;
  std::size_t first = 1;  ///< the first line's number
  std::size_t count = 0;
  char newline = '\n';  ///< a carriage return in files from spreadsheets on a Mac

  /// Takes off the first line. There must be one.
  Line pop() {
    const std::size_t end = text.find(newline);
    std::string_view line = text.substr(0, end);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    if (line.ends_with('\r')) line.remove_suffix(1);
    --count;
    return {line, first++};
  }
};

/// Reads a file from front to back. Whatever it returns is valid until the next call that reads or seeks.
/// A failed read, or a gzip stream that is damaged, cut off or a bomb, is an InputError once reading gets
/// that far.
class Input {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{64} << 20;
  static constexpr std::size_t all_lines = std::numeric_limits<std::size_t>::max();

  struct Position {
    std::uint64_t offset = 0;  ///< in the unpacked bytes
    std::size_t line = 1;      ///< the number of the line that comes next; `take` does not count lines
  };

  /// Throws Error, with the path and the cause, if the file cannot be opened.
  explicit Input(const std::filesystem::path& path);
  /// Neither of these seeks. The text must outlive the Input.
  static Input standard_input();
  static Input from_text(std::string_view text, std::string name);

  const std::string& name() const { return name_; }
  /// The length of a file that is neither packed nor a pipe. Only such a file seeks in constant time.
  std::optional<std::uint64_t> size() const { return size_; }
  /// The device and inode of a regular file, which are the same under each of its names.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> identity() const { return identity_; }
  bool at_end() { return peek(1).empty(); }

  /// The next `count` bytes, or all that are left. Memory grows only with the bytes that are really there.
  std::string_view peek(std::size_t count);
  std::string_view take(std::size_t count);

  /// Throws InputError unless the next bytes look like ASCII or UTF-8.
  void require_text(std::size_t bytes = 1024);
  /// Enough to tell UTF-16, in formats whose remarks or rows may hold any byte.
  static constexpr std::size_t first_letters = 4;

  /// The next line. A byte order mark at the start of the file is left out, here and in `lines`.
  std::optional<Line> line();
  /// The next few hundred kilobytes of whole lines, `most` of them at most. Empty only at the end.
  Lines lines(std::size_t most = all_lines);
  /// Passes over the lines for whose text `is_empty` holds, and returns the next without taking it.
  template <class IsEmpty>
  std::optional<Line> peek_line(const IsEmpty& is_empty) {
    while (true) {
      const Position start = position();
      const auto next = line();
      if (next && is_empty(next->text)) continue;
      seek(start);
      return next;
    }
  }
  /// Passes over `count` lines, or all that are left. Returns how many.
  std::size_t skip_lines(std::size_t count);

  Position position() const { return {buffer_offset_ + begin_, line_}; }
  /// The number of the latest line, or 1 before the first.
  std::size_t last_line() const { return line_ > 1 ? line_ - 1 : 1; }
  /// Goes to a position that an Input of the same file gave. Going back unpacks a gzip file from its start
  /// again, and in a pipe it is an error, unless the position is still in the buffer.
  void seek(Position position);

  /// Throws an InputError. `place` is a part of the line's text, or else the caret goes to column 1.
  [[noreturn]] void fail(const Line& line, std::string_view place, std::string message) const;
  [[noreturn]] void fail(std::size_t line, std::string message) const;

 private:
  Input() = default;
  /// Takes over the result of `open` or `dup`.
  void adopt(int descriptor);

  std::string_view unread() const { return {buffer_.data() + begin_, end_ - begin_}; }
  bool read_more();
  std::size_t read_file();
  std::size_t buffer_a_line();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_{nullptr, nullptr};
  std::string_view text_;  ///< what is left to read where there is no file
  std::optional<std::uint64_t> size_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> identity_;
  std::size_t read_bytes_ = std::size_t{256} << 10;  ///< stays in the second-level cache
  bool has_read_all_ = false;
  bool is_cut_off_ = false;
  BigVector<char> buffer_;
  std::uint64_t buffer_offset_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t line_ = 1;
  char newline_ = 0;  ///< unknown until the first line is read
};

/// The file's extension in lower case, looking past a final `.gz`: ".xyz" for "Water.XYZ.gz".
std::string format_extension(const std::filesystem::path& path);

}  // namespace raytrace
