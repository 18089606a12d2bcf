cmake_minimum_required(VERSION 3.18...3.30)
project(sprague LANGUAGES CXX)

option(SPRAGUE_SANITIZE "Build the kernels with ASan and UBSan" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
# NOMINSIZE: nanobind would otherwise optimise the kernels for size.
nanobind_add_module(_native NOMINSIZE ${sources})
target_link_libraries(_native PRIVATE Threads::Threads)

if(MSVC)
  target_compile_options(_native PRIVATE /permissive- /utf-8 /bigobj)
else()
  target_compile_options(_native PRIVATE -Wall -Wextra)
endif()
if(SPRAGUE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(_native PRIVATE ${sanitizers} -g1 -O1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(_native PRIVATE ${sanitizers})
endif()

install(TARGETS _native LIBRARY DESTINATION sprague)
