#include "harness/cli/command.h"

namespace lockstep::harness {

void Usage::add_target_options(TargetOptions& options) {
  arguments.insert(
      arguments.end(),
      {{"--target", &options.targets, "T",
        "compiled (the default), reference, torch, torch:BACKEND, export, export:strict, aoti, "
        "onnxruntime, openvino, tvm, iree, executorch or adapter:MODULE:CLASS; repeatable"},
       {"--python", &options.pythons, "EXE",
        "A Python with PyTorch (default: $LOCKSTEP_PYTHON, else python3); repeatable"},
       {"--against", &options.against, "T",
        "The baseline, in place of the target's default; `whole` is the target itself, on whole "
        "tensors in place of DTensors"},
       {"--device", &options.device, "D", "cpu (the default), cuda, emulated-cuda, lazy or xla"},
       {"-j,--jobs", &options.jobs, "N", "Programs to run at once (default: one for each core)"},
       {"--timeout", &options.judge.timeout_seconds, "SECONDS",
        "For one run of a program (default: 120)"},
       {"--memory", &options.memory_mib, "MIB", "For one PyTorch process (default: 8192)"},
       {"--strict", &options.judge.strict, "", "Tolerate nothing that is merely free by contract"},
       {"--no-fork", &options.judge.avoids_forks, "",
        "Check calls by whole runs alone, as on CUDA"},
       {"--fault", &options.fault, "A,B", "Plant these faults in the compiled engine"}});
}

void Usage::add_selection(Selection& selection) {
  arguments.insert(
      arguments.end(),
      {{"--tag", &selection.tags, "T", "Only cases with this tag; repeatable"},
       {"--filter", &selection.globs, "GLOB", "Only cases whose name fits; repeatable"},
       {"--case", &selection.names, "NAME", "Only the case of exactly this name; repeatable"},
       {"--", &selection.arguments, "ARG...", "All that follows is passed to the programs"}});
}

}  // namespace lockstep::harness
