#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "builder.hpp"
#include "raytrace/formats/text/load.hpp"
#include "variables.hpp"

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
  std::filesystem::path folder;  ///< of the file that is being read
  /// Where the textures of each mesh start in `Scene::textures`.
  std::map<std::shared_ptr<const Mesh>, std::int32_t> mesh_textures;

  /// Reads a path, which is relative to the file that names it.
  std::filesystem::path read_path(Statement& s) const;
  /// Whether the value that was just read may be another in another frame.
  bool may_vary(const Statement& s) const { return variables.has_read_clock() && s.value_is_computed(); }
  /// Adds it to the report.
  void note_file(const std::filesystem::path& path);

  /// `Assets::get`, with the files noted.
  template <class T, class Read>
  std::shared_ptr<T> asset(const std::filesystem::path& path, const Read& read) {
    Noter noter{*this, {}};
    return assets_.get<T>(path, noter.files, read);
  }

 private:
  struct Noter {
    Context& context;
    Assets::Paths files;
    ~Noter() {
      for (const auto& file : files) context.note_file(file);
    }
  };

  Assets& assets_;
  std::set<std::string> noted_;
};

/// The Fault for a statement that names, at `offset`, a file that gave `error`.
Fault file_fault(std::size_t offset, const std::filesystem::path& path, const Error& error);

/// Runs `read`, and blames any Error on the statement.
template <class Read>
auto reading_file(std::size_t offset, const std::filesystem::path& path, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    throw file_fault(offset, path, error);
  }
}

}  // namespace raytrace::language
