// What a 3MF triangle's corners may look like: a group of properties, and an index into it for each.
#pragma once

#include "package.hpp"

namespace raytrace::model {

struct PropertyGroup {
  std::vector<Color> colors;
  /// In place of colours:
  std::vector<glm::vec2> uvs;
  Texture texture;

  std::size_t size() const { return std::max(colors.size(), uvs.size()); }
};

using PropertyGroups = std::map<double, PropertyGroup>;  ///< by id

/// Of one model part.
PropertyGroups read_properties(pugi::xml_node listed, Package& package, Resources& resources);

const PropertyGroup& group_of(const PropertyGroups& groups, double id);

}  // namespace raytrace::model
