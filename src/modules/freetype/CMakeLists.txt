find_package(Freetype REQUIRED)
find_file(RAYTRACE_DEFAULT_FONT DejaVuSans.ttf REQUIRED DOC "The font to build in"
  PATHS /usr/share/fonts ${CMAKE_PREFIX_PATH} PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF fonts)

raytrace_module(freetype LOADED_BY shapes image LINKS raytrace_base Freetype::Freetype)
target_compile_definitions(freetype_module PRIVATE RAYTRACE_DEFAULT_FONT="${RAYTRACE_DEFAULT_FONT}")
