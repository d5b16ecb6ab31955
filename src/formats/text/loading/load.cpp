#include "raytrace/formats/text/load.hpp"

#include "formats/mesh/read_mesh.hpp"
#include "formats/particles/particles.hpp"
#include "formats/text/interpreter/interpreter.hpp"
#include "formats/text/statements/statements.hpp"
#include "sheet.hpp"

namespace raytrace {
namespace {

using language::Context;

/// Runs `fill(context)`, and gives every failure a file.
template <class Fill>
Scene load(const std::string& name, const LoadOptions& options, Assets& assets, LoadReport& report,
           const Fill& fill) {
  report = {};
  assets.start_scene();
  Context context(options, assets, report);
  try {
    fill(context);
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    throw InputError(Diagnostic{name, 0, 0, error.what()});
  } catch (const language::Fault& fault) {
    throw InputError(Diagnostic{name, 0, 0, fault.message});
  }
  report.is_animated = context.variables.has_read_clock();
  return std::move(context.builder.scene);
}

void run_script(Input input, Context& context) {
  input.require_text();
  language::Interpreter(context).run(input);
}

/// A mesh or particle file as a whole scene, in the style that `-D style=...` gives. False for any other
/// file.
bool show_model(const std::filesystem::path& path, Context& context) {
  const bool has_particles =
      is_particle_file(path) || (format_extension(path) == ".ply" && !ply_has_faces(path));
  if (!has_particles && !is_mesh_path(path)) return false;
  const std::string_view keyword = has_particles ? "particles" : "mesh";
  std::string line = std::string(keyword) + ' ';
  if (context.variables.use("style") != nullptr) line += context.variables.evaluate_as_text("style");
  language::Statement style(line, &context.variables);
  style.next_keyword();
  style.is(keyword);
  (has_particles ? language::show_particles : language::show_mesh)(path, style, context);
  context.builder.scene.backdrop = Color(1);
  return true;
}

}  // namespace

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options, Assets& assets,
                 LoadReport& report) {
  return load(path, options, assets, report, [&](Context& context) {
    if (path == "-") return run_script(Input::standard_input(), context);
    context.note_file(path);
    if (language::is_scene_sheet(path) || !show_model(path, context)) run_script(Input(path), context);
  });
}

Scene load_scene_text(std::string_view text, const std::string& name, const LoadOptions& options,
                      Assets& assets, LoadReport& report) {
  return load(name, options, assets, report,
              [&](Context& context) { run_script(Input::from_text(text, name), context); });
}

}  // namespace raytrace
