// Walks the segments of a JPEG file (ITU T.81, annex B) as stb_image will.
#include "decoders.hpp"
#include "formats/input/byte_order.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

constexpr std::uint8_t huffman_tables = 0xC4;
constexpr std::uint8_t first_restart = 0xD0;
constexpr std::uint8_t end_of_image = 0xD9;
constexpr std::uint8_t start_of_scan = 0xDA;

/// Each passes over the whole picture, and progressive files have about ten.
constexpr int most_scans = 100;

/// `rest` runs from the first table to the end of the file: the library sees too late where the segment ends.
void check_huffman_tables(std::string_view rest, std::size_t length) {
  constexpr std::size_t code_lengths = 16;
  for (std::size_t at = 0; at < length && at < rest.size();) {
    std::size_t codes = 0;
    for (const unsigned char count : rest.substr(at + 1, code_lengths)) codes += count;
    if (codes > 256) throw Error("the JPEG file is damaged: a Huffman table has too many codes");
    at += 1 + code_lengths + codes;
  }
}

}  // namespace

void check_jpeg_segments(std::string_view file) {
  int scans = 0;
  for (std::size_t at = 0; (at = file.find_first_not_of('\xFF', file.find('\xFF', at))) < file.size() - 2;) {
    const auto marker = static_cast<std::uint8_t>(file[at++]);
    if (marker == end_of_image) break;
    if (marker == 0 || (marker >= first_restart && marker < end_of_image)) continue;  // these have no length
    const std::size_t length = load_number<std::uint16_t>(&file[at], std::endian::big);
    if (marker == huffman_tables && length > 2) check_huffman_tables(file.substr(at + 2), length - 2);
    if (marker == start_of_scan && ++scans > most_scans) throw Error("the JPEG file has too many scans");
    at += length;
  }
  if (scans == 0) throw Error("the file is cut off");
}

}  // namespace raytrace
