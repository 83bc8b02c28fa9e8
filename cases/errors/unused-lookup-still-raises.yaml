name: unused-lookup-still-raises
about: An index out of range raises though the result of the lookup is unused.
tags: [error]
program: |
  import torch

  @torch.compile
  def probe(table, rows):
      table.index_select(0, rows)
      return table + 1

  try:
      probe(torch.ones(2), torch.tensor([7]))
      raised = False
  except (IndexError, RuntimeError):
      raised = True
expect:
  - raised
