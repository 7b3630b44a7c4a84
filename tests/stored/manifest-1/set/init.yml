test_cases:
- {in: 1.in, out: 1.out, points: 1}
- {in: 2.in, out: 2.out, points: 1}
