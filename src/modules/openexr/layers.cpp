// Renderers put a picture and its passes into one file, as layers of a part or as parts.
#include "layers.hpp"

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfPartType.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "formats/input/words.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

/// A layer's channels, by what follows the last dot, in lower case.
using Channels = std::map<std::string, std::string>;

std::string last_word(const std::string& name) { return lower_case(name.substr(name.rfind('.') + 1)); }

std::map<std::string, Channels> layers_of(const Imf::Header& header) {
  std::map<std::string, Channels> layers;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    const std::string name = channel.name();
    const std::size_t dot = name.rfind('.');
    layers[dot == std::string::npos ? "" : name.substr(0, dot)][last_word(name)] = name;
  }
  return layers;
}

std::optional<ExrLayer> as_picture(int part, const std::string& name, Channels channels) {
  const auto named = [&](const char* letter, const char* word) {
    return channels.contains(letter) ? channels[letter] : channels.contains(word) ? channels[word] : "";
  };
  ExrLayer layer{part, name, {named("r", "red"), named("g", "green"), named("b", "blue")}};
  if (channels.size() > 1) channels.erase("a");
  if (channels.size() == 1) {
    layer.channels.fill(channels.begin()->second);
  } else if (layer.is_grey()) {
    // Beside X, Y is a coordinate rather than luminance.
    if (!channels.contains("y") || channels.contains("x")) return std::nullopt;
    layer.channels.fill(channels["y"]);
    layer.has_chroma = channels.contains("ry") && channels.contains("by");
  }
  return layer;
}

/// Colour comes before luminance, and that before a lone channel such as depth. Among equals, the unnamed
/// layer comes first, and then one with a name that renderers give the whole picture.
std::pair<int, int> rank_of(const ExrLayer& layer) {
  const int kind = !layer.is_grey() ? 0 : last_word(layer.channels[0]) == "y" ? 1 : 2;
  if (layer.name.empty()) return {kind, 0};
  return {kind, is_among(last_word(layer.name), {"combined", "beauty", "rgba", "rgb", "color", "c", "left"})
                    ? 1
                    : 2};
}

std::vector<ExrLayer> pictures_in(const Imf::MultiPartInputFile& file) {
  std::vector<ExrLayer> pictures;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    if (header.hasType() && Imf::isDeepData(header.type())) continue;
    for (const auto& [name, channels] : layers_of(header)) {
      if (const auto picture = as_picture(part, name, channels)) pictures.push_back(*picture);
    }
  }
  return pictures;
}

}  // namespace

ExrLayer main_layer(const Imf::MultiPartInputFile& file) {
  std::vector<ExrLayer> pictures = pictures_in(file);
  if (pictures.empty()) throw Error("this OpenEXR file is deep, or has no R, G and B channels");
  std::ranges::stable_sort(pictures, {}, rank_of);
  const auto rank = rank_of(pictures[0]);
  if (rank.second == 2 && pictures.size() > 1 && rank_of(pictures[1]) == rank) {
    throw Error("this OpenEXR file has the layers " + quote(pictures[0].name) + " and " +
                quote(pictures[1].name) + " but no main one; save the one that you want as plain RGB");
  }
  return pictures[0];
}

}  // namespace raytrace
