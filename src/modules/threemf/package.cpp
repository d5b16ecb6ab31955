#include "package.hpp"

#include <fmt/core.h>

#include <sstream>

#include "base/text.hpp"
#include "formats/input/words.hpp"

namespace raytrace::model {
namespace {

double parsed(std::string_view word, pugi::xml_node node, const char* name) {
  if (const auto number = parse_number(trim(word))) return *number;
  throw Error(fmt::format("'{}' of a {} must be a number, not {}", name, quote(node.name()), quote(word)));
}

}  // namespace

Package::Package(std::string_view file, Budget& budget) : budget_(budget) {
  zip_source_t* source = zip_source_buffer_create(file.data(), file.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (archive_) return;
  zip_source_free(source);
  throw Error("the file is cut off or damaged: a 3MF file is a ZIP archive");
}

std::string& Package::bytes(const std::string& path) {
  const auto [known, is_new] = parts_.try_emplace(path);
  std::string& part = known->second;
  if (!is_new) return part;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen(archive_.get(), path.c_str() + (path.starts_with('/') ? 1 : 0), ZIP_FL_NOCASE), zip_fclose);
  if (!file) throw Error(fmt::format("the archive lacks {}, or cannot give it", quote(path)));
  char block[1 << 16];
  while (const zip_int64_t count = zip_fread(file.get(), block, sizeof block)) {
    if (count < 0) throw Error(fmt::format("{} in the archive is damaged", quote(path)));
    budget_.spend(static_cast<double>(count));
    part.append(block, count);
  }
  return part;
}

pugi::xml_node Package::xml(const std::string& path) {
  const auto [known, is_new] = documents_.try_emplace(path);
  if (is_new) {
    std::string& text = bytes(path);
    if (const auto result = known->second.load_buffer_inplace(text.data(), text.size()); !result)
      throw Error(fmt::format("{} in the archive is not valid XML, at byte {}: {}", quote(path),
                              result.offset, result.description()));
  }
  return known->second.document_element();
}

std::string text_of(pugi::xml_node node, std::string_view name) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (local_name(attribute.name()) == name) return attribute.value();
  }
  return {};
}

double number_of(pugi::xml_node node, const char* name) {
  return parsed(node.attribute(name).value(), node, name);
}

std::vector<double> numbers_of(pugi::xml_node node, const char* name) {
  std::istringstream words(node.attribute(name).value());
  std::vector<double> numbers;
  for (std::string word; words >> word;) numbers.push_back(parsed(word, node, name));
  return numbers;
}

std::uint32_t index_within(double number, std::size_t count, const char* what) {
  if (number < 0 || number >= static_cast<double>(count) || number != std::floor(number))
    throw Error(fmt::format("{} is no index of the {} {}", number, count, what));
  return static_cast<std::uint32_t>(number);
}

}  // namespace raytrace::model
