#include "options.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "cli/system/failure.hpp"
#include "option_values.hpp"
#include "raytrace/render/render.hpp"

namespace raytrace::cli {
namespace {

constexpr int max_threads = 4096;
constexpr double max_seconds = 1e7;

constexpr const char* examples = R"(Examples:
  raytrace scene.txt                                  writes scene.png
  raytrace scene.txt -o out.png --shading path --size 1920x1080
  raytrace protein.pdb -o figure.png --alpha
  raytrace models/*.glb -o previews/ --size 512x512
  raytrace part.stl --view top --ortho -e 'backdrop color black'
  raytrace *.txt -o out/ --skip-existing
  raytrace scene.txt -D radius=2 -o big.png
  raytrace turn.txt --frames 0:99 -o f_%04d.png
  raytrace turn.txt --frames 0:99 -o - | ffmpeg -f image2pipe -i - turn.mp4
  raytrace scene.txt --shard 1/2 -o 1.part            and 2/2 on another machine, then:
  raytrace --merge 1.part 2.part -o out.png

Exit status: 0 when every image was written, 1 when a scene, file or device failed, 2 for wrong usage.)";

/// Adds options under one heading of the help.
class Section {
 public:
  Section(CLI::App& app, std::string title) : app_(app), title_(std::move(title)) {}

  void flag(const std::string& name, bool& value, const std::string& help) {
    app_.add_flag_callback(
            name, [&value] { value = true; }, help)
        ->group(title_);
  }

  /// `read` gets each value that the option is given, in order, so that the last one wins.
  void value(const std::string& names, const std::string& form, const std::string& help,
             const std::function<void(std::string_view)>& read) {
    const auto read_all = [names, read](const CLI::results_t& texts) {
      try {
        for (const auto& text : texts) read(text);
      } catch (const Error& error) {
        throw UsageError(fmt::format("{}: {}", names.substr(0, names.find(',')), error.what()));
      }
      return true;
    };
    app_.add_option(names, read_all, help)->take_all()->type_name(form)->group(title_);
  }

 private:
  CLI::App& app_;
  std::string title_;
};

void add_output(Section section, Options& options) {
  section.value("-o,--output", "OUT", "A .png, .jpg, .exr, .hdr or .pfm file, a folder/, or - for a pipe",
                [&](auto text) { options.output = read_file_name(text); });
  section.value("--format", "NAME", "The format for a pipe or folder (png)",
                [&](auto text) { options.format = read_format(text); });
  section.value("--pass", "NAME=FILE", "Also write intensity, depth, normal, albedo or id; repeatable",
                [&](auto text) { options.passes.push_back(read_pass(text)); });
  section.value("--exposure", "STOPS|auto", "Brighten or darken 8-bit output (0)", [&](auto text) {
    options.automatic_exposure = lower_case(text) == "auto";
    options.exposure.reset();
    if (!options.automatic_exposure) options.exposure = read_number(text, -max_exposure, max_exposure);
  });
  section.value("--tonemap", "NAME", "none, neutral or filmic (none)", [&](auto text) {
    options.tone_map = static_cast<ToneMap>(read_choice(text, tone_map_names));
  });
  section.flag("--alpha", options.alpha, "Make the background transparent");
  section.flag("--denoise", options.denoise, "Filter with Open Image Denoise instead of the built-in filter");
}

void add_picture(Section section, Options& options) {
  section.value("--size", "WxH", "In pixels (1280x720)", [&](auto text) { options.size = read_size(text); });
  section.value("--shading", "NAME", "recursive, path or classic (recursive)",
                [&](auto text) { options.shading = static_cast<Shading>(read_choice(text, shading_names)); });
  section.value("--samples", "N", "Take exactly N samples in each pixel, unfiltered (adaptive)",
                [&](auto text) { options.samples = read_integer(text, 1, ImageSettings::max_samples); });
  section.value("--noise", "X",
                fmt::format("Sample until this noise is left ({})", RenderOptions::default_noise),
                [&](auto text) { options.noise = read_number(text, 1e-6, 1); });
  section.value("--time", "SECONDS", "Sample each image for this long",
                [&](auto text) { options.seconds = read_number(text, 0.001, max_seconds); });
  section.value("--depth", "N", "How many surfaces may scatter a ray (12; 64 in path)",
                [&](auto text) { options.depth = read_integer(text, 0, ImageSettings::max_depth); });
  section.value("--seed", "N", "Another pattern of noise (0)", [&](auto text) {
    options.seed = read_integer(text, 0, std::numeric_limits<std::uint32_t>::max());
  });
}

void add_view(Section section, Options& options) {
  section.value("--view", "SIDE|AZ,EL", "front, back, left, right, top or bottom, or degrees round and up",
                [&](auto text) { options.viewpoint.angles = read_view(text); });
  section.value("--up", "AXIS", "x, y or z, or their opposites as in --up=-z (the file's)",
                [&](auto text) { options.viewpoint.up = read_axis(text); });
  section.flag("--ortho", options.viewpoint.orthographic, "Draw without perspective");
  section.value("--turntable", "N", "Draw N frames that go once round the subject",
                [&](auto text) { options.turntable = read_integer(text, 1, max_images); });
  section.value("-e,--line", "LINE", "Add a line to the end of any scene, model or particle file; repeatable",
                [&](auto text) { options.statements.emplace_back(text); });
}

void add_batches(Section section, Options& options) {
  section.value("-D,--define", "NAME=VALUE", "Set a variable of the scene; repeatable",
                [&](auto text) { options.definitions.push_back(read_definition(text)); });
  section.value("--frames", "FIRST:LAST", "Draw an animation; %04d in OUT stands for the frame",
                [&](auto text) { options.frames = read_frames(text); });
  section.flag("--skip-existing", options.skip_existing, "Leave out the images that are already there");
  section.value("--shard", "K/N", "Take share K of the images, or of one image's tiles",
                [&](auto text) { options.shard = read_shard(text); });
  section.flag("--merge", options.merge, "Join .part files, given in place of scenes");
  section.flag("--check", options.check, "Say what the scene holds, and draw nothing");
  section.flag("--watch", options.watch, "Draw again whenever the scene or its files change");
}

void add_running(Section section, Options& options) {
  section.value("--threads", "N", "(one for each core that the process may use)",
                [&](auto text) { options.threads = read_integer(text, 1, max_threads); });
  section.value("--isa", "NAME", "Force one of the instruction sets that --version lists", [&](auto text) {
    const auto names = instruction_sets();
    options.instruction_set = names[read_choice(text, names)];
  });
  section.flag("-q,--quiet", options.quiet, "Print errors only");
  section.flag("--stats", options.stats, "Print the time by phase and the rays per second");
  section.flag("--json", options.json, "Print a line of JSON for each image");
}

std::string version() {
  std::string text = "raytrace " RAYTRACE_VERSION "\ninstruction sets:";
  for (const auto name : instruction_sets()) text += fmt::format(" {}", name);
  return text + '\n';
}

[[noreturn]] void refuse_unknown(const CLI::App& app) {
  std::vector<std::string> known;
  for (const auto* option : app.get_options()) {
    for (const auto& name : option->get_lnames()) known.push_back("--" + name);
  }
  const std::string given = app.remaining().front();
  const std::string name = given.substr(0, given.find('='));
  const std::vector<std::string_view> names(known.begin(), known.end());
  throw UsageError(fmt::format("unknown option '{}'{}", name, did_you_mean(name, names)));
}

void refuse_conflicts(const CLI::App& app) {
  const auto refuse = [&](const char* option, std::initializer_list<const char*> others) {
    if (app.count(option) == 0) return;
    for (const char* other : others) {
      if (app.count(other) > 0) throw UsageError(fmt::format("{} cannot go with {}", option, other));
    }
  };
  refuse("--samples", {"--noise"});
  refuse("--watch", {"--check", "--shard", "--skip-existing"});
  refuse("--merge",
         {"--size", "--shading", "--samples", "--noise", "--time", "--depth", "--seed", "-D", "--frames",
          "--shard", "--check", "--watch", "--view", "--up", "--ortho", "--turntable", "-e"});
}

void check_inputs(const Options& options) {
  if (options.inputs.empty()) {
    throw UsageError(options.merge ? "--merge needs the .part files" : "no scene was given; try --help");
  }
  if (std::ranges::count(options.inputs, "") > 0) throw UsageError("the name of an input is empty");
  const auto piped = std::ranges::count(options.inputs, standard_stream);
  if (piped > 1) throw UsageError("standard input can be read only once");
  if (piped > 0 && options.watch) throw UsageError("--watch needs a file, not standard input");
}

/// The arguments, last first as CLI11 wants them. It would take a name such as [a] for a list, so each of
/// those ends in a NUL, which no argument can hold, until it reaches its option.
std::vector<std::string> shielded_words(CLI::App& app, int argc, const char* const* argv) {
  std::vector<std::string> words;
  for (int i = argc - 1; i > 0; --i) {
    std::string& word = words.emplace_back(argv[i]);
    if (word.starts_with('[')) word += '\0';
  }
  for (CLI::Option* option : app.get_options()) {
    option->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
  }
  return words;
}

}  // namespace

bool Options::wants_guides() const {
  return denoise || std::ranges::any_of(passes, needs_guides, &PassFile::pass);
}

void define_options(CLI::App& app, Options& options) {
  app.name("raytrace")->description("Draws scene files, models and molecules as images.");
  app.footer(examples);
  app.set_version_flag("--version", version, "Print the version and the instruction sets");
  app.add_option("SCENE", options.inputs, "Scene, model or particle files; - is standard input")
      ->type_name("");
  add_output({app, "Output"}, options);
  add_picture({app, "Picture (these override the scene)"}, options);
  add_view({app, "View"}, options);
  add_batches({app, "Batches"}, options);
  add_running({app, "Running"}, options);
}

Options parse_options(int argc, const char* const* argv) {
  Options options;
  CLI::App app;
  define_options(app, options);
  try {
    app.parse(shielded_words(app, argc, argv));
    refuse_conflicts(app);
    check_inputs(options);
    if (options.turntable && !options.frames) options.frames = {0, *options.turntable - 1};
  } catch (const CLI::CallForHelp&) {
    options.answer = app.help();
  } catch (const CLI::CallForVersion& call) {
    options.answer = call.what();
  } catch (const CLI::ExtrasError&) {
    refuse_unknown(app);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  return options;
}

}  // namespace raytrace::cli
