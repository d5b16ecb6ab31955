#include "sandbox.hpp"

#include <cctype>

namespace raytrace::fuzz {
namespace {

using namespace std::string_view_literals;

struct Sandbox : testing::ScratchFolder {
  Sandbox() {
    write("blue.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\xFF\x80\x80"sv);
    write("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write("water.xyz", "3\n\nO 0 0 0\nH 0.76 0.59 0\nH -0.76 0.59 0\n");
    write("part.txt", "sphere center 0 0 0 radius 1\n");
  }
};

}  // namespace

const testing::ScratchFolder& sandbox() {
  static const Sandbox folder;
  return folder;
}

std::string confined(std::string_view text) {
  std::string safe(text);
  for (std::size_t i = 0; i < safe.size(); ++i) {
    const unsigned char before = i > 0 ? safe[i - 1] : ' ';
    const bool may_divide = std::isdigit(before) != 0 || before == ')' || before == '/';
    const bool continues_line = text.substr(i).starts_with("\\\n");
    const bool is_slash = safe[i] == '/' || safe[i] == '\\';
    if ((is_slash && !may_divide && !continues_line) || (safe[i] == '.' && before == '.')) safe[i] = '_';
  }
  return safe;
}

}  // namespace raytrace::fuzz
