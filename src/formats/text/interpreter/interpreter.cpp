#include "interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text/state/file_value.hpp"
#include "formats/text/statements/statements.hpp"

namespace raytrace::language {
namespace {

/// After this many shapes in a row, more are likely to follow, and threads are worth waking.
constexpr std::size_t long_run = 1000;
/// Opening a file takes about as long as this many lines.
constexpr double steps_per_include = 200;
/// A very long line counts as one more for each of these.
constexpr std::size_t bytes_per_step = 1000;

/// Text, pipes and names such as /dev/fd/63 have no folder of their own.
std::filesystem::path folder_of(const Input& input) {
  const std::string& name = input.name();
  if (!input.identity() || name.starts_with("/dev/fd/") || name == "/dev/stdin") return {};
  return std::filesystem::path(name).parent_path();
}

}  // namespace

void Interpreter::run(Input& input, bool is_whole_scene) {
  try {
    run_file(input);
    if (is_whole_scene && !has_statement_ && context_.options.statements.empty())
      input.fail(1, "the scene is empty; try the line: sphere center 0 0 0 radius 1");
  } catch (const Stop&) {  // the reason is among the errors
  } catch (const InputError& error) {
    errors_.insert(errors_.end(), error.diagnostics().begin(), error.diagnostics().end());
  }
  if (!errors_.empty()) throw InputError(std::move(errors_));
}

void Interpreter::run_file(Input& input) {
  File current{Script(input)};
  files_.push_back(&current);
  auto outer_folder = std::exchange(context_.folder, folder_of(input));

  while (const auto line = current.script.next()) {
    run_line(*line);
    if (skip_) skip_block(*std::exchange(skip_, std::nullopt));
    if (current.plain_shapes >= long_run && current.script.can_read_ahead()) {
      const std::size_t before = input.position().line;
      current.script.read_shapes_ahead(context_.builder);
      if (files_.size() > 1) steps_ += input.position().line - before;
      current.plain_shapes = 0;
    }
  }
  while (!current.blocks.empty()) {
    const Block& block = current.blocks.back();
    report({current.script.name(), block.line, block.column, "this block has no 'end'"});
    close();
  }
  context_.folder = std::move(outer_folder);
  files_.pop_back();
}

void Interpreter::run_line(const Line& line) {
  file().line = line.number;
  const auto report_fault = [&](const Fault& fault) {
    report({file().script.name(), line.number, fault.offset + 1, fault.message, std::string(line.text)});
    for (const auto& cause : fault.causes) report(cause);
  };
  try {
    spend(steps_for(line));
    Statement s(line.text, &context_.variables, &context_.builder.library);
    if (s.next_keyword()) run_statement(s);
  } catch (const LimitFault& fault) {
    report_fault(fault);
    throw Stop{};
  } catch (const Fault& fault) {
    report_fault(fault);
  } catch (const std::bad_alloc&) {
    report_fault({0, "out of memory: the scene has grown too large here"});
    throw Stop{};
  }
}

void Interpreter::run_statement(Statement& s) {
  has_statement_ = true;
  const std::size_t plain_shapes = std::exchange(file().plain_shapes, 0);
  if (ReadShape* read = match_shape(s)) {
    read(s, context_.builder, batch_);
    context_.builder.add(batch_);
    if (!s.used_variables()) file().plain_shapes = plain_shapes + 1;
    return;
  }
  if (s.is("end")) return run_end(s);
  if (ReadCommand* read = match_keyword(s, command_keywords)) return read(s, context_);
  if (s.is("for")) return run_for(s);
  if (s.is("if")) return run_if(s);
  if (s.is("else")) return run_else(s);
  if (s.is("group")) return run_group(s);
  if (s.is("define")) return run_define(s);
  if (s.is("include")) return run_include(s);
  s.fail_unknown_name();
}

void Interpreter::report(Diagnostic diagnostic) {
  const auto same_line = [&](const Diagnostic& other) {
    return other.line == diagnostic.line && other.file == diagnostic.file;
  };
  if (std::any_of(errors_.begin(), errors_.end(), same_line)) return;
  if (errors_.size() == max_errors) {
    errors_.push_back({diagnostic.file, 0, 0, fmt::format("stopped after {} errors", max_errors)});
    throw Stop{};
  }
  errors_.push_back(std::move(diagnostic));
}

std::size_t Interpreter::steps_for(const Line& line) const {
  return open_loops_ > 0 || files_.size() > 1 ? 1 + line.text.size() / bytes_per_step : 0;
}

void Interpreter::spend(double steps) {
  steps_ += steps;
  if (steps_ > max_steps()) {
    throw LimitFault{{0, fmt::format("loops and includes run more than the limit of {} lines", max_steps())}};
  }
}

void Interpreter::run_include(Statement& s) {
  FileValue included;
  included.read(s, context_);
  s.finish();
  spend(steps_per_include);
  if (files_.size() > max_include_depth) {
    throw LimitFault{
        {s.value_offset(), fmt::format("includes nest deeper than the limit of {}", max_include_depth)}};
  }
  Input input = included.use(s, [&](const std::filesystem::path& path) {
    context_.note_file(path);
    Input opened(path);
    opened.require_text();
    return opened;
  });
  for (const File* outer : files_) {
    if (input.identity() && input.identity() == outer->script.input().identity()) {
      s.fail_value(fmt::format("this include makes a cycle: '{}' is already being read", input.name()));
    }
  }
  run_file(input);
}

}  // namespace raytrace::language
