#pragma once

namespace lockstep::harness {

/// From now on Ctrl-C, SIGTERM and SIGHUP ask work to stop, so that what is done can be saved.
void catch_interrupts();

bool is_interrupted();

}  // namespace lockstep::harness
