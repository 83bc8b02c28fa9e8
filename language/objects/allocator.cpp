// `new` and `delete` for small blocks, in front of mimalloc. The engines allocate tens of thousands
// of them for one program. mimalloc hands a freed block out again only after the rest of its page,
// when it has left the cache. Here the block that was freed last is used first.

#include <mimalloc.h>

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace {

constexpr std::size_t kStep = 16;
constexpr std::size_t kLargest = 512;
constexpr std::size_t kMostBytesOfOneSize = 256 << 10;

struct Block {
  Block* next;
};

struct Stack {
  Block* top = nullptr;
  std::size_t room = 0;  // in bytes
};

constinit thread_local std::array<Stack, (kLargest / kStep) + 1> stacks;

/// The stacks take blocks only while it lives, so that a thread leaves none behind.
struct Keeper {
  Keeper() {
    for (Stack& stack : stacks) stack.room = kMostBytesOfOneSize;
  }
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper() {
    for (Stack& stack : stacks) {
      stack.room = 0;
      while (stack.top != nullptr) mi_free(std::exchange(stack.top, stack.top->next));
    }
  }
};

std::size_t rounded(std::size_t size) {
  return size == 0 ? kStep : (size + kStep - 1) / kStep * kStep;
}

[[gnu::noinline]] void* fresh_block(std::size_t size) {
  thread_local const Keeper keeper;
  return mi_malloc(size);
}

void* allocate(std::size_t size) {
  if (size > kLargest) return mi_malloc(size);
  size = rounded(size);
  Stack& stack = stacks[size / kStep];
  if (stack.top == nullptr) return fresh_block(size);
  Block* block = std::exchange(stack.top, stack.top->next);
  __builtin_prefetch(stack.top);
  stack.room += size;
  return block;
}

}  // namespace

void* operator new(std::size_t size) {
  void* block = allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(size);
}

void operator delete(void* block) noexcept { mi_free(block); }

void operator delete(void* block, std::size_t size) noexcept {
  if (block == nullptr || size > kLargest) return mi_free(block);
  size = rounded(size);
  Stack& stack = stacks[size / kStep];
  if (stack.room < size) return mi_free(block);
  stack.room -= size;
  stack.top = new (block) Block{stack.top};
}
