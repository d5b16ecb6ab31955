// One fuzz target for each parser. scripts/fuzz.sh runs them under libFuzzer, and a test replays their seeds.
#pragma once

#include <array>
#include <string_view>

namespace raytrace::fuzz {

// Each throws Error where the parser refuses the bytes. Any other exception is a finding.
void scene(std::string_view bytes);
void expression(std::string_view bytes);
/// What follows a form feed is the MTL file.
void obj(std::string_view bytes);
void ply_mesh(std::string_view bytes);
void stl(std::string_view bytes);
void model(std::string_view format, std::string_view bytes);
void bitmap(std::string_view bytes);
/// The first line is the rest of the `particles` statement.
void particles(std::string_view format, std::string_view bytes);
void input(std::string_view bytes);
/// Takes the bytes without their checksum.
void snapshot(std::string_view bytes);
void option_values(std::string_view bytes);

struct Target {
  std::string_view name;  ///< also that of its folder of seeds
  void (*run)(std::string_view bytes);
};

inline constexpr auto targets = std::to_array<Target>({
    {"scene", scene},
    {"expression", expression},
    {"obj", obj},
    {"ply-mesh", ply_mesh},
    {"stl", stl},
    {"gltf", [](std::string_view bytes) { model("glb", bytes); }},
    {"3mf", [](std::string_view bytes) { model("3mf", bytes); }},
    {"off", [](std::string_view bytes) { model("off", bytes); }},
    {"bitmap", bitmap},
    {"xyz", [](std::string_view bytes) { particles("xyz", bytes); }},
    {"lammps", [](std::string_view bytes) { particles("lammps", bytes); }},
    {"pdb", [](std::string_view bytes) { particles("pdb", bytes); }},
    {"mmcif", [](std::string_view bytes) { particles("cif", bytes); }},
    {"poscar", [](std::string_view bytes) { particles("poscar", bytes); }},
    {"cube", [](std::string_view bytes) { particles("cube", bytes); }},
    {"dcd", [](std::string_view bytes) { particles("dcd", bytes); }},
    {"gro", [](std::string_view bytes) { particles("gro", bytes); }},
    {"lammps-data", [](std::string_view bytes) { particles("lmp", bytes); }},
    {"sdf", [](std::string_view bytes) { particles("sdf", bytes); }},
    {"mol2", [](std::string_view bytes) { particles("mol2", bytes); }},
    {"ply-particles", [](std::string_view bytes) { particles("ply", bytes); }},
    {"table", [](std::string_view bytes) { particles("csv", bytes); }},
    {"input", input},
    {"snapshot", snapshot},
    {"option-values", option_values},
});

}  // namespace raytrace::fuzz
