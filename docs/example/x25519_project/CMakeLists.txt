cmake_minimum_required(VERSION 3.16)
project(exchange C)

# `fieldsmith package` wrote this folder.
add_subdirectory(curve)

add_executable(rfc7748 rfc7748.c)
target_link_libraries(rfc7748 PRIVATE curve::curve)

enable_testing()
add_test(NAME rfc7748 COMMAND rfc7748)
