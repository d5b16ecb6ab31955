#include "cli/run.hpp"

int main(int argc, char** argv) { raytrace::cli::run(argc, argv); }
