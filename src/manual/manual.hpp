// The command line as plain data, and the files that the build makes from it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace raytrace::manual {

/// What a shell offers after an option.
enum class Value : std::uint8_t {
  none,             ///< it is a flag
  free,             ///< nothing; the user types a number or the like
  file,             ///< files and folders
  word,             ///< one of `words`
  word_and_file,    ///< one of `words`, an equals sign, and a file
  instruction_set,  ///< what `--version` lists on the machine at hand
};

struct Option {
  std::vector<std::string> names;  ///< with their dashes, short ones first
  std::string form;                ///< of the value, such as WxH
  std::string help;
  std::string group;
  Value value = Value::none;
  std::string words;  ///< with spaces between
};

struct Manual {
  std::string description;
  Option operand;
  std::vector<Option> options;
  std::string footer;  ///< paragraphs that each start with "Title:"
};

/// Throws if an option takes a NAME, and no names are known for it.
Manual describe_command_line();

std::string man_page(const Manual& manual);
std::string bash_completion(const Manual& manual);
std::string zsh_completion(const Manual& manual);
std::string fish_completion(const Manual& manual);

}  // namespace raytrace::manual
