#include "input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>
#include <system_error>

#include "base/text.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

// Real data packs to a twentieth at best. A file that grows far more could only waste time and memory.
constexpr std::uint64_t most_growth = 200;
constexpr std::uint64_t harmless_bytes = std::uint64_t{128} << 20;

constexpr auto not_text = "this is binary data or UTF-16, where text should be; save it as UTF-8";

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

Input::Input(const std::filesystem::path& path) : name_(path) {
  adopt(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Input Input::standard_input() {
  Input input;
  input.name_ = "<stdin>";
  input.adopt(dup(STDIN_FILENO));
  input.size_.reset();  // it need not stand at the start of its file
  return input;
}

Input Input::from_text(std::string_view text, std::string name) {
  Input input;
  input.name_ = std::move(name);
  input.text_ = text;
  input.size_ = text.size();
  input.read_bytes_ = std::min(input.read_bytes_, text.size());
  return input;
}

void Input::adopt(int descriptor) {
  const auto refuse = [&](int cause) {
    throw Error(fmt::format("cannot read '{}': {}", printable(name_), system_message(cause)));
  };
  if (descriptor < 0) refuse(errno);
  file_ = {gzdopen(descriptor, "rb"), gzclose};
  struct stat status {};
  if (!file_ || fstat(descriptor, &status) != 0) refuse(errno);
  if (S_ISDIR(status.st_mode)) refuse(EISDIR);
  if (!S_ISREG(status.st_mode)) return;
  identity_ = {status.st_dev, status.st_ino};
  if (gzdirect(file_.get()) == 0) return;
  size_ = status.st_size;
  // A small file gets a small buffer, with room to find its end in the same read.
  read_bytes_ = std::min<std::size_t>(read_bytes_, status.st_size + 1024);
}

/// Fills the room after `end_`, and returns how many bytes came.
std::size_t Input::read_file() {
  const int got = gzread(file_.get(), buffer_.data() + end_, read_bytes_);
  const int system_error = errno;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  // zlib 1.3.2 reports it once only, along with the last good bytes.
  is_cut_off_ = is_cut_off_ || status == Z_BUF_ERROR;
  if (is_cut_off_ && status == Z_OK) status = Z_BUF_ERROR;
  has_read_all_ = status == Z_OK && gzeof(file_.get()) != 0;
  if (got <= 0 && status == Z_ERRNO) fail(line_, "cannot read the file: " + system_message(system_error));
  if (got <= 0 && status != Z_OK) {
    fail(line_, status == Z_BUF_ERROR ? "the gzip stream is cut off" : "the gzip stream is damaged");
  }
  const std::uint64_t unpacked = buffer_offset_ + end_;
  const z_off_t packed = unpacked > harmless_bytes && !size_ ? gzoffset(file_.get()) : -1;  // -1 in a pipe
  if (packed > 0 && unpacked / most_growth > static_cast<std::uint64_t>(packed)) {
    fail(line_, fmt::format("this gzip stream grows past the limit of {} times its size; if it is sound, "
                            "unpack it first",
                            most_growth));
  }
  return got;
}

bool Input::read_more() {
  if (buffer_.size() < end_ + read_bytes_) {
    std::copy(buffer_.begin() + begin_, buffer_.begin() + end_, buffer_.begin());
    buffer_offset_ += begin_;
    end_ -= std::exchange(begin_, 0);
    if (buffer_.size() < end_ + read_bytes_) buffer_.resize(end_ + end_ / 2 + read_bytes_ * 3 / 2);
  }
  const std::size_t got = file_ ? read_file() : text_.copy(buffer_.data() + end_, read_bytes_);
  if (!file_) text_.remove_prefix(got);
  end_ += got;
  return got > 0;
}

void Input::require_text(std::size_t bytes) {
  const std::string_view start = peek(bytes);
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") || start.find('\0') != start.npos) {
    fail(line_, not_text);
  }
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
    if (has_read_all_) return end_ - begin_;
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
    has_read_all_ = false;
  }
  begin_ = position.offset - buffer_offset_;
  line_ = position.line;
}

void Input::fail(const Line& line, std::string_view place, std::string message) const {
  if (line.text.find('\0') != std::string_view::npos) fail(line.number, not_text);
  if (line.text.find("\u00A0") != std::string_view::npos) {
    message += "; this line has a no-break space, which is not a blank";
  }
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
