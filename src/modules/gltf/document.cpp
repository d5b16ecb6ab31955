#include "document.hpp"

#include <meshoptimizer.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "formats/input/byte_order.hpp"
#include "formats/input/words.hpp"

namespace raytrace::model {
namespace {

using Json = nlohmann::json;

constexpr int max_json_depth = 100;

bool is_supported(const std::string& extension) {
  return is_among(
      extension,
      {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization",
       "KHR_texture_transform", "EXT_texture_webp", "KHR_lights_punctual", "EXT_mesh_gpu_instancing",
       "KHR_materials_unlit", "KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_ior",
       "KHR_materials_dispersion", "KHR_materials_clearcoat", "KHR_materials_emissive_strength",
       "KHR_materials_specular", "KHR_materials_pbrSpecularGlossiness"});
}

/// The JSON text, and the binary chunk of a GLB file.
std::pair<std::string_view, std::optional<std::string_view>> chunks_of(std::string_view file) {
  if (!file.starts_with("glTF")) return {file, std::nullopt};
  const auto take = [&](std::size_t count) {
    if (file.size() < count) throw Error("the file is cut off");
    return std::exchange(file, file.substr(count)).substr(0, count);
  };
  const auto word = [&](std::string_view bytes, int at) {
    return load_number<std::uint32_t>(&bytes[at], std::endian::little);
  };
  if (const auto version = word(take(12), 4); version != 2)
    throw Error(fmt::format("this is glTF {}; only glTF 2 can be read", version));
  const std::string_view text = take(word(take(8), 0));
  if (file.size() < 8 || file.substr(4, 3) != "BIN") return {text, std::nullopt};
  return {text, take(word(take(8), 0))};
}

Json parsed(std::string_view text, const std::string& name) {
  // The library copies unknown members by recursion, and users' own data are of no use here.
  const auto filter = [](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_json_depth)
      throw Error(fmt::format("the JSON nests deeper than the limit of {}", max_json_depth));
    return event != Json::parse_event_t::key || value != "extras";
  };
  try {
    return Json::parse(text, filter);
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, error.byte - 1);
    throw InputError(Diagnostic{name, static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1,
                                before.size() - before.rfind('\n'),
                                error.byte > text.size() ? "the JSON is cut off" : "this is not valid JSON"});
  }
}

void check_support(const Json& json) {
  const Json version = json.value("asset", Json::object()).value("version", Json("1.0"));
  if (!version.is_string() || !version.get<std::string>().starts_with("2"))
    throw Error("this is not glTF 2, the only version that can be read");
  for (const std::string extension : json.value("extensionsRequired", Json::array())) {
    if (!is_supported(extension))
      throw Error(
          fmt::format("the file requires the extension {}, which is not supported", quote(extension)));
  }
}

std::string without_escapes(std::string_view uri) {
  std::string name;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = uri[at];
    const char* digits = uri.data() + at + 1;
    if (unsigned char code = 0; byte == '%' && at + 2 < uri.size() &&
                                std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
      byte = code;
      at += 2;
    }
    name += static_cast<char>(byte);
  }
  return name;
}

bool is_embedded(const std::string& uri) { return uri.starts_with("data:"); }

/// The library refuses the indices of a compressed primitive, which have no bytes of their own.
void drop_draco_indices(Json& json) {
  for (Json& mesh : json["meshes"]) {
    for (Json& primitive : mesh.at("primitives")) {
      if (primitive.value("extensions", Json::object()).contains("KHR_draco_mesh_compression"))
        primitive.erase("indices");
    }
  }
}

}  // namespace

Extension::Extension(const tinygltf::ExtensionMap& extensions, const char* name) {
  if (const auto found = extensions.find(name); found != extensions.end()) value_ = &found->second;
}

Extension Extension::operator[](const std::string& key) const {
  return Extension(value_ != nullptr && value_->Has(key) ? &value_->Get(key) : nullptr);
}

double Extension::number(const std::string& key, double otherwise) const {
  const tinygltf::Value* member = (*this)[key].value_;
  return member != nullptr && member->IsNumber() ? member->GetNumberAsDouble() : otherwise;
}

std::string Extension::text(const std::string& key) const {
  const tinygltf::Value* member = (*this)[key].value_;
  return member != nullptr ? member->Get<std::string>() : "";
}

std::vector<double> Extension::numbers(const std::string& key) const {
  const tinygltf::Value* member = (*this)[key].value_;
  std::vector<double> list;
  for (std::size_t i = 0; member != nullptr && i < member->ArrayLen(); ++i)
    list.push_back(member->Get(static_cast<int>(i)).GetNumberAsDouble());
  return list;
}

