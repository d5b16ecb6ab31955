#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace raytrace::cli {

/// The name of standard input among the inputs, and of standard output among the outputs.
constexpr std::string_view standard_stream = "-";

/// An open file, pipe or device. Each failure is an Error that gives its name and the cause.
class Descriptor {
 public:
  /// Takes over the result of `open` or `dup`, and throws "cannot open" if that is -1.
  Descriptor(int descriptor, const std::filesystem::path& name);
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&&) = delete;

  int get() const { return descriptor_; }

  /// Returns how many bytes came, which is 0 only at the end.
  std::size_t read(std::span<char> buffer);
  void write(std::span<const char> bytes);

  /// Network file systems may report a failed write only here.
  void close();

 private:
  int descriptor_;
  std::filesystem::path name_;
};

}  // namespace raytrace::cli
