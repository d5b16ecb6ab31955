raytrace_tests(render raytrace_render raytrace_text)
set_tests_properties(render PROPERTIES COST 100) # the longest starts first