Document::Document(std::string_view file, Resources& host) : resources(host) {
  const auto [text, binary] = chunks_of(file);
  std::string structure;
  try {
    Json json = parsed(text, resources.name);
    check_support(json);
    // The library would load all buffers and images at once, from anywhere and without a limit.
    for (const auto& [key, sources] : {std::pair("buffers", &buffers_), std::pair("images", &images_)}) {
      for (const Json& source : json[key])
        sources->push_back({source.value("uri", ""), source.value("bufferView", -1)});
      json.erase(key);
    }
    drop_draco_indices(json);
    structure = json.dump();
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(fmt::format("this is not valid glTF ({})", cause.substr(cause.find("] ") + 2)));
  }
  if (!buffers_.empty() && buffers_[0].uri.empty()) buffers_[0].bytes = binary;
  for (const Source& source : images_) {
    if (!source.uri.empty() && !is_embedded(source.uri)) resources.mention(without_escapes(source.uri));
  }
  std::string fault;
  std::string remarks;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&gltf, &fault, &remarks, structure.data(), structure.size(),
                                                ""))
    throw Error(fmt::format("this is not valid glTF ({})", fault.substr(0, fault.find_first_of(".\n"))));
}

std::string_view Document::embedded(const std::string& uri) {
  std::vector<unsigned char>& bytes = owned_.emplace_back();
  std::string type;  // of which the library knows only a few
  if (!tinygltf::DecodeDataURI(
          &bytes, type, "data:application/octet-stream;base64," + uri.substr(uri.find(',') + 1), 0, false))
    throw Error("a data URI is damaged");
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string_view Document::range(int buffer, std::size_t offset, std::size_t length) {
  auto& [uri, unused, bytes] = item(buffers_, buffer, "buffer");
  if (!bytes && uri.empty()) throw Error(fmt::format("buffer {} has no data", buffer));
  if (!bytes) bytes = is_embedded(uri) ? embedded(uri) : resources.file(without_escapes(uri));
  if (offset > bytes->size() || length > bytes->size() - offset)
    throw Error(fmt::format("buffer {} is cut off, or a view reaches past its end", buffer));
  return bytes->substr(offset, length);
}

std::string_view Document::unpacked(const Extension& meshopt) {
  const std::string_view packed =
      range(meshopt.index("buffer"), meshopt.size("byteOffset"), meshopt.size("byteLength"));
  const std::size_t count = meshopt.size("count");
  const std::size_t stride = meshopt.size("byteStride");
  const std::string mode = meshopt.text("mode");
  const std::string filter = meshopt.text("filter");
  const bool is_valid = mode == "ATTRIBUTES"
                            ? stride > 0 && stride % 4 == 0 && stride <= (filter == "OCTAHEDRAL" ? 8 : 256) &&
                                  (filter != "QUATERNION" || stride == 8)
                            : (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
  if (!is_valid) throw Error("a compressed buffer view has an impossible layout");
  resources.budget.spend(static_cast<double>(count * stride));
  unsigned char* target = owned_.emplace_back(count * stride + 1).data();
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (mode != "INDICES" && mode != "ATTRIBUTES") decode = meshopt_decodeIndexBuffer;
  if (decode(target, count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) !=
      0)
    throw Error("a compressed buffer view is damaged");
  if (mode == "ATTRIBUTES" && filter == "OCTAHEDRAL") meshopt_decodeFilterOct(target, count, stride);
  if (mode == "ATTRIBUTES" && filter == "QUATERNION") meshopt_decodeFilterQuat(target, count, stride);
  if (mode == "ATTRIBUTES" && filter == "EXPONENTIAL") meshopt_decodeFilterExp(target, count, stride);
  return {reinterpret_cast<const char*>(target), count * stride};
}

std::string_view Document::view(int index) {
  const tinygltf::BufferView& stated = item(gltf.bufferViews, index, "buffer view");
  const Extension meshopt(stated.extensions, "EXT_meshopt_compression");
  if (!meshopt) return range(stated.buffer, stated.byteOffset, stated.byteLength);
  if (!unpacked_views_.contains(index)) unpacked_views_.emplace(index, unpacked(meshopt));
  return unpacked_views_[index];
}

ImageSource Document::image(int index) {
  const Source& source = item(images_, index, "image");
  if (!source.uri.empty() && !is_embedded(source.uri)) return {without_escapes(source.uri), std::nullopt};
  return {fmt::format("image {}", index), source.uri.empty() ? view(source.view) : embedded(source.uri)};
}

}  // namespace raytrace::model
