#include "raytrace/formats/input/input.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>
#include <system_error>

#include "raytrace/base/error.hpp"
#include "raytrace/base/text.hpp"

namespace raytrace {
namespace {

constexpr std::size_t read_bytes = std::size_t{256} << 10;  // stays in the second-level cache

std::string system_message(int code) { return std::generic_category().message(code); }

/// A carriage return ends lines only where the first one leads to no line feed.
char newline_of(std::string_view text) {
  const std::size_t after = text.find_first_not_of('\r', text.find_first_of("\r\n"));
  return after == std::string_view::npos || text[after] == '\n' ? '\n' : '\r';
}

/// Cuts `lines.text` after `most` line ends, and counts those that remain.
void count_lines(Lines& lines, std::size_t most) {
  // A stretch this short counts in one byte, which compilers vectorise well.
  constexpr std::size_t stretch = 192;
  std::size_t at = 0;
  for (; at + stretch <= lines.text.size(); at += stretch) {
    std::uint8_t found = 0;
    for (std::size_t i = 0; i < stretch; ++i) found += lines.text[at + i] == lines.newline ? 1 : 0;
    if (lines.count + found >= most) break;
    lines.count += found;
  }
  for (; at < lines.text.size() && lines.count < most; ++at) {
    if (lines.text[at] == lines.newline) ++lines.count;
  }
  lines.text = lines.text.substr(0, at);
}

}  // namespace

Input::Input(const std::filesystem::path& path) : name_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  const int open_error = errno;
  std::error_code unknown;
  if (!file_ || std::filesystem::is_directory(path, unknown)) {
    throw Error(
        fmt::format("cannot read '{}': {}", printable(name_), system_message(file_ ? EISDIR : open_error)));
  }
  const std::uint64_t bytes = std::filesystem::file_size(path, unknown);
  if (gzdirect(file_.get()) == 1 && !unknown) size_ = bytes;
}

Input::Input(std::string name, gzFile_s* file) : name_(std::move(name)), file_(file, gzclose) {}

Input Input::standard_input() {
  Input input("<stdin>", gzdopen(dup(STDIN_FILENO), "rb"));
  if (!input.file_) throw Error("cannot read standard input: " + system_message(errno));
  return input;
}

Input Input::from_text(std::string_view text, std::string name) {
  Input input(std::move(name), nullptr);
  input.text_ = text;
  input.size_ = text.size();
  return input;
}

bool Input::read_more() {
  if (buffer_.size() < end_ + read_bytes) {
    std::copy(buffer_.begin() + begin_, buffer_.begin() + end_, buffer_.begin());
    buffer_offset_ += begin_;
    end_ -= std::exchange(begin_, 0);
    if (buffer_.size() < end_ + read_bytes) buffer_.resize(end_ + end_ / 2 + read_bytes * 3 / 2);
  }
  if (!file_) {
    const std::size_t copied = text_.copy(buffer_.data() + end_, read_bytes);
    text_.remove_prefix(copied);
    end_ += copied;
    return copied > 0;
  }
  const int got = gzread(file_.get(), buffer_.data() + end_, read_bytes);
  if (got > 0) {
    end_ += got;
    return true;
  }
  const int system_error = errno;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_OK) return false;
  if (status == Z_ERRNO) fail(line_, "cannot read the file: " + system_message(system_error));
  fail(line_, status == Z_BUF_ERROR ? "the gzip stream is cut off" : "the gzip stream is damaged");
}

std::string_view Input::peek(std::size_t count) {
  while (end_ - begin_ < count && read_more()) {
  }
  return unread().substr(0, count);
}

std::string_view Input::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  begin_ += bytes.size();
  return bytes;
}

/// Returns the length of all whole lines in the buffer, having read until there is one or the file ends.
std::size_t Input::buffer_a_line() {
  std::size_t searched = 0;
  do {
    if (searched > max_line_bytes) {
      fail(line_, fmt::format("this line is longer than the limit of {} MiB", max_line_bytes >> 20));
    }
    const std::size_t last = unread().substr(searched).rfind(newline_);
    if (last != std::string_view::npos) return searched + last + 1;
    searched = end_ - begin_;
  } while (read_more());
  return searched;
}

Lines Input::lines(std::size_t most) {
  if (most == 0) return {{}, line_};
  if (newline_ == 0) newline_ = newline_of(peek(1).empty() ? "" : unread());
  const std::size_t whole = buffer_a_line();
  Lines found{unread().substr(0, whole), line_, 0, newline_};
  count_lines(found, most);
  if (!found.text.empty() && found.text.back() != found.newline) ++found.count;
  const std::size_t length = found.text.size();
  if (position().offset == 0) found.text = without_byte_order_mark(found.text);
  begin_ += length;
  line_ += found.count;
  return found;
}

std::optional<Line> Input::line() {
  Lines found = lines(1);
  if (found.count == 0) return std::nullopt;
  return found.pop();
}

std::size_t Input::skip_lines(std::size_t count) {
  const std::size_t first = line_;
  while (lines(count - (line_ - first)).count > 0) {
  }
  return line_ - first;
}

void Input::seek(Position position) {
  // Reading up to the position, unlike gzseek, works in a pipe too.
  while (!size_ && position.offset > buffer_offset_ + end_) {
    begin_ = end_;
    if (!read_more()) fail(0, "the file became shorter while it was being read");
  }
  if (position.offset < buffer_offset_ || position.offset > buffer_offset_ + end_) {
    if (gzseek(file_.get(), static_cast<z_off_t>(position.offset), SEEK_SET) < 0) {
      fail(0, "cannot go back to an earlier part of a pipe; save it as a file first");
    }
    buffer_offset_ = position.offset;
    end_ = 0;
  }
  begin_ = position.offset - buffer_offset_;
  line_ = position.line;
}

void Input::fail(const Line& line, std::string_view place, std::string message) const {
  const std::less_equal<> in_order;
  const bool inside =
      in_order(line.text.data(), place.data()) && in_order(place.data(), line.text.data() + line.text.size());
  const std::size_t column = inside ? place.data() - line.text.data() + 1 : 1;
  throw InputError(Diagnostic{name_, line.number, column, std::move(message), std::string(line.text)});
}

void Input::fail(std::size_t line, std::string message) const { fail({{}, line}, {}, std::move(message)); }

std::string format_extension(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().native());
  return extension == ".gz" ? lower_case(path.stem().extension().native()) : extension;
}

}  // namespace raytrace
