rankscope_add_suites(command_tests commands ../support/console_main.cpp)
add_dependencies(command_tests rankscope)
