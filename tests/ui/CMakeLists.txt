if(NOT TARGET rankscope_ui)
    return()
endif()

rankscope_add_suites(ui_tests ui)
target_link_libraries(ui_tests PRIVATE rankscope_ui)
if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(ui_tests PRIVATE <QtWidgets> <QTest>)
endif()
