#include "console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/text.hpp"
#include "cli/system/descriptor.hpp"

namespace raytrace::cli {
namespace {

constexpr double first_drawing = 0.25;
constexpr double drawing_interval = 0.1;
constexpr int bar_width = 30;

/// One write, so that the lines of processes that share a log do not mix. There is nowhere to report failure.
void put(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string duration_text(double seconds) {
  const auto whole = static_cast<long>(std::ceil(std::min(seconds, 1e9)));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), interactive_(!quiet && ::isatty(STDERR_FILENO) == 1) {}

Console::~Console() { erase_bar(); }

void Console::answer(std::string_view text) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  Descriptor(::dup(STDOUT_FILENO), "standard output").write(text);
}

void Console::print(std::string_view line) {
  const std::lock_guard lock(mutex_);
  erase_bar();
  put(fmt::format("{}\n", line));
}

void Console::error(const Failure& failure) {
  print(failure.has_place ? failure.message : "raytrace: error: " + printable(failure.message));
}

void Console::warn(std::string_view message) {
  if (!quiet_) print("raytrace: warning: " + printable(message));
}

void Console::tell(std::string_view message) {
  if (interactive_) print(printable(message));
}

void Console::start_progress(std::size_t images) {
  const std::lock_guard lock(mutex_);
  watch_ = {};
  next_drawing_ = first_drawing;
  images_ = images;
  done_ = timed_ = 0;
}

void Console::advance(double images, bool timed) {
  if (!interactive_) return;
  const std::lock_guard lock(mutex_);
  done_ += images;
  if (timed) timed_ += images;
  if (images_ > 0 && timed_ > 0 && watch_.seconds() >= next_drawing_) draw_bar();
}

void Console::end_progress() {
  const std::lock_guard lock(mutex_);
  images_ = 0;
  erase_bar();
}

void Console::draw_bar() {
  const double seconds = watch_.seconds();
  const auto total = static_cast<double>(images_);
  const double share = std::clamp(done_ / total, 0.0, 1.0);
  const std::string filled(static_cast<std::size_t>(share * bar_width), '#');
  std::string line = fmt::format("{:3}% [{:-<{}}]  ", static_cast<int>(share * 100), filled, bar_width);
  if (images_ > 1) line += fmt::format("{} of {} images, ", static_cast<long>(done_ + 1e-6), images_);
  line += duration_text((1 - share) * total * seconds / timed_) + " left";
  // The cursor goes back to the margin, so that a shell's prompt overwrites a bar that a signal left.
  put(fmt::format("\r{}\x1b[K\r", line.substr(0, terminal_columns() - 1)));
  bar_is_shown_ = true;
  next_drawing_ = seconds + drawing_interval;
}

void Console::erase_bar() {
  if (std::exchange(bar_is_shown_, false)) put("\r\x1b[K");
}

}  // namespace raytrace::cli
