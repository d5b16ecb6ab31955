raytrace_tests(base raytrace_base)
