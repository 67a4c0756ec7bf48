find_package(Qt6 REQUIRED COMPONENTS Widgets GLOBAL)
find_package(KF6SyntaxHighlighting QUIET GLOBAL)
add_feature_info(KSyntaxHighlighting KF6SyntaxHighlighting_FOUND
    "linked into the window; without it, the kate-syntax-highlighter program is run")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(rankscope_ui STATIC ${sources})
set_target_properties(rankscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(rankscope_ui PUBLIC rankscope_core Qt6::Widgets PRIVATE Qt6::Concurrent)
if(KF6SyntaxHighlighting_FOUND)
    target_compile_definitions(rankscope_ui PRIVATE RANKSCOPE_LINKED_HIGHLIGHTER)
    target_link_libraries(rankscope_ui PRIVATE KF6::SyntaxHighlighting)
endif()

# clang-tidy reads the unity build, and cannot load another compiler's precompiled header.
if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(rankscope_ui PRIVATE <QtWidgets> <QFutureWatcher> <QtConcurrentRun>)
endif()

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.png)
qt_add_resources(rankscope_ui icons PREFIX / BASE ${resources} FILES ${icons})
qt_add_resources(rankscope_ui look PREFIX / FILES look/window.qss)
