#pragma once

#include <memory>
#include <optional>
#include <unordered_map>

#include "compiled_engine/capture/capture_heap.h"
#include "compiled_engine/region.h"
#include "language/vm/frame.h"

namespace lockstep::compiled {

/// A captured part of a function: from a position to its return or to a graph break.
///
/// The objects that the capture made are never handed to the program. They stay as they were, and
/// each run of the stretch, the first too, builds its own copies of those that outlive it.
struct Stretch {
  // When it applies.
  language::Frame entry;
  reference::Modes entry_modes;
  std::vector<Guard> guards;
  Sightings sightings;
  std::vector<Object*> inputs;  ///< The objects of the region's inputs.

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

  bool has_run = false;
};

/// Runs a copy of the frame on a CaptureHeap, over tensors without data. Changes nothing that the
/// program can see. Null if something that it made cannot be rebuilt.
std::unique_ptr<Stretch> capture(Run& run, const language::Frame& frame, CompileOptions options);

/// The guards, the journal and each stage's graph.
std::string describe(Run& run, const Stretch& stretch);

}  // namespace lockstep::compiled
