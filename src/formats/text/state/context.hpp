#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "builder.hpp"

#include "macro.hpp"
#include "raytrace/formats/text/load.hpp"
#include "scene/extent.hpp"

namespace raytrace::language {

/// All that a statement may read or change during one load.
class Context {
 public:
  Context(const LoadOptions& load_options, Assets& assets, LoadReport& load_report)
      : options(load_options), report(load_report), variables(load_options, load_report), assets_(assets) {}

  const LoadOptions& options;
  LoadReport& report;
  Variables variables;
  Builder builder;
  WordMap<std::shared_ptr<const Macro>> macros;
  std::filesystem::path folder;  ///< of the file that is being read
  std::string_view file;         ///< the name of that file
  Line line;                     ///< the one that is running
  /// Where the textures of each mesh start in `Scene::textures`.
  std::map<std::shared_ptr<const Mesh>, std::int32_t> mesh_textures;

  /// Of a model that is shown by itself, through all of its animation.
  std::optional<Bounds> exhibit;

  /// Whether the value that was just read may be another in another frame.
  bool may_vary(const Statement& s) const { return variables.has_read_clock() && s.value_is_computed(); }
  /// Adds it to the report.
  void note_file(const std::filesystem::path& path) {
    if (noted_.insert(path.native()).second) report.files.push_back(path);
  }

  /// `Assets::get`, with the files noted.
  template <class T, class Read>
  std::shared_ptr<T> asset(const std::filesystem::path& path, const std::string& way, const Read& read) {
    Noter noter{*this, {}};
    return assets_.get<T>(path, way, noter.files, read);
  }

 private:
  struct Noter {
    Context& context;
    Assets::Paths files;
    ~Noter() {
      for (const auto& path : files) context.note_file(path);
    }
  };

  Assets& assets_;
  std::set<std::string> noted_;
};

}  // namespace raytrace::language
