// A program before and, with -DEDITED, after a few weeks of work. It needs no library, so that any
// clang compiles it in a moment.

struct Unit {
  virtual long Scale(long value) const = 0;
};
struct Metres : Unit {
  long Scale(long value) const override { return value; }
};
struct Miles : Unit {
  long Scale(long value) const override { return value * 1609; }
};

volatile long sink;
__attribute__((noinline)) void Log(long value) { sink = sink + value; }
__attribute__((noinline)) void Alarm(long value) { sink = sink - value; }
__attribute__((noinline)) void Skip(long value) { sink = sink ^ value; }

#ifdef EDITED
__attribute__((noinline)) void Audit(long value) {
  if (value % 3 == 0) Log(value + 1);
}
#endif

// Gains a branch, and a path that the old profile never saw.
__attribute__((noinline)) long Total(const Unit& unit, long count) {
  long total = 0;
  for (long i = 0; i < count; ++i) {
#ifdef EDITED
    if (i % 8 == 5) {
      Audit(i);
      continue;
    }
#endif
    if (i % 100 == 0) Alarm(i);
    total += unit.Scale(i);
  }
  return total;
}

// Gains a parameter.
#ifdef EDITED
__attribute__((noinline)) void Round(long value, int step) {
#else
__attribute__((noinline)) void Round(long value) {
  const int step = 4;
#endif
  if (value % step == 0) Log(value);
}

// Its arms change places, which leaves the hash as it was.
__attribute__((noinline)) void Route(long value) {
#ifdef EDITED
  if (value % 10 == 0) {
#else
  if (value % 10 != 0) {
    Log(value * 2);
  } else {
#endif
    Skip(value * 3);
#ifdef EDITED
  } else {
    Log(value * 2);
#endif
  }
}

// Gets another name, and no rule says so.
#ifdef EDITED
__attribute__((noinline)) void Smooth(long value) {
#else
__attribute__((noinline)) void Filter(long value) {
#endif
  if (value % 5 == 1) Alarm(value / 5);
  Log(value / 7);
}

template <typename Step>
__attribute__((noinline)) void Repeat(long times, Step step) {
  for (long i = 0; i < times; ++i) step(i);
}

int main() {
  const Metres metres;
  const Miles miles;
  const Unit* volatile units[] = {&metres, &miles};
  for (long run = 0; run < 20; ++run) Log(Total(*units[run != 0], 1000));
#ifdef EDITED
  // It takes the number of the next lambda, and that the number of the last.
  Repeat(7, [](long i) { Skip(i + 11); });
#endif
  Repeat(300, [](long i) { Alarm(i + 22); });
  Repeat(50000, [](long i) { Log(i + 33); });
  for (long i = 0; i < 4000; ++i) {
    Route(i);
#ifdef EDITED
    Round(i, 4);
    Smooth(i);
#else
    Round(i);
    Filter(i);
#endif
  }
}
