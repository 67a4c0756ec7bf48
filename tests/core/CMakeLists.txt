rankscope_add_suites(core_tests core ../support/console_main.cpp)
target_link_libraries(core_tests PRIVATE LibArchive::LibArchive SQLite::SQLite3)
