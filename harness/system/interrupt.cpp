#include "harness/system/interrupt.h"

#include <atomic>
#include <csignal>

namespace lockstep::harness {
namespace {

std::atomic<bool> interrupted = false;  // a signal handler can reach nothing but a global

void note_interrupt(int /*signal*/) { interrupted = true; }

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, note_interrupt);
}

bool is_interrupted() { return interrupted; }

}  // namespace lockstep::harness
