// Refuses at once a loop that would reach the limit of steps only after much time and memory. All of this is
// asked at the `end` of the innermost block, which is a loop.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "interpreter.hpp"

namespace raytrace::language {

/// How often the loops around it will still run it, as far out as no `if` has a say.
double Interpreter::turns_around() const {
  const auto& blocks = files_.back()->blocks;
  double turns = 1;
  for (auto outer = blocks.rbegin() + 1; outer != blocks.rend(); ++outer) {
    if (outer->kind == Block::Kind::condition || outer->kind == Block::Kind::alternative) break;
    if (outer->kind == Block::Kind::loop) turns *= outer->loop.turns - outer->loop.turn;
  }
  return turns;
}

/// What the counts of turns alone show, after the first turn.
double Interpreter::steps_promised() {
  const Block& own = file().blocks.back();
  const double steps = own.loop.turns * static_cast<double>(file().line - own.line);
  if (open_loops_ == 1) return steps;
  // An inner loop that has come round again, no shorter than at first, is taken to go on so.
  const auto [first, is_new] = first_turns_.try_emplace({file().script.name(), own.line}, own.loop.turns);
  if (is_new || own.loop.turns < first->second) return steps;
  // A middle loop may yet get shorter.
  return steps * (open_loops_ > 2 ? std::max(1.0, turns_around() / 2) : turns_around());
}

/// For turns whose work hides behind `if` or `include`. It is zero unless they have long kept up their pace,
/// and allows for their slowing: to a tenth of it at first, and by less as the limit comes near.
double Interpreter::steps_at_this_pace() const {
  const Loop& loop = files_.back()->blocks.back().loop;
  const double spent = steps_ - loop.steps_at_start;
  if (spent < static_cast<double>(max_steps()) / 20 || loop.turn == 0) return 0;
  const double mean = spent / (loop.turn + 1);
  const double slowing = std::max(1.0, std::pow(static_cast<double>(max_steps()) / spent, 2) / 40);
  return steps_ - loop.steps_at_turn < mean ? 0 : mean * loop.turns * turns_around() / slowing;
}

void Interpreter::foresee_steps() {
  const Block& own = file().blocks.back();
  if ((own.loop.turn == 0 ? steps_promised() : steps_at_this_pace()) <= static_cast<double>(max_steps()))
    return;
  report({file().script.name(), own.line, own.column,
          fmt::format("this loop would run more than the limit of {} lines", max_steps())});
  throw Stop{};
}

}  // namespace raytrace::language
