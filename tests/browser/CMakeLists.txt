rankscope_add_suites(browser_tests browser ../support/console_main.cpp ../commands/harness.cpp)
add_dependencies(browser_tests rankscope)
