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
    run_script(Script(input), folder_of(input));
    if (is_whole_scene && !has_statement_ && context_.options.statements.empty())
      input.fail(1, "the scene is empty; try the line: sphere center 0 0 0 radius 1");
  } catch (const Stop&) {  // the reason is among the errors
  } catch (const InputError& error) {
    errors_.insert(errors_.end(), error.diagnostics().begin(), error.diagnostics().end());
  }
  if (!errors_.empty()) throw InputError(std::move(errors_));
}

void Interpreter::run_script(Script script, std::filesystem::path folder) {
  File current{std::move(script)};
  files_.push_back(&current);
  auto outer_folder = std::exchange(context_.folder, std::move(folder));

  while (const auto line = current.script.next()) {
    run_line(*line);
    if (recording_) record_macro();
    if (skip_) skip_block(*std::exchange(skip_, std::nullopt));
    if (current.plain_shapes >= long_run && current.script.can_read_ahead()) {
      const Input& input = *current.script.input();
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
  context_.file = file().script.name();
  context_.line = line;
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

bool Interpreter::run_drawing(Statement& s) {
  const std::size_t plain_shapes = std::exchange(file().plain_shapes, 0);
  Builder& builder = context_.builder;
  if (ReadShape* read_shape = match_shape(s)) {
    read_shape(s, builder, batch_);
    builder.add(batch_);
    if (!s.used_variables() && builder.solid() == nullptr) file().plain_shapes = plain_shapes + 1;
  } else if (s.is("end")) {
    run_end(s);
  } else if (ReadCommand* read_command = match_keyword(s, command_keywords)) {
    read_command(s, context_);
  }
  if (SolidBuilder* solid = builder.solid()) solid->take_operand();
  return s.matched();
}

void Interpreter::run_statement(Statement& s) {
  has_statement_ = true;
  if (run_drawing(s)) return;
  if (s.is("for")) return run_for(s);
  if (s.is("if")) return run_if(s);
  if (s.is("else")) return run_else(s);
  if (s.is("group")) return run_group(s);
  if (s.is("define")) return run_define(s);
  if (s.is("include")) return run_include(s);
  if (s.is("union")) return run_solid(s, SolidStep::Kind::unite);
  if (s.is("intersection")) return run_solid(s, SolidStep::Kind::intersect);
  if (s.is("difference")) return run_solid(s, SolidStep::Kind::subtract);
  if (s.is("macro")) return run_macro(s);
  // The macro's lines may define it anew.
  if (const auto found = context_.macros.find(s.name()); found != context_.macros.end())
    return call_macro(s, *std::shared_ptr(found->second));
  s.fail_unknown_name();
}

void Interpreter::report(Diagnostic diagnostic) {
  if (SolidBuilder* solid = context_.builder.solid()) solid->spoil();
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
    throw LimitFault{
        {0, fmt::format("loops, macros and includes run more than the limit of {} lines", max_steps())}};
  }
  if (steps_ <= next_weighing_) return;
  constexpr double steps_between_weighings = 10'000;
  next_weighing_ = steps_ + steps_between_weighings;
  if ((open_loops_ > 0 || open_macros_ > 0) && context_.builder.bytes() > max_scripted_bytes)
    throw LimitFault{{0, fmt::format("loops and macros make more than the limit of {} GiB of shapes",
                                     max_scripted_bytes >> 30)}};
}

void Interpreter::run_include(Statement& s) {
  FileValue included;
  included.read(s, context_);
  s.finish();
  spend(steps_per_include);
  if (files_.size() - open_macros_ > max_include_depth) {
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
    if (input.identity() && outer->script.input() != nullptr &&
        input.identity() == outer->script.input()->identity()) {
      s.fail_value(fmt::format("this include makes a cycle: '{}' is already being read", input.name()));
    }
  }
  run_script(Script(input), folder_of(input));
}

}  // namespace raytrace::language
