needs: [cuda]
program: |
  x = 1
