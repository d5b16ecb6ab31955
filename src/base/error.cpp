#include "raytrace/base/error.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text.hpp"

namespace raytrace {
namespace {

bool continues_a_character(char byte) { return (byte & 0xC0) == 0x80; }

/// The part of the line around the fault, and a caret under it.
std::string excerpt(std::string_view line, std::size_t offset) {
  constexpr std::size_t reach = 100;
  offset = std::min(offset, line.size());
  std::size_t first = offset > reach ? offset - reach : 0;
  std::size_t last = std::min(line.size(), offset + reach);
  while (first < offset && continues_a_character(line[first])) ++first;
  while (last > offset && last < line.size() && continues_a_character(line[last])) --last;

  std::string indent;
  for (const char byte : line.substr(first, offset - first)) {
    if (!continues_a_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("\n  {}\n  {}^", printable(line.substr(first, last - first)), indent);
}

std::string describe_all(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const auto& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + describe(diagnostic);
  return text;
}

}  // namespace

std::string describe(const Diagnostic& diagnostic) {
  const std::size_t column = std::max<std::size_t>(diagnostic.column, 1);
  std::string text = printable(diagnostic.file);
  if (diagnostic.line > 0) text += fmt::format(":{}:{}", diagnostic.line, column);
  text += ": error: " + printable(diagnostic.message);
  if (!diagnostic.source.empty()) text += excerpt(diagnostic.source, column - 1);
  return text;
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : Error(describe_all(diagnostics)), diagnostics_(std::move(diagnostics)) {}

}  // namespace raytrace
