#include "raytrace/formats/text/load.hpp"

#include <fmt/core.h>

#include "formats/input/known_formats.hpp"
#include "formats/model/read_model.hpp"
#include "formats/particles/particles.hpp"
#include "formats/text/interpreter/interpreter.hpp"
#include "formats/text/statements/statements.hpp"
#include "sheet.hpp"
#include "staging.hpp"

namespace raytrace {
namespace {

using language::Context;

void run_script(Input input, Context& context) {
  input.require_text();
  language::Interpreter(context).run(input);
}

/// With `only_names`, just those that name a texture or a material, which a model's style may want.
void run_statements(Context& context, bool only_names) {
  std::string text;
  for (const std::string& statement : context.options.statements) {
    language::Statement s(statement, nullptr);
    text +=
        (!only_names || (s.next_keyword() && (s.is("texture") || s.is("material"))) ? statement : "") + '\n';
  }
  if (text.empty()) return;
  Input lines = Input::from_text(text, "<-e>");
  language::Interpreter(context).run(lines, false);
}

void apply_options(Context& context) {
  const LoadOptions& options = context.options;
  run_statements(context, false);
  Scene& scene = context.builder.scene;
  language::apply_viewpoint(options.viewpoint, scene.camera);
  if (options.size)
    std::tie(scene.image.width, scene.image.height) = std::pair(options.size->x, options.size->y);
}

/// Runs `fill(context)`, which returns whether the file is shown by itself, and gives every failure a file.
template <class Fill>
Scene load(const std::string& name, const LoadOptions& options, Assets& assets, LoadReport& report,
           const Fill& fill) {
  report = {};
  assets.start_scene();
  Context context(options, assets, report);
  try {
    const bool is_exhibit = fill(context);
    if (is_exhibit) language::begin_exhibit(context);
    apply_options(context);
    if (is_exhibit) language::finish_exhibit(context);
    context.builder.tailor.refine(context.builder.scene);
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

[[noreturn]] void refuse(const KnownFormat& format) {
  const std::string advice[] = {fmt::format("the model formats are {}", model::format_names),
                                fmt::format("the particle formats are {}", particle_format_names),
                                "a scene can use it as a 'texture' or a 'sky'",
                                "the manual has a page on switching"};
  throw Error(fmt::format("this is {}, which cannot be drawn; {}", format.name,
                          advice[static_cast<int>(format.kind)]));
}

/// A scene may have any name, so only its contents rule that out.
void run_scene_file(const std::filesystem::path& path, Context& context) {
  try {
    run_script(Input(path), context);
  } catch (const InputError&) {
    if (const auto format = unreadable_format(path)) refuse(*format);
    throw;
  }
}

/// A mesh or particle file as a whole scene, in the style that `-D style=...` gives. False for any other
/// file.
bool show_model(const std::filesystem::path& path, Context& context) {
  const bool has_particles =
      is_particle_file(path) || (format_extension(path) == ".ply" && !ply_has_faces(path));
  if (!has_particles && !model::is_model_path(path)) return false;
  const std::string_view keyword = has_particles ? "particles" : "mesh";
  std::string line = std::string(keyword) + ' ';
  if (context.variables.use("style") != nullptr) {
    line += context.variables.evaluate_as_text("style");
    run_statements(context, true);
  }
  language::Statement style(line, &context.variables);
  style.next_keyword();
  style.is(keyword);
  (has_particles ? language::show_particles : language::show_mesh)(path, style, context);

  return true;
}

}  // namespace

Scene load_scene(const std::filesystem::path& path, const LoadOptions& options, Assets& assets,
                 LoadReport& report) {
  return load(path, options, assets, report, [&](Context& context) {
    if (path == "-") {
      run_script(Input::standard_input(), context);
      return false;
    }
    context.note_file(path);
    if (!language::is_scene_sheet(path) && show_model(path, context)) return true;
    run_scene_file(path, context);
    return false;
  });
}

Scene load_scene_text(std::string_view text, const std::string& name, const LoadOptions& options,
                      Assets& assets, LoadReport& report) {
  return load(name, options, assets, report, [&](Context& context) {
    run_script(Input::from_text(text, name), context);
    return false;
  });
}

}  // namespace raytrace
