raytrace_tests(text raytrace_text)
