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

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB tables CONFIGURE_DEPENDS ${resources}/rules/* ${resources}/export/*)
qt_add_resources(rankscope_core tables PREFIX / BASE ${resources} FILES ${tables})
