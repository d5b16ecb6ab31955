raytrace_part(text)
target_link_libraries(raytrace_text PUBLIC raytrace_scene
                      PRIVATE raytrace_bitmap raytrace_expression raytrace_input raytrace_model raytrace_particles raytrace_shapes)
