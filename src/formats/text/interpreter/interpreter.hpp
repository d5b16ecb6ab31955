#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "formats/text/state/context.hpp"
#include "script.hpp"

namespace raytrace::language {

/// Runs a scene's lines in order: blocks, loops and includes. It goes on past faults, to report several.
class Interpreter {
 public:
  static constexpr std::size_t max_errors = 20;
  static constexpr std::size_t max_nesting = 256;
  static constexpr std::size_t max_include_depth = 64;
  static constexpr std::size_t max_macro_depth = 256;
  static constexpr std::uint64_t max_scripted_bytes = std::uint64_t{4} << 30;

  explicit Interpreter(Context& context) : context_(context) {}

  /// Throws InputError.
  void run(Input& input, bool is_whole_scene = true);

 private:
  struct Loop {
    Variables::Variable* counter = nullptr;
    double first = 0;
    double step = 1;
    double turns = 0;
    double turn = 0;
    double steps_at_start = 0;
    double steps_at_turn = 0;  ///< when the latest turn began
    Script::Place body;
  };
  struct Block {
    enum class Kind : std::uint8_t { group, define, solid, condition, alternative, loop };

    Kind kind;
    std::size_t line;
    std::size_t column;
    Loop loop = {};
  };
  struct File {
    Script script;
    std::vector<Block> blocks = {};
    std::size_t line = 0;
    std::size_t plain_shapes = 0;  ///< in a row, up to this line
  };
  struct Stop {};

  void run_script(Script script, std::filesystem::path folder);
  void run_line(const Line& line);
  void run_statement(Statement& s);
  bool run_drawing(Statement& s);
  void report(Diagnostic diagnostic);
  std::size_t steps_for(const Line& line) const;
  void spend(double steps);

  Block& open(Block::Kind kind, const Statement& s);
  void close();
  void skip_block(bool stop_at_else);
  static bool opens_block(Statement& s);
  double turns_around() const;
  double steps_promised();
  double steps_at_this_pace() const;
  void foresee_steps();

  void run_group(Statement& s);
  void run_define(Statement& s);
  void run_solid(Statement& s, SolidStep::Kind kind);
  void run_macro(Statement& s);
  void record_macro();
  void call_macro(Statement& s, const Macro& macro);
  void run_if(Statement& s);
  void run_else(Statement& s);
  void run_for(Statement& s);
  void run_end(Statement& s);
  void run_include(Statement& s);

  std::uint64_t max_steps() const { return context_.options.max_steps; }
  File& file() { return *files_.back(); }

  Context& context_;
  std::vector<File*> files_;
  Batch batch_;
  std::vector<Diagnostic> errors_;
  double steps_ = 0;
  std::size_t open_loops_ = 0;
  std::map<std::pair<std::string, std::size_t>, double> first_turns_;  ///< of inner loops, by file and line
  std::optional<bool> skip_;          ///< once the line is done, skip a block; true if `else` ends it
  std::shared_ptr<Macro> recording_;  ///< once the line is done, its lines follow
  std::size_t open_macros_ = 0;
  double next_weighing_ = 0;  ///< in steps
  bool has_statement_ = false;
};

}  // namespace raytrace::language
