# The programs look for the demo in ../share/rankscope, in the build folder as in an installation.
set(demo ${PROJECT_SOURCE_DIR}/resources/demo)
file(COPY ${demo} DESTINATION ${PROJECT_BINARY_DIR}/share/rankscope)
install(DIRECTORY ${demo} DESTINATION share/rankscope)
