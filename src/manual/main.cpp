// A tool of the build: writes the man page and the shells' completions into the current folder.
#include <exception>
#include <fstream>
#include <iostream>

#include "manual.hpp"

namespace {

void write(const char* name, const std::string& text) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(name);
  file << text;
  file.close();
}

}  // namespace

int main() try {
  using namespace raytrace::manual;
  const Manual manual = describe_command_line();
  write("raytrace.1", man_page(manual));
  write("raytrace.bash", bash_completion(manual));
  write("raytrace.zsh", zsh_completion(manual));
  write("raytrace.fish", fish_completion(manual));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
