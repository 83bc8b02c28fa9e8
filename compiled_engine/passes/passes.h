#pragma once

#include "compiled_engine/faults/faults.h"
#include "compiled_engine/graph/graph.h"

namespace lockstep::compiled {

/// Turns each write into a new value of the whole buffer. Because tensors are layouts over
/// buffers, every alias then reads the right elements, however it overlaps the one written.
Graph functionalize(reference::Runtime& runtime, Graph traced, Faults faults);

/// Drops copies and arithmetic that change nothing.
void remove_no_ops(Graph& graph, Faults faults);
void merge_common_subexpressions(Graph& graph, Faults faults);
/// Keeps what draws random numbers or can raise, whether or not its result is used.
void remove_dead_code(Graph& graph, Faults faults);
/// Gathers runs of pointwise operators and reductions over one shape into loops.
void fuse(reference::Runtime& runtime, Graph& graph, Faults faults);

}  // namespace lockstep::compiled
