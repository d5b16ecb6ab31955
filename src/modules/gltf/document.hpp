// A glTF file's structure, as tinygltf reads it, and the bytes that it refers to. The library checks hardly
// an index or a length, so all access goes through here.
#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <deque>

#include "formats/model/readers.hpp"

namespace raytrace::model {

template <class Items>
auto& item(Items& items, int index, const char* what) {
  if (index < 0 || index >= std::ssize(items))
    throw Error(fmt::format("the file refers to {} {}, which it lacks", what, index));
  return items[index];
}

/// The members of an extension, or none if it is absent.
class Extension {
 public:
  Extension(const tinygltf::ExtensionMap& extensions, const char* name);
  explicit Extension(const tinygltf::Value* value) : value_(value) {}

  explicit operator bool() const { return value_ != nullptr; }
  Extension operator[](const std::string& key) const;
  double number(const std::string& key, double otherwise) const;
  int index(const std::string& key) const { return static_cast<int>(std::clamp(number(key, -1), -1.0, 2e9)); }
  std::size_t size(const std::string& key) const {
    return static_cast<std::size_t>(std::clamp(number(key, 0), 0.0, 1e15));
  }
  std::string text(const std::string& key) const;
  std::vector<double> numbers(const std::string& key) const;

 private:
  const tinygltf::Value* value_ = nullptr;
};

/// The numbers, if they are as many as the vector has parts.
template <int size>
glm::vec<size, double> vector_of(const std::vector<double>& numbers, glm::vec<size, double> otherwise) {
  for (int i = 0; i < size && numbers.size() == size; ++i) otherwise[i] = numbers[i];
  return otherwise;
}

class Document {
 public:
  Document(std::string_view file, Resources& host);

  tinygltf::Model gltf;
  Resources& resources;

  /// Unpacked, if it is compressed.
  std::string_view view(int index);
  ImageSource image(int index);

 private:
  /// A URI, or else a buffer view or the binary chunk.
  struct Source {
    std::string uri;
    int view = -1;
    std::optional<std::string_view> bytes = {};
  };

  std::string_view range(int buffer, std::size_t offset, std::size_t length);
  std::string_view unpacked(const Extension& meshopt);
  std::string_view embedded(const std::string& uri);

  std::vector<Source> buffers_, images_;
  std::map<int, std::string_view> unpacked_views_;
  std::deque<std::vector<unsigned char>> owned_;
};

}  // namespace raytrace::model
