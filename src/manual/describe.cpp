#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/command/names.hpp"
#include "cli/command/options.hpp"
#include "manual.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::manual {
namespace {

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (int format = 0; format <= static_cast<int>(ImageFormat::exr); ++format) {
    names.push_back(cli::extension_of(static_cast<ImageFormat>(format)).substr(1));
  }
  return names;
}

/// The names come from the tables that the program reads them with.
std::string words_for(const std::string& name) {
  const auto spaced = [](const auto& words) { return fmt::format("{}", fmt::join(words, " ")); };
  if (name == "--format") return spaced(format_names());
  if (name == "--pass") return spaced(pass_names) + " id";
  if (name == "--shading") return spaced(shading_names);
  if (name == "--tonemap") return spaced(tone_map_names);
  throw Error(fmt::format("{} takes a NAME; tell words_for which there are", name));
}

void choose_value(Option& option) {
  const std::string& form = option.form;
  if (option.names.back() == "--isa") {
    option.value = Value::instruction_set;
  } else if (form == "OUT" || form == "FILE") {
    option.value = Value::file;
  } else if (form == "NAME" || form == "NAME=FILE") {
    option.value = form == "NAME" ? Value::word : Value::word_and_file;
    option.words = words_for(option.names.back());
  } else if (const auto bar = form.find('|'); bar != std::string::npos) {  // as in STOPS|auto
    option.value = Value::word;
    option.words = form.substr(bar + 1);
  } else {
    option.value = Value::free;
  }
}

Option describe(const CLI::Option& given) {
  Option option;
  for (const auto& name : given.get_snames()) option.names.push_back("-" + name);
  for (const auto& name : given.get_lnames()) option.names.push_back("--" + name);
  option.help = given.get_description();
  option.group = given.get_group();
  if (given.get_positional()) {
    option.form = given.get_name();
  } else if (given.get_items_expected_max() > 0) {
    option.form = given.get_type_name();
    choose_value(option);
  }
  return option;
}

}  // namespace

Manual describe_command_line() {
  cli::Options unused;
  CLI::App app;
  cli::define_options(app, unused);

  Manual manual;
  manual.description = app.get_description();
  manual.footer = app.get_footer();
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) {
      manual.operand = describe(*option);
    } else {
      manual.options.push_back(describe(*option));
    }
  }
  return manual;
}

}  // namespace raytrace::manual
