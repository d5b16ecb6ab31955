// A 3MF file's container: XML and images in a ZIP archive.
#pragma once

#include <zip.h>

#include <map>
#include <pugixml.hpp>

#include "formats/model/readers.hpp"

namespace raytrace::model {

class Package {
 public:
  Package(std::string_view file, Budget& budget);

  /// What these return lasts as long as the package.
  std::string& bytes(const std::string& path);
  pugi::xml_node xml(const std::string& path);

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
  Budget& budget_;
  std::map<std::string, std::string> parts_;
  std::map<std::string, pugi::xml_document> documents_;
};

/// A file chooses its own prefixes for namespaces, so names are compared without them.
inline std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

/// The attribute of an extension, or an empty text.
std::string text_of(pugi::xml_node node, std::string_view name);
/// These throw Error for anything but finite numbers.
double number_of(pugi::xml_node node, const char* name);
std::vector<double> numbers_of(pugi::xml_node node, const char* name);
/// A whole number below `count`.
std::uint32_t index_within(double number, std::size_t count, const char* what);

}  // namespace raytrace::model
