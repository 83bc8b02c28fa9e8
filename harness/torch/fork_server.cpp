#include "harness/torch/fork_server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <vector>

#include "core/embedded_file.h"
#include "core/files.h"
#include "core/target.h"
#include "core/text.h"
#include "harness/system/interrupt.h"
#include "harness/torch/host.h"
#include "harness/torch/output_log.h"

namespace lockstep::harness {

std::span<const core::EmbeddedFile> worker_files();

namespace {

constexpr double kMostStartSeconds = 900;  // a cold Inductor builds its probes and headers first
constexpr double kMostReplySeconds = 120;
constexpr std::size_t kOutputKept = 16000;
constexpr std::size_t kTraceKept = 4000;
constexpr int kControlDescriptor = 3;

std::vector<std::string> our_variables(const std::string& scratch) {
  return {
      "PYTHONHASHSEED=0",   // both sides iterate over sets alike
      "OMP_NUM_THREADS=1",  // thread pools do not survive a fork
      "MKL_NUM_THREADS=1",
      "OPENBLAS_NUM_THREADS=1",
      "TORCHINDUCTOR_COMPILE_THREADS=1",

      "PYTORCH_NVML_BASED_CUDA_CHECK=1",  // looks for a GPU without starting CUDA
      "GLOO_SOCKET_IFNAME=lo",
      "NCCL_SOCKET_IFNAME=lo",
      "PYTHONUNBUFFERED=1",
      "TORCH_COMPILE_DEBUG_DIR=" + scratch,
  };
}

/// The user's environment, with our settings in place of any of the same name.
std::vector<std::string> worker_environment(const std::string& scratch) {
  std::vector<std::string> entries = our_variables(scratch);
  const std::size_t fixed = entries.size();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    if (std::none_of(entries.begin(), entries.begin() + fixed,
                     [&](const std::string& ours) { return ours.starts_with(name); })) {
      entries.emplace_back(text);
    }
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string unpack_worker() {
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "lockstep-XXXXXX";
  if (!error) folder = std::filesystem::absolute(folder, error);  // programs change directory
  if (error || mkdtemp(folder.data()) == nullptr) {
    throw core::TargetError("cannot make a temporary folder; set TMPDIR to a writable one");
  }
  for (const core::EmbeddedFile& file : worker_files()) {
    core::write_file(fmt::format("{}/lockstep_worker/{}", folder, file.name), file.text);
  }
  core::write_file(folder + "/__main__.py", "from lockstep_worker.server import main\nmain()\n");
  return folder;
}

/// What faulthandler wrote last, without the worker's own frames and the list of modules.
std::string take_crash_trace(const std::string& scratch, pid_t child) {
  const std::string file = fmt::format("{}/trace-{}", scratch, child);
  std::string trace;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Fatal Python error")) trace.clear();
    if (line.starts_with("Extension modules") || line.find(scratch) != std::string::npos) {
      continue;
    }
    if (trace.size() < kTraceKept) trace += line + '\n';
  }
  unlink(file.c_str());
  return std::string(core::trim(trace));
}

}  // namespace

std::optional<std::string> await_reply(Channel& channel, double seconds, bool interruptible) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  while (std::chrono::steady_clock::now() < deadline) {
    if (auto frame = channel.try_receive()) return std::move(frame->body);
    if (channel.is_closed()) break;
    if (interruptible && is_interrupted()) throw core::Interrupted();
    pollfd readable{channel.descriptor(), POLLIN};
    poll(&readable, 1, 100);
  }
  return std::nullopt;
}

ForkServer::ForkServer(const std::string& python, const std::string& settings_json)
    : scratch_(unpack_worker()), log_(memfd_create("worker output", MFD_CLOEXEC)) {
  try {
    spawn(python);
    control_.send(settings_json);
    const auto reply = await_reply(control_, kMostStartSeconds, true);
    if (!reply) {
      const std::string what =
          fmt::format("{} while loading PyTorch", control_.is_closed() ? "died" : "hung");
      log_output(python + " " + what, output());
      throw core::TargetError("it " + what);
    }
    description_ = *reply;
  } catch (...) {
    stop();
    throw;
  }
}

ForkServer::~ForkServer() {
  // Asked to leave, the server first ends whatever its children left running.
  shutdown(control_.descriptor(), SHUT_WR);
  await_reply(control_, 10, false);
  stop();
}

void ForkServer::stop() {
  if (pid_ > 0) {
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

void ForkServer::spawn(const std::string& python) {
  auto [ours, theirs] = Descriptor::socket_pair();
  control_ = Channel(std::move(ours));
  if (has_host()) {
    pid_ = fork_host(scratch_, our_variables(scratch_), theirs.get(), log_.get());
    return;
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, log_.get(), 1);
  posix_spawn_file_actions_adddup2(&actions, log_.get(), 2);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), kControlDescriptor);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // A process group of its own keeps Ctrl-C from looking like a crash of the running case.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<std::string> arguments = {python, scratch_};
  std::vector<std::string> environment = worker_environment(scratch_);
  const int error = posix_spawnp(&pid_, python.c_str(), &actions, &attributes,
                                 pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    pid_ = 0;
    throw core::TargetError("it cannot be run: " + std::generic_category().message(error));
  }
}

std::string ForkServer::output() const {
  const off_t size = lseek(log_.get(), 0, SEEK_END);
  std::string text(std::min<off_t>(size, kOutputKept), '\0');
  if (pread(log_.get(), text.data(), text.size(), size - std::ssize(text)) <= 0) return {};
  return text;
}

std::optional<int> ForkServer::ask(const std::string& request, std::span<const int> descriptors) {
  const std::lock_guard lock(mutex_);
  control_.send(request, descriptors);
  const auto reply = await_reply(control_, kMostReplySeconds, false);
  return reply ? std::optional(std::stoi(*reply)) : std::nullopt;
}

std::optional<pid_t> ForkServer::fork(int channel, int output) {
  const int descriptors[] = {channel, output};
  return ask(R"({"fork":true})", descriptors);
}

std::optional<int> ForkServer::end(pid_t child, bool needs_status) {
  return ask(fmt::format(R"({{"end":{},"needs_status":{}}})", child, needs_status), {});
}

std::unique_ptr<Child> Child::fork(std::shared_ptr<ForkServer> server) {
  auto [channel, their_channel] = Descriptor::socket_pair();
  auto [output, their_output] = Descriptor::pipe();
  const auto pid = server->fork(their_channel.get(), their_output.get());
  if (!pid) return nullptr;
  fcntl(output.get(), F_SETFL, O_NONBLOCK);
  std::unique_ptr<Child> child(new Child());
  child->server_ = std::move(server);
  child->pid_ = *pid;
  child->channel_ = Channel(std::move(channel));
  child->output_ = std::move(output);
  return child;
}

void Child::drain_output() {
  char buffer[1 << 16];
  const ssize_t got = read(output_.get(), buffer, sizeof buffer);
  if (got == 0) output_ = Descriptor();
  if (got <= 0) return;
  last_output_.append(buffer, got);
  if (last_output_.size() > kOutputKept) last_output_.erase(0, last_output_.size() - kOutputKept);
}

std::size_t Child::resident_bytes() const {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

std::optional<int> Child::end(bool needs_status) {
  if (pid_ == 0) return std::nullopt;
  const std::optional<int> status = server_->end(pid_, needs_status);
  crash_trace_ = take_crash_trace(scratch(), std::exchange(pid_, 0));
  return status;
}

}  // namespace lockstep::harness
