# Run by lockstep_embed: writes OUTPUT, which defines FUNCTION to return the text of FILES.
string(REGEX MATCH "^(.*)::([^:]+)$" qualified ${FUNCTION})
set(code "#include <span>\n\n#include \"core/embedded_file.h\"\n\nnamespace ${CMAKE_MATCH_1} {\n")
string(APPEND code "std::span<const core::EmbeddedFile> ${CMAKE_MATCH_2}() {\n"
  "  using std::literals::operator\"\"sv;\n"
  "  static constexpr core::EmbeddedFile kFiles[] = {\n")
list(GET FILES 0 first)
cmake_path(GET first PARENT_PATH folder)
foreach(file IN LISTS FILES)
  file(READ ${file} text)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${folder} OUTPUT_VARIABLE name)
  # Without `sv` the compiler counts the characters, and has a limit on its steps.
  string(APPEND code "{\"${name}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}  };\n  return kFiles;\n}\n}\n")
