# The two ways in which CMake projects find cf4ocl.
cmake_minimum_required(VERSION 3.19)
project(client C)
find_package(PkgConfig REQUIRED)

pkg_check_modules(CF4OCL2 REQUIRED cf4ocl2>=2.0.0)
add_executable(by-pkg-config ../cf4ocl-add.c)
target_include_directories(by-pkg-config PRIVATE ${CF4OCL2_INCLUDE_DIRS})
target_link_libraries(by-pkg-config ${CF4OCL2_LIBRARIES})

# What a project's own find module does. It knows nothing of GObject or GIO, so it needs the shared
# library.
if(SHARED)
  find_path(CF4OCL2_INCLUDE_DIR cf4ocl2.h REQUIRED)
  find_library(CF4OCL2_LIBRARY cf4ocl2 REQUIRED)
  find_package(OpenCL REQUIRED)
  pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
  add_executable(by-search ../cf4ocl-add.c)
  target_include_directories(by-search PRIVATE ${CF4OCL2_INCLUDE_DIR})
  target_link_libraries(by-search ${CF4OCL2_LIBRARY} PkgConfig::GLIB OpenCL::OpenCL)
endif()
