lockstep_library(core
  SOURCES case.cpp files.cpp result.cpp text.cpp
  PRIVATE yaml-cpp)
