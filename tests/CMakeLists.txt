find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(rankscope_test_support STATIC support/suite.cpp)
target_link_libraries(rankscope_test_support PUBLIC rankscope_core Qt6::Test)
target_compile_definitions(rankscope_test_support PUBLIC
    RANKSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RANKSCOPE_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
# Tests are full of literals, and run for a shorter time than the optimiser would take.
target_compile_options(rankscope_test_support PUBLIC -UQT_NO_CAST_FROM_ASCII -O0)

# Makes one program out of the sources under the current folder, and a test out of each NAME_test.cpp.
function(rankscope_add_suites target label)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${target} ${sources} ${ARGN})
    set_target_properties(${target} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    # Else moc would not run again when the glob finds a new file.
    file(REMOVE ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/timestamp)
    target_link_libraries(${target} PRIVATE rankscope_test_support)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM suite)
        add_test(NAME ${label}/${suite} COMMAND ${target} ${suite})
        set_tests_properties(${label}/${suite} PROPERTIES LABELS ${label} TIMEOUT 900)
    endforeach()
endfunction()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group IN LISTS groups)
    cmake_path(GET group PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
