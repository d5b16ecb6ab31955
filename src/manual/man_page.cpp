#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/text.hpp"
#include "escape.hpp"
#include "manual.hpp"

namespace raytrace::manual {
namespace {

/// Installing fills in DOCS_FOLDER.
constexpr const char* page = R"(.TH RAYTRACE 1 {date} "raytrace {version}" "User Commands"
.nh
.ad l
.SH NAME
raytrace \- {summary}
.SH SYNOPSIS
.B raytrace
.IR {operand} ...
.RI [ OPTIONS ]
.SH DESCRIPTION
{description}
A scene needs only a shape: the camera frames it and a studio lights it until the scene says otherwise.
It has one statement a line:
.PP
.RS
.nf
camera from 0 2 6 at 0 1 0
plane point 0 0 0 normal 0 1 0
sphere center 0 1 0 radius 1 color red
.fi
.RE
.TP
.I {operand}
{operand_help}
.SH OPTIONS
Defaults are in brackets.
Of a repeated option the last wins.
{options}{footer}.SH FILES
.TP
.I DOCS_FOLDER/docs
The manual.
Start with
.I scene\-format.md
and
.IR command\-line.md .
.TP
.I DOCS_FOLDER/scenes
Example scenes.
)";

/// Characters that roff would obey, or turn into ones that cannot be pasted into a shell.
std::string roff(std::string_view text) {
  const std::string guard = text.starts_with('.') ? "\\&" : "";
  return guard + escape(text, {{'\\', "\\e"},
                               {'-', "\\-"},
                               {'\'', "\\(aq"},
                               {'"', "\\(dq"},
                               {'`', "\\(ga"},
                               {'~', "\\(ti"},
                               {'^', "\\(ha"}});
}

std::string option_list(const std::vector<Option>& options) {
  std::string text;
  std::string group = options.front().group;  // that of --help, which needs no title
  for (const Option& option : options) {
    if (option.group != group) text += fmt::format(".SS {}\n", roff(option.group));
    group = option.group;
    const std::string names = fmt::format("{}", fmt::join(option.names, ", "));
    const std::string form = option.form.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(option.form));
    text += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(names), form, roff(option.help));
  }
  return text;
}

/// An indented line is a command, which may have a remark after a wide gap.
std::string example(const std::string& line) {
  const std::size_t start = line.find_first_not_of(' ');
  const std::size_t gap = std::min(line.find("  ", start), line.size());
  const std::string command = fmt::format("\\fB{}\\fR\n", roff(line.substr(start, gap - start)));
  if (gap == line.size()) return ".PP\n" + command;
  return fmt::format(".TP\n{}{}\n", command, roff(line.substr(line.find_first_not_of(' ', gap))));
}

std::string footer_sections(const std::string& footer) {
  std::string text;
  std::istringstream lines(footer);
  bool starts_paragraph = true;
  for (std::string line; std::getline(lines, line); starts_paragraph = line.empty()) {
    if (line.empty()) continue;
    std::string rest = line;
    if (const std::size_t colon = line.find(':'); starts_paragraph && colon != std::string::npos) {
      std::string title = line.substr(0, colon);
      for (char& letter : title) letter = static_cast<char>(std::toupper(letter));
      text += fmt::format(".SH {}\n", roff(title));
      rest = line.substr(std::min(colon + 2, line.size()));
    }
    if (!rest.empty()) text += rest.starts_with(' ') ? example(rest) : roff(rest) + '\n';
  }
  return text;
}

}  // namespace

std::string man_page(const Manual& manual) {
  using fmt::arg;
  return fmt::format(
      fmt::runtime(page), arg("date", RAYTRACE_DATE), arg("version", RAYTRACE_VERSION),
      arg("summary", roff(lower_case(RAYTRACE_SUMMARY))), arg("description", roff(manual.description)),
      arg("operand", manual.operand.form), arg("operand_help", roff(manual.operand.help)),
      arg("options", option_list(manual.options)), arg("footer", footer_sections(manual.footer)));
}

}  // namespace raytrace::manual
