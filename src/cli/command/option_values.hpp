// Reads the values of options. CLI11 would take 010 for 8, -1 for a large count and nan for a number.
// Each function throws an Error that says what it expected.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "options.hpp"

namespace raytrace::cli {

std::int64_t read_integer(std::string_view text, std::int64_t least, std::int64_t most);
double read_number(std::string_view text, double least, double most);

/// The index of the name that the text spells, in any letter case.
std::size_t read_choice(std::string_view text, std::span<const std::string_view> names);

glm::dvec2 read_view(std::string_view text);
glm::dvec3 read_axis(std::string_view text);
Size read_size(std::string_view text);
FrameRange read_frames(std::string_view text);
Shard read_shard(std::string_view text);
ImageFormat read_format(std::string_view text);
PassFile read_pass(std::string_view text);
Definition read_definition(std::string_view text);
std::string read_file_name(std::string_view text);

}  // namespace raytrace::cli
