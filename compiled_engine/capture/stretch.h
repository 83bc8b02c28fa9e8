#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "compiled_engine/capture/capture_heap.h"
#include "compiled_engine/capture/lowering.h"
#include "compiled_engine/region.h"
#include "language/vm/frame.h"

namespace lockstep::compiled {

/// A captured part of a function: from a position to its return or to a graph break. Or a
/// step of a backward pass, whose frame has no code and only holds the objects that it can reach.
///
/// The objects that the capture made are never handed to the program. They stay as they were, and
/// each run of the stretch, the first too, builds its own copies of those that outlive it.
struct Stretch {
  // When it applies.
  language::Frame entry;
  reference::Modes entry_modes;
  std::vector<Guard> guards;
  Sightings sightings;
  struct Input {
    Object* object;       ///< Null only for an operand of a backward step...
    std::size_t operand;  ///< ...which is then found by its place.
  };
  std::vector<Input> inputs;  ///< Of the region.
  std::vector<Lowered> subclasses;

  // What it does.
  std::unique_ptr<CompiledRegion> region;
  Watermark watermark;
  std::unordered_map<const Object*, std::size_t> outputs;  ///< New tensors, and the region's index.
  Values hidden;  ///< New tensors that outlive it only through autograd.
  Journal journal;
  std::vector<std::pair<Object*, Dict*>> hook_tables;  ///< Of the inputs that got their first hook.
  reference::Modes exit_modes;

  // How it ends.
  Value result;  ///< Absent if it stops at `exit`, whose next instruction must run eagerly.
  language::Frame exit;
  std::optional<GraphBreak> cause;  ///< Of the stop; none if that instruction raises.
  std::vector<std::optional<std::size_t>> gradients;  ///< Of a backward step, among the outputs.

  bool has_run = false;
};

/// Runs a copy of the frame on a CaptureHeap, over tensors without data. Changes nothing that the
/// program can see. Null if something that it made cannot be rebuilt. A wrapper may be unfinished
/// `in_constructor`, so none is flattened there.
std::unique_ptr<Stretch> capture(Run& run, const language::Frame& frame, bool in_constructor,
                                 CompileOptions options);
/// The same for a backward step, which `derive` takes. Null also if it raises or breaks.
std::unique_ptr<Stretch> capture_backward(Run& run, const language::Frame& roots,
                                          const Tensors& operands,
                                          const std::function<Tensors()>& derive,
                                          CompileOptions options);

/// What stands in the places of a stretch's objects and tensors on one call.
struct Match {
  Binding binding;
  Tensors inputs = {};
};
/// Nothing if a guard fails.
std::optional<Match> check_guards(Run& run, Stretch& stretch, const language::Frame& frame,
                                  const Tensors& operands, Faults faults);

/// The guards, the journal and each stage's graph.
std::string describe(Run& run, const Stretch& stretch);
std::string describe(Run& run, const Stretch& stretch, const BackwardStep& step);

}  // namespace lockstep::compiled
