#pragma once

#include <filesystem>

#include "formats/input/input.hpp"
#include "formats/text/values/variables.hpp"

namespace raytrace::language {

struct Macro {
  struct Parameter {
    std::string name;
    std::optional<Variables::Variable> otherwise;
  };

  std::string name;
  std::vector<Parameter> parameters;
  std::string file;
  std::filesystem::path folder;
  std::string text;  ///< of its lines
  std::size_t first_line = 0;
  std::size_t line_count = 0;
};

}  // namespace raytrace::language
