cmake_minimum_required(VERSION 3.19)
project(client C)

foreach(version 2 3.99 4 2...<3)
  find_package(coracle ${version} QUIET)
  if(coracle_FOUND)
    message(FATAL_ERROR "Coracle ${coracle_VERSION} passed for ${version}")
  endif()
endforeach()

find_package(coracle 3.0 REQUIRED)
find_package(coracle 2...<4 REQUIRED)

add_executable(add ${SOURCE})
target_link_libraries(add PRIVATE coracle::coracle)

if(TARGET coracle::static)
  add_executable(add-static ${SOURCE})
  target_link_libraries(add-static PRIVATE coracle::static)
endif()
