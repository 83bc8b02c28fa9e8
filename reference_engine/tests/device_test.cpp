#include <gmock/gmock.h>

#include "reference_engine/target.h"
#include "reference_engine/tensor/memory.h"

namespace lockstep::reference {
namespace {

using testing::HasSubstr;

core::Observation run(const std::string& program, const std::vector<std::string>& expect = {}) {
  const std::string prelude = "import torch\nx = torch.ones(2, 3, device='lazy')\n";
  core::Observation seen = make_target()->run({.source = prelude + program, .expect = expect})[0];
  if (expect.empty()) return seen;
  EXPECT_EQ(seen.ending, core::Ending::kCompleted) << seen.failure.message;
  for (std::size_t i = 0; i < seen.expects.size(); ++i)
    EXPECT_TRUE(seen.expects[i].holds) << expect[i] << ": " << seen.expects[i].detail;
  return seen;
}

TEST(Devices, HaveTheNamesThatPyTorchGivesThem) {
  run("", {"str(x.device) == 'lazy:0'", "repr(x.device) == \"device(type='lazy', index=0)\"",
           "x.device == torch.device('lazy:0') and x.device != torch.device('lazy')",
           "torch.device('lazy').index is None", "not x.is_cpu and not x.is_cuda",
           "not torch.cuda.is_available()"});
}

TEST(Devices, ResultsFollowTheirOperands) {
  run("made = [x[0], x + torch.tensor(2.), torch.zeros_like(x), x.new_ones(2), x.new_tensor([1]),\n"
      "        x[torch.tensor([1])], torch.ones(1).type_as(x), torch.ones(1).to(x), x.double()]\n",
      {"all(t.device == x.device for t in made)", "torch.zeros_like(x, device='cpu').is_cpu",
       "torch.empty(2, 3).copy_(x).is_cpu", "x.to('lazy') is x and x.cpu() is not x"});
}

TEST(Devices, GradientsReturnToTheirLeaves) {
  run("a, b, c = [torch.full(size, 2., requires_grad=True) for size in ((3,), (), (3,))]\n"
      "(x.clone().copy_(c) * a.to('lazy') * b).sum().backward()\n",
      {"a.grad.is_cpu and b.grad.is_cpu and c.grad.is_cpu",
       "a.grad.tolist() == [8, 8, 8] and b.grad.item() == 24 and c.grad.tolist() == [8, 8, 8]"});
}

TEST(Devices, AMovedModuleKeepsItsParametersTiesAndGradients) {
  run("net = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.Linear(3, 3))\n"
      "held = net[1].weight = net[0].weight\n"
      "net(torch.ones(3)).sum().backward()\n"
      "grad, before = held.grad, held.grad.clone()\n"
      "net.to('lazy')(x[0]).sum().backward()\n",
      {"net[0].weight is held and net[1].weight is held and held.grad is grad",
       "held.device == x.device and torch.allclose(grad.cpu(), before * 2)"});
}

TEST(Devices, DoNotMix) {
  for (const char* line :
       {"x + torch.ones(3)", "torch.tensor(1.).add_(x.sum())", "x.grad = torch.ones(2, 3)"}) {
    EXPECT_EQ(run(line).failure.type, "RuntimeError") << line;
  }
  EXPECT_EQ(run("x @ torch.ones(3)").ending, core::Ending::kUnsupported);
  EXPECT_THAT(run("x.cuda()").failure.message, HasSubstr("--device cuda"));
  EXPECT_THAT(run("x.to('xla')").failure.message, HasSubstr("the device xla"));
}

TEST(Devices, ATwoTensorIsWhereItsHalvesAre) {
  run("from torch.testing._internal.two_tensor import TwoTensor\n",
      {"(TwoTensor(x, x) + 1).device == x.device"});
}

TEST(Devices, SmallWritesIntoALargeValueMeetTheBudget) {
  EXPECT_THAT(run("x = x.new_zeros(2**16)\nfor i in range(2**16): x[i] = 1").failure.message,
              HasSubstr("elements in all"));
}

TEST(Memory, TheLazyDeviceSharesValuesAndNeverOverwritesOne) {
  Memory memory(Device::kLazy);
  memory.resize(2);
  const Memory earlier = memory;
  Bytes staging;
  EXPECT_EQ(&earlier.read(staging), &memory.read(staging));
  memory.edit()[1] = std::byte{7};
  EXPECT_EQ(earlier.read(staging), Bytes(2));
  EXPECT_EQ(memory.read(staging), (Bytes{std::byte{0}, std::byte{7}}));
}

}  // namespace
}  // namespace lockstep::reference
