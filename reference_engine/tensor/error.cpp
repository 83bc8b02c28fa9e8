#include "reference_engine/tensor/error.h"

namespace lockstep::reference {

void throw_error(ErrorKind kind, fmt::string_view format, fmt::format_args args) {
  throw TensorError(kind, fmt::vformat(format, args));
}

}  // namespace lockstep::reference
