cmake_minimum_required(VERSION 3.18)
project(demo C ASM)

find_program(FIELDSMITH fieldsmith REQUIRED)
set(FIELD_TARGET x86-64 CACHE STRING "The fieldsmith target")

# The build folder is the build's own, so --force may replace its files when the prime changes.
add_custom_command(
    OUTPUT field.S field.h field.json
    COMMAND ${FIELDSMITH} generate ${CMAKE_CURRENT_SOURCE_DIR}/field.toml --target ${FIELD_TARGET}
        --force
    DEPENDS field.toml
    VERBATIM)
add_executable(demo main.c field.S field.h)
target_include_directories(demo PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

enable_testing()
add_test(NAME demo COMMAND demo)
add_test(NAME proof COMMAND ${FIELDSMITH} prove field.json)
