#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace raytrace {

/// A failure that the user can mend. `what()` is a whole message without a prefix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One fault at a place in an input file.
struct Diagnostic {
  std::string file;
  std::size_t line = 0;    ///< from 1; 0 where the file has no lines
  std::size_t column = 0;  ///< in bytes, from 1
  std::string message;
  std::string source = {};  ///< the line's text, shown above a caret unless empty
};

/// `FILE:LINE:COLUMN: error: MESSAGE`, then the line and a caret. Control characters are made harmless.
std::string describe(const Diagnostic& diagnostic);

/// Faults in input files. `what()` describes them all, ready to print.
class InputError : public Error {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  explicit InputError(Diagnostic diagnostic) : InputError(std::vector{std::move(diagnostic)}) {}

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace raytrace
