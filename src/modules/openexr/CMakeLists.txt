set(CMAKE_MESSAGE_LOG_LEVEL NOTICE) # Debian's Imath warns at length of Python bindings that nothing here needs
find_package(OpenEXR 3.1 REQUIRED CONFIG)
set_target_properties(OpenEXR::OpenEXR PROPERTIES IMPORTED_GLOBAL ON) # for the tests

raytrace_module(openexr LOADED_BY bitmap image LINKS raytrace_base OpenEXR::OpenEXR)
