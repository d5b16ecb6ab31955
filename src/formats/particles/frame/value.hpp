// A cell of a particle file as one double: a number, NaN if it is missing, or the code of a word.
// Codes need no dictionary, so blocks parse independently and a filter compares words as numbers.
#pragma once

#include <limits>
#include <string>
#include <string_view>

namespace raytrace::particles {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// The codes of words start here, far above any quantity.
constexpr double first_word = 0x1p993;

inline bool is_word(double value) { return value >= first_word; }

/// Words of up to six bytes are held whole, and sort alphabetically. Longer ones keep three and a hash.
double word_value(std::string_view word);

/// The number that a label spells, or else the code of the word.
double label_value(std::string_view label);

/// 1 for a word such as `T` or `true`, 0 for `F` or `false`, and any other value as it is.
double truth_value(double value);

/// The word, or the first three bytes and "..." of a long one.
std::string word_of(double value);

}  // namespace raytrace::particles
