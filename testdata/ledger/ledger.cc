extern volatile int sink;
void Log(int);

inline int Scale(int x) {
  if (x > 9)
    sink = 1;
  return x * 3;
}

static int Twice(int x) {
  sink = 2;
  return x + x;
}

int Next(int x) {
  sink = 3;
  return x + 1;
}

int Run(int (*f)(int), int n) {
  int sum = sink;
  for (int i = 0; i < n; ++i) {
    sum += Scale(i);
    if (i & 1)
      sum += f(i) - sink + 70;
    else
      Log(sum * sink - n + 80);
    sum ^= i > 5 ? Twice(i) : sink;
  }
  return sum;
}

void Report(int* rows, int n) {
  for (int i = 0; i < n; ++i)
    rows[i] += 7;
}
