#include <cstdint>

#include "fuzz/libfuzzer/abort.h"
#include "fuzz/libfuzzer/case_file_check.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {  // NOLINT
  using namespace lockstep::fuzz;
  abort_unless_empty(check_case_file(std::string(data, data + size)));
  return 0;
}
