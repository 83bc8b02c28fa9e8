"""`--device cuda` and its emulation on Lockstep's own engines, on a machine without a GPU."""

import pytest

ADDS = "out = torch.compile(lambda x: x * 2 + 1)(torch.ones(2, device=DEVICE))"


@pytest.fixture(autouse=True)
def one_case_and_no_gpu(project):
    project.environment["CUDA_VISIBLE_DEVICES"] = ""
    project.case("adds", ADDS)


@pytest.mark.parametrize("target", ["compiled", "reference"])
def test_cuda_without_a_gpu_is_status_3_with_the_reason(project, target):
    run = project.run(
        "run", "cases", "--device", "cuda", "--target", target, "--against", "reference"
    )
    assert (run.returncode, "conforms" in run.stdout) == (3, False)
    assert "libcuda.so.1" in run.stderr or "cuInit gave" in run.stderr


def test_emulated_results_say_so(project):
    run = project.run("run", "cases", "--device", "emulated-cuda", "--json", "results.json")
    assert run.returncode == 0
    assert "on cuda (emulated): 1 conforms" in run.stdout
    assert '"emulated"' in (project.folder / "results.json").read_text()
    assert not list((project.folder / "tmp").iterdir())


def test_emulation_without_a_compiler_is_status_3(project):
    project.environment["CXX"] = "no such; compiler"
    run = project.run("doctor", "--target", "compiled", "--device", "emulated-cuda")
    assert run.returncode == 3
    assert "cannot start `no such; compiler`" in run.stdout


def test_pytorch_has_no_emulated_device(project):
    run = project.run("doctor", "--target", "torch", "--device", "emulated-cuda")
    assert run.returncode == 3
    assert "only `reference` and `compiled`" in run.stdout


def test_collectives_are_staged_through_the_host(project):
    """The lazy device stands in for a GPU: gloo cannot read its memory either."""
    program = """
    import sys
    from torch._lazy import ts_backend
    ts_backend.init()
    _devices = sys.modules["lockstep_worker.devices"]
    _devices.stage_collectives("Lazy")
    _ops, _group = torch.ops._c10d_functional, torch.distributed.group.WORLD.group_name

    def _results(device):
        def part():
            return (torch.arange(4.0).reshape(2, 2) + 10 * torch.distributed.get_rank()).to(device)
        kept, out = part(), torch.zeros(4, 2).to(device)
        # The lazy device would refuse these two before they reach a kernel.
        _devices._on_host(_ops.all_reduce_.default, kept, "sum", _group)
        _devices._on_host(_ops.all_gather_into_tensor_out.default, part(), 2, _group, out=out)
        results = [
            kept,
            out,
            _ops.all_gather_into_tensor(part(), 2, _group),
            *_ops.all_gather_into_tensor_coalesced([part(), part() * 2], 2, _group),
            _ops.reduce_scatter_tensor(part(), "sum", 2, _group),
            _ops.all_to_all_single(part(), [1, 1], [1, 1], _group),
            torch.ops._dtensor.shard_dim_alltoall(part(), 0, 1, _group),
        ]
        assert all(result.device.type == device for result in results)
        return [_ops.wait_tensor(result).cpu().tolist() for result in results]

    staged, plain = _results("lazy"), _results("cpu")
    """
    whole = "[[0, 1], [2, 3], [10, 11], [12, 13]]"
    expect = ["staged == plain", "staged[0][0] == [10, 12]", f"staged[1] == staged[2] == {whole}"]
    case = project.case("staged", program, f"ranks: 2\nexpect: {expect}")
    run = project.run("run", case, "--target", "torch", "--against", "torch")
    assert (run.returncode, "1 conforms" in run.stdout) == (0, True), run.stdout
