#include "known_formats.hpp"

#include "input.hpp"

namespace raytrace {
namespace {

using Kind = KnownFormat::Kind;

/// Each extension ends in a space.
constexpr std::pair<std::string_view, KnownFormat> formats[] = {
    {".blend ", {"a Blender file", Kind::model}},
    {".usd .usda .usdc .usdz ", {"a USD file", Kind::model}},
    {".step .stp ", {"a STEP file", Kind::model}},
    {".iges .igs ", {"an IGES file", Kind::model}},
    {".3ds .max ", {"a 3ds Max file", Kind::model}},
    {".dxf .dwg ", {"an AutoCAD file", Kind::model}},
    {".x3d .x3db .wrl .vrml ", {"an X3D or VRML file", Kind::model}},
    {".amf ", {"an AMF file", Kind::model}},
    {".ifc ", {"an IFC file", Kind::model}},
    {".abc ", {"an Alembic file", Kind::model}},
    {".skp ", {"a SketchUp file", Kind::model}},
    {".3dm ", {"a Rhino file", Kind::model}},
    {".c4d ", {"a Cinema 4D file", Kind::model}},
    {".ma .mb ", {"a Maya file", Kind::model}},
    {".lwo .lws ", {"a LightWave file", Kind::model}},
    {".md2 .md3 .md5mesh ", {"a Quake or Doom model", Kind::model}},
    {".sldprt .sldasm .f3d .fcstd .ipt .catpart .x_t .jt ", {"a CAD program's own file", Kind::model}},
    {".scad ", {"an OpenSCAD program", Kind::model}},
    {".vtk .vtp .vtu .vti ", {"a VTK file", Kind::model}},
    {".drc ", {"a bare Draco file", Kind::model}},
    {".vox ", {"a MagicaVoxel file", Kind::model}},
    {".mtl ", {"the material library of an OBJ file", Kind::model}},
    {".pov ", {"a POV-Ray scene", Kind::scene}},
    {".pbrt ", {"a pbrt scene", Kind::scene}},
    {".png .jpg .jpeg .webp .tif .tiff .tga .bmp .hdr .exr .pfm .gif ", {"an image", Kind::image}},
    {".las .laz .e57 .pcd ", {"a laser scan", Kind::particles}},
    {".xtc .trr .tng .tpr ", {"a GROMACS binary file", Kind::particles}},
    {".nc .ncrst .mdcrd .prmtop .parm7 .rst7 .inpcrd ", {"an AMBER file", Kind::particles}},
    {".psf .crd ", {"a CHARMM file", Kind::particles}},
    {".mmtf .bcif ", {"an MMTF or BinaryCIF file", Kind::particles}},
    {".cml ", {"a Chemical Markup Language file", Kind::particles}},
    {".smi ", {"a list of SMILES, without coordinates", Kind::particles}},
    {".cssr ", {"a CSSR file", Kind::particles}},
    {".arc ", {"a Tinker archive", Kind::particles}},
    {".molden ", {"a Molden file", Kind::particles}},
    {".xsf .axsf ", {"an XCrySDen file", Kind::particles}},
    {".traj ", {"an ASE trajectory", Kind::particles}},
    {".gsd ", {"a HOOMD-blue file", Kind::particles}},
    {".gjf .fchk .chk ", {"a Gaussian file", Kind::particles}},
    {".g96 ", {"a GROMOS file", Kind::particles}},
    {".pqr .pdbqt ", {"a PQR or PDBQT file", Kind::particles}},
    {".mae .maegz ", {"a Maestro file", Kind::particles}},
    {".cdx .cdxml ", {"a ChemDraw file", Kind::particles}},
    {".res .ins ", {"a SHELX file", Kind::particles}},
    {".cell .castep ", {"a CASTEP file", Kind::particles}},
    {".pwi .pwo ", {"a Quantum ESPRESSO file", Kind::particles}},
    {".xsd .car .msi ", {"a Materials Studio file", Kind::particles}},
    {".vesta ", {"a VESTA file", Kind::particles}},
    {".h5md ", {"an H5MD file", Kind::particles}},
    {".mrc .ccp4 ", {"a density map", Kind::particles}},
};

}  // namespace

std::optional<KnownFormat> unreadable_format(const std::filesystem::path& path) {
  const std::string extension = format_extension(path);
  for (const auto& [extensions, format] : formats) {
    if (!extension.empty() && extensions.find(extension + ' ') != std::string_view::npos) return format;
  }
  return std::nullopt;
}

}  // namespace raytrace
