#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "descriptor.hpp"
#include "destination.hpp"

namespace raytrace::cli {

/// What a file took to make, which decides whether it is worth guarding against a power cut.
enum class Effort : std::uint8_t { slight, great };

/// Replaces a file whole or not at all. The bytes go to a temporary file beside it, which takes its name
/// and permissions on `commit`, and is removed otherwise.
class OutputFile {
 public:
  explicit OutputFile(Destination destination);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::span<const char> bytes) { file_.write(bytes); }
  void commit(Effort effort);

 private:
  int create_temporary();
  void copy_permissions();

  Destination destination_;
  std::filesystem::path temporary_;
  Descriptor file_;
};

void write_file(Destination destination, std::span<const char> bytes, Effort effort);

/// For a process that is about to end: removes every temporary file, and halts any thread that would make
/// or commit one.
void abandon_output_files();

}  // namespace raytrace::cli
