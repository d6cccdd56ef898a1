cmake_minimum_required(VERSION 3.25)
project(irxc VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(IRXC_TESTS "Build the tests" ON)
option(IRXC_PRECOMPILE "Precompile the common headers, which speeds up a cold build" OFF)

# Assertions stay on by default: a failed one is better than a wrong derivative.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)

add_library(irxc_options INTERFACE)
target_include_directories(irxc_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_include_directories(irxc_options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(irxc_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers -Werror)
target_link_libraries(irxc_options INTERFACE LLVM)

include(cmake/embed_text.cmake)

function(irxc_precompile target)
  if(IRXC_PRECOMPILE AND target STREQUAL irxc_ir)
    target_precompile_headers(${target} PRIVATE <cmake/precompiled.h>)
  elseif(IRXC_PRECOMPILE)
    target_precompile_headers(${target} REUSE_FROM irxc_ir)
  endif()
endfunction()

# A layer is a library of every source file below its folder, and may use only the layers that it names.
function(irxc_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC irxc_options ${ARGN})
  irxc_precompile(${name})
  set_property(GLOBAL APPEND PROPERTY IRXC_LAYERS ${name})
endfunction()

irxc_layer(irxc_ir src/ir)
irxc_layer(irxc_bridge src/bridge irxc_ir)
include(cmake/bridge_data.cmake)

irxc_layer(irxc_analysis src/analysis irxc_ir)
irxc_layer(irxc_x86 targets/x86 irxc_ir)
irxc_layer(irxc_passes passes irxc_bridge irxc_analysis irxc_x86)
irxc_layer(irxc_frontend src/frontend irxc_bridge)
include(cmake/swift_library.cmake)

find_package(yaml-cpp REQUIRED)
find_package(CLI11 REQUIRED)
get_property(lower_layers GLOBAL PROPERTY IRXC_LAYERS)
irxc_layer(irxc_driver src/driver ${lower_layers} yaml-cpp)
irxc_embed_text(irxc_driver configs.inc configs pipelines/*.yaml targets/*.yaml frontends/*.yaml)
irxc_embed_text(irxc_driver report_page.inc src/driver/inspect page.html)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(irxc ${cli_sources})
target_link_libraries(irxc PRIVATE irxc_driver CLI11::CLI11)
irxc_precompile(irxc)
target_compile_definitions(irxc PRIVATE IRXC_VERSION="${PROJECT_VERSION}")

include(cmake/install.cmake)

if(IRXC_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
