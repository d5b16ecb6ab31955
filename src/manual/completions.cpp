#include <fmt/format.h>
#include <fmt/ranges.h>

#include "escape.hpp"
#include "manual.hpp"

namespace raytrace::manual {
namespace {

/// Follows the program's name in any of the shells.
constexpr const char* list_instruction_sets = R"(--version 2>/dev/null | sed -n "s/^instruction sets: //p")";

constexpr const char* bash_script = R"script(# bash completion for raytrace

_raytrace() {{
  local cur prev words cword split
  _init_completion -s || return
  if [[ " ${{words[*]:0:cword}} " == *' -- '* ]]; then
    _filedir
    return
  fi
  case $prev in
{}    *)
      if [[ $cur == -* ]]; then _raytrace_offer '{}'; else _filedir; fi ;;
  esac
}}

_raytrace_offer() {{ mapfile -t COMPREPLY < <(compgen -W "$1" "${{@:2}}" -- "$cur"); }}

_raytrace_word_and_file() {{
  if [[ $cur == *=* ]]; then
    cur=${{cur#*=}}
    _filedir
  else
    _raytrace_offer "$1" -S =
    compopt -o nospace
  fi
}}

complete -F _raytrace raytrace
)script";

constexpr const char* zsh_script = R"script(#compdef raytrace

_raytrace_word_and_file() {{
  if compset -P 1 '*='; then _files; else compadd -S = -- "$@"; fi
}}

_arguments -s -S \
{}  '*:{}:_files'
)script";

constexpr const char* fish_script = R"script(# fish completion for raytrace

function __raytrace_word_and_file
    set -l typed (commandline -ct | string replace -r -- '^--[^=]*=' '' | string split -m 1 =)
    if set -q typed[2]
        printf '%s\n' $typed[1]=(__fish_complete_path $typed[2])
    else
        printf '%s=\n' $argv
    end
end

function __raytrace_instruction_sets
    set -l program (commandline -opc)[1]
    type -q $program; and $program {} | string split ' '
end

{})script";

std::string bash_action(const Option& option) {
  switch (option.value) {
    case Value::file: return "_filedir";
    case Value::word: return fmt::format("_raytrace_offer '{}'", option.words);
    case Value::word_and_file: return fmt::format("_raytrace_word_and_file '{}'", option.words);
    case Value::instruction_set:
      return fmt::format(R"x(_raytrace_offer "$("$1" {})")x", list_instruction_sets);
    default: return ":";
  }
}

std::string zsh_action(const Option& option) {
  switch (option.value) {
    case Value::file: return "_files";
    case Value::word: return fmt::format("({})", option.words);
    case Value::word_and_file: return fmt::format("{{_raytrace_word_and_file {}}}", option.words);
    case Value::instruction_set: return fmt::format("{{compadd -- $($~words[1] {})}}", list_instruction_sets);
    default: return " ";
  }
}

std::string fish_action(const Option& option) {
  switch (option.value) {
    case Value::none: return "";
    case Value::file: return " -r";
    case Value::word: return fmt::format(" -x -a '{}'", option.words);
    case Value::word_and_file: return fmt::format(" -x -a '(__raytrace_word_and_file {})'", option.words);
    case Value::instruction_set: return " -x -a '(__raytrace_instruction_sets)'";
    default: return " -x";
  }
}

bool is_long(const std::string& name) { return name.starts_with("--"); }

}  // namespace

std::string bash_completion(const Manual& manual) {
  std::string cases;
  std::vector<std::string> names;
  for (const Option& option : manual.options) {
    names.insert(names.end(), option.names.begin(), option.names.end());
    if (option.value == Value::none) continue;
    cases += fmt::format("    {}) {} ;;\n", fmt::join(option.names, " | "), bash_action(option));
  }
  return fmt::format(fmt::runtime(bash_script), cases, fmt::join(names, " "));
}

std::string zsh_completion(const Manual& manual) {
  const auto field = [](const std::string& text) { return escape(text, {{':', R"(\:)"}}); };
  std::string lines;
  for (const Option& option : manual.options) {
    const std::string help = escape(option.help, {{'\'', R"('\'')"}, {']', R"(\])"}, {'\\', R"(\\)"}});
    for (const std::string& name : option.names) {
      if (option.value == Value::none) {
        lines += fmt::format("  '{}[{}]' \\\n", name, help);
      } else {
        lines += fmt::format("  '*{}{}[{}]:{}:{}' \\\n", name, is_long(name) ? '=' : '+', help,
                             field(option.form), field(zsh_action(option)));
      }
    }
  }
  return fmt::format(fmt::runtime(zsh_script), lines, manual.operand.form);
}

std::string fish_completion(const Manual& manual) {
  std::string lines;
  for (const Option& option : manual.options) {
    lines += "complete -c raytrace";
    for (const std::string& name : option.names) {
      lines += is_long(name) ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    lines += fmt::format("{} -d '{}'\n", fish_action(option),
                         escape(option.help, {{'\'', R"(\')"}, {'\\', R"(\\)"}}));
  }
  return fmt::format(fmt::runtime(fish_script), list_instruction_sets, lines);
}

}  // namespace raytrace::manual
