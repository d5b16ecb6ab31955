// The statements that `end` closes. Each opens its block before it reads its values, so that a fault in them
// leaves the `end` its partner.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/text/statements/statements.hpp"
#include "interpreter.hpp"

namespace raytrace::language {

Interpreter::Block& Interpreter::open(Block::Kind kind, const Statement& s) {
  if (file().blocks.size() == max_nesting) {
    throw LimitFault{{s.name_offset(), fmt::format("blocks nest deeper than the limit of {}", max_nesting)}};
  }
  return file().blocks.emplace_back(Block{kind, file().line, s.name_offset() + 1});
}

void Interpreter::close() {
  const Block& block = file().blocks.back();
  if (block.kind == Block::Kind::group) context_.builder.close_group();
  if (block.kind == Block::Kind::define) context_.builder.close_definition();
  if (block.kind == Block::Kind::solid) {
    context_.builder.close_group();
    try {
      context_.builder.close_solid();
    } catch (const Fault& fault) {
      report({file().script.name(), block.line, block.column, fault.message});
    }
  }
  if (block.loop.counter != nullptr) {
    block.loop.counter->counts_a_loop = false;
    file().script.release();
    --open_loops_;
  }
  file().blocks.pop_back();
}

bool Interpreter::opens_block(Statement& s) {
  return s.is("for") || s.is("if") || s.is("group") || s.is("define") || s.is("macro") || s.is("union") ||
         s.is("intersection") || s.is("difference");
}

/// Passes over the lines of the innermost block, and runs the one that ends it.
void Interpreter::skip_block(bool stop_at_else) {
  std::size_t depth = 0;
  while (const auto line = file().script.next()) {
    steps_ += steps_for(*line);
    Statement s(line->text, nullptr);
    if (!s.next_keyword()) continue;
    if (opens_block(s)) ++depth;
    const bool ends = s.is("end");
    if (depth == 0 && (ends || s.is("else"))) {
      run_line(*line);
      skip_.reset();  // `else` asks for one, as after a branch that ran
      if (ends || stop_at_else) return;
    } else if (ends) {
      --depth;
    }
  }
}

void Interpreter::run_group(Statement& s) {
  Builder& builder = context_.builder;
  const bool is_operand = builder.solid() != nullptr;  // which counts as one shape
  open(is_operand ? Block::Kind::solid : Block::Kind::group, s);
  if (is_operand) builder.open_solid(SolidStep::Kind::unite);
  builder.open_group(builder.transform());
  TransformValues values;
  while (s.next_name()) values.read(s);
  const Transform transform = values.within(builder.transform(), s);
  builder.close_group();
  builder.open_group(transform);
}

void Interpreter::run_define(Statement& s) {
  open(Block::Kind::condition, s);  // which has nothing to close, should the name be missing
  context_.builder.open_definition(std::string(s.word("a name")));
  file().blocks.back().kind = Block::Kind::define;
  s.finish();
}

void Interpreter::run_solid(Statement& s, SolidStep::Kind kind) {
  Builder& builder = context_.builder;
  open(Block::Kind::solid, s);
  builder.open_solid(kind);
  const Transform outer = builder.transform();
  builder.open_group(outer);
  ShapeValues values(builder);
  while (s.next_name()) values.read(s);
  const Transform transform = values.transform(s);
  builder.close_group();
  builder.open_group(transform);
  if (!values.material.has_name() && !values.material.has_single_values()) return;
  values.material.resolve();  // so that a fault shows on this line
  builder.solid()->set_material(values.material);
}

void Interpreter::run_if(Statement& s) {
  open(Block::Kind::condition, s);
  skip_ = false;
  const bool holds = s.number() != 0;
  s.finish();
  skip_ = holds ? std::nullopt : std::optional(true);
}

void Interpreter::run_else(Statement& s) {
  if (file().blocks.empty() || file().blocks.back().kind != Block::Kind::condition) {
    s.fail("this 'else' has no 'if'");
  }
  file().blocks.back().kind = Block::Kind::alternative;
  skip_ = false;
  s.finish();
}

void Interpreter::run_for(Statement& s) {
  Block& block = open(Block::Kind::loop, s);
  skip_ = false;
  const std::string name = read_variable_name(s);
  if (context_.variables.has(name) && context_.variables[name].counts_a_loop) {
    s.fail_value(quote(name) + " already counts the turns of an outer loop");
  }
  Loop loop;
  loop.first = s.number();
  const double last = s.number();
  while (s.next_name()) {
    if (s.is("step")) loop.step = s.number();
  }
  if (loop.step == 0) s.fail_value("'step' must not be 0");
  constexpr double slack = 1e-9;  // so that steps of 0.1 reach 0.3
  loop.turns = std::floor((last - loop.first) / loop.step + slack) + 1;
  if (loop.turns < 1) return;

  loop.counter = &context_.variables[name];
  *loop.counter = {.number = loop.first, .text = std::nullopt, .counts_a_loop = true};
  loop.steps_at_start = loop.steps_at_turn = steps_;
  loop.body = file().script.hold();
  block.loop = loop;
  ++open_loops_;
  skip_.reset();
}

void Interpreter::run_end(Statement& s) {
  if (file().blocks.empty()) s.fail("this 'end' closes no block");
  Loop& loop = file().blocks.back().loop;
  if (loop.counter != nullptr) foresee_steps();
  // After an error there will be no picture, and more turns would only repeat it.
  if (++loop.turn < loop.turns && errors_.empty() && s.at_end()) {
    loop.counter->number = loop.first + loop.turn * loop.step;
    loop.steps_at_turn = steps_;
    file().script.go_back(loop.body);
    return;
  }
  close();
  s.finish();
}

}  // namespace raytrace::language
