#pragma once

#include <optional>
#include <string>

#include "compiled_engine/capture/objects.h"
#include "compiled_engine/region.h"

namespace lockstep::compiled {

/// A wrapper subclass that enters or leaves a graph, as its `__tensor_flatten__` gave it.
struct Lowered {
  struct Part {
    language::Str* name;
    Value tensor;
  };

  Object* wrapper;
  std::vector<Part> parts;
  Value metadata;
};

/// Flattens each of `tensors` whose class can be, and then its parts in turn. Call it during a
/// capture: what flattening reads becomes guards, and the parts of an input become inputs.
///
/// Each is also unflattened. The result must equal the wrapper, which can then stand for it, and so
/// keeps its identity, that of its parts, and what the program has put on it. Nothing that the two
/// methods do has any effect. Raises `contract_error` for a class that breaks the contract.
std::vector<Lowered> lower_subclasses(Run& run, RegionTracer& tracer, std::vector<Object*> tensors);

/// `SubclassContractError`. It is no `Exception`, so that a program's handlers do not hide it.
language::Class& contract_error();

}  // namespace lockstep::compiled
