find_package(pugixml REQUIRED GLOBAL)
find_package(LibArchive REQUIRED GLOBAL)
find_package(SQLite3 REQUIRED GLOBAL)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rankscope_core STATIC ${sources})
target_include_directories(rankscope_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(rankscope_core
    PUBLIC rankscope_options Qt6::Core
    PRIVATE Qt6::Concurrent pugixml::pugixml LibArchive::LibArchive SQLite::SQLite3)

# A unity file stays within one folder, so that a new source does not bring two others' private names together.
set_target_properties(rankscope_core PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    math(EXPR count_${folder} "0${count_${folder}} + 1")
    math(EXPR batch "(${count_${folder}} - 1) / 16")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${batch})
endforeach()

# These see every line of a run. In a unity file GCC runs out of room for inlining, and they take twice as long.
if(CMAKE_BUILD_TYPE STREQUAL Release)
    file(GLOB hot formats/stream_reader.cpp formats/valgrind*.cpp input/label*.cpp input/line_cutter.cpp
        load/file_streams.cpp load/lanes.cpp model/hash.cpp model/numbers.cpp store/facts_builder.cpp)
    set_source_files_properties(${hot} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB tables CONFIGURE_DEPENDS ${resources}/rules/* ${resources}/export/*)
qt_add_resources(rankscope_core tables PREFIX / BASE ${resources} FILES ${tables})

# A cache is valid only for the readers that wrote it.
file(GLOB readers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    formats/* input/* model/* store/* load/file_* load/lanes.* ${resources}/rules/messages.json)
list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE reader_paths)
set(sum ${CMAKE_CURRENT_BINARY_DIR}/readers.sum)
add_custom_command(OUTPUT ${sum} DEPENDS ${reader_paths} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${CMAKE_COMMAND} -E md5sum ${readers} > ${sum})
qt_add_resources(rankscope_core readers PREFIX / BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${sum})
