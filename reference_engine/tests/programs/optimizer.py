import torch

a, b, idle = (torch.nn.Parameter(torch.full((2,), value)) for value in (1.0, 2.0, 3.0))
optimizer = torch.optim.SGD(
    [{"params": [a, idle]}, {"params": b, "lr": 0.25, "nesterov": True, "maximize": True}],
    lr=0.5, momentum=0.5, weight_decay=0.125)
for step in range(3):
    optimizer.zero_grad(set_to_none=step == 1)
    (a * b).sum().backward()
    optimizer.step()
errors = []
for parameters in ([], a, [a * 2], [{"params": a}, {"params": a}]):
    try:
        torch.optim.SGD(parameters, lr=1)
    except (TypeError, ValueError) as error:
        errors.append(type(error))
