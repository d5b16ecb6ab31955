find_package(TinyGLTF REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

raytrace_module(gltf LOADED_BY model
  LINKS raytrace_base TinyGLTF::TinyGLTF draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
