#include "file_value.hpp"

#include <fmt/core.h>

#include "formats/bitmap/read_bitmap.hpp"

namespace raytrace::language {

void FileValue::read(Statement& s, const Context& context) {
  const std::string_view text = s.text("a path");
  if (text.empty() || text.find('\0') != std::string_view::npos) s.fail_value("this is not a path");
  path_ = context.folder / text;
  offset_ = s.value_offset();
}

Fault FileValue::fault_for(const Error& error) const {
  const std::string& path = path_->native();
  const auto* inside = dynamic_cast<const InputError*>(&error);
  const std::string cause = inside != nullptr ? inside->diagnostics().front().message : error.what();
  const bool names_path = cause.find(path) != std::string::npos;
  Fault fault{offset_, names_path ? cause : fmt::format("cannot use '{}': {}", path, cause)};
  std::error_code unreadable;
  if (path.find('\\') != std::string::npos && !std::filesystem::exists(*path_, unreadable)) {
    fault.message += R"(; separate folders with '/', not '\')";
  }
  if (inside != nullptr && inside->diagnostics().front().line > 0) fault.causes = inside->diagnostics();
  return fault;
}

std::shared_ptr<const Bitmap> read_bitmap_file(Statement& s, Context& context) {
  FileValue file;
  file.read(s, context);
  return file.use(s, [&](const std::filesystem::path& path) {
    return context.asset<const Bitmap>(path, "", [&](Assets::Paths& /*side_files*/) {
      return std::make_shared<const Bitmap>(read_bitmap(path));
    });
  });
}

}  // namespace raytrace::language
